// Runs whose lines are taken as they come, because there are too many to hold.
#pragma once

#include <functional>
#include <span>

#include "runtime/model/model.hpp"

namespace hunch {

/// Takes `count` lines, of the rows from `first` on.
using TakeLines = std::function<void(long first, long count, const double* cells)>;

/// Does one run through a buffer of `capacity` lines, and gives `take` each line once. A run that fails gives none,
/// and leaves its fault in `run`.
void stream_lines(Evaluator& evaluator, kernel::Run& run, std::span<double> buffer, long capacity,
                  const TakeLines& take);

}  // namespace hunch
