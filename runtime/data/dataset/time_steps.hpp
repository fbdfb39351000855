// Signs that a data set's rows are not the time steps that a model takes them for.
#pragma once

#include <string>
#include <vector>

#include "runtime/data/dataset/binding.hpp"

namespace hunch {

/// Warnings of rows or files that are out of order, of people who are joined, and of screens that count as steps.
[[nodiscard]] std::vector<std::string> doubt_time_steps(const Dataset& data, const ModelInfo& model,
                                                        const Binding& binding);

}  // namespace hunch
