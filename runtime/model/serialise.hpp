// A ModelInfo as bytes, for programs that link a model in and have no compiler to derive it.
#pragma once

#include <string>
#include <string_view>

#include "runtime/model/info.hpp"

namespace hunch {

/// The same on every machine. Holds the format's name and version.
[[nodiscard]] std::string serialise(const ModelInfo& info);

/// Throws Error if the bytes are damaged or of another version.
[[nodiscard]] ModelInfo deserialise(std::string_view bytes);

}  // namespace hunch
