// Where hunch's own files are. A build tree is laid out like an installation.
#pragma once

#include <filesystem>

namespace hunch::build {

struct Installation {
  std::filesystem::path headers;
  std::filesystem::path runtime;  ///< The static library that fitters link. A wheel has none.
  std::filesystem::path models;
};

/// Found from the place of the running code, so it may be moved. Throws Error if the headers are not there.
[[nodiscard]] const Installation& installation();

}  // namespace hunch::build
