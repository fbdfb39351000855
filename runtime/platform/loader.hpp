// The system's loader of shared libraries.
#pragma once

#include <filesystem>
#include <string>

namespace hunch {

/// It stays loaded. A bare name is looked for where the system keeps libraries. On failure, gives null and says why.
[[nodiscard]] void* load_library(const std::filesystem::path& file, std::string& problem);

/// Null if the library has none of that name.
[[nodiscard]] void* symbol_in(void* library, const char* name);

}  // namespace hunch
