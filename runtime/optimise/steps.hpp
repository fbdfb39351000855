// A cost that jumps along some coordinates, where slopes cannot lead a search and scans must.
#pragma once

#include "runtime/optimise/explore.hpp"

namespace hunch::optimise {

/// Those of `axes` along which the cost jumps, on a line through `at`, from or to a value below `ceiling`.
[[nodiscard]] Indices find_steps(Objective& objective, const Vector& at, const Indices& axes, const Starts& starts,
                                 double ceiling = impossible);

/// Scans `axes` and searches from the lowest steps, until that gains nothing. Gives `best` or a lower point.
[[nodiscard]] Point search_steps(Objective& objective, Point best, const Indices& axes, const Starts& starts,
                                 Draws& draws);

}  // namespace hunch::optimise
