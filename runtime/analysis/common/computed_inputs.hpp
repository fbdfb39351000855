// The cells of inputs that a model computes because the data lacks them.
#pragma once

#include <span>

#include "runtime/data/dataset/series.hpp"
#include "runtime/model/model.hpp"

namespace hunch {

/// The same rows, with a column for every input that the model reads. Only the compiled model can compute them, so this
/// takes a run at `params`; from a fault on, they are missing.
[[nodiscard]] OwnedSeries with_computed_inputs(const Model& model, const OwnedSeries& series,
                                               std::span<const double> params);

}  // namespace hunch
