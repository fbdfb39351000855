// Checks that where a search ended is a minimum, and goes on if it is not.
#pragma once

#include "runtime/optimise/curvature.hpp"
#include "runtime/optimise/draws.hpp"
#include "runtime/optimise/race.hpp"

namespace hunch::optimise {

struct Minimum {
  Point point;
  Curvature curvature;
  /// In a bowl: Newton's step would gain next to nothing. Elsewhere: no step that was tried, of any size, gains.
  bool converged = false;
};

[[nodiscard]] Minimum polish(Objective& objective, Point point, Draws& draws);
/// The same, but takes the search's word where it measured a clear bowl.
[[nodiscard]] Minimum settle(Objective& objective, End end, Draws& draws);

/// The coordinates that the box does not hold, or holds by a slope that is all but level.
[[nodiscard]] Indices loose_coordinates(const Objective& objective, const Point& point);

}  // namespace hunch::optimise
