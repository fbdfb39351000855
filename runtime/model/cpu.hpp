// Whether this processor can run code that may have been built for another.
#pragma once

#include <string_view>

namespace hunch {

/// `features` is a value of HUNCH_CPU_FEATURES.
[[nodiscard]] bool has_cpu_features(std::string_view features);

/// Throws Error, with the hint, unless it has them.
void require_cpu_features(std::string_view features, std::string_view hint);

}  // namespace hunch
