// Signs that a response's column is in another unit than the model's.
#pragma once

#include <string>
#include <vector>

#include "runtime/data/dataset/binding.hpp"

namespace hunch {

/// Warnings of angles in degrees, and of times in milliseconds for a model in seconds.
[[nodiscard]] std::vector<std::string> doubt_units(const Dataset& data, const ModelInfo& model, const Binding& binding);

}  // namespace hunch
