// The search for the lowest of several minima: screens many points, and races searches from the most promising.
#pragma once

#include <functional>

#include "runtime/optimise/draws.hpp"
#include "runtime/optimise/search.hpp"

namespace hunch::optimise {

/// The gain below which a search for an estimate ends.
inline constexpr double fine_tolerance = 1e-12;

/// Advances the searches together, and returns where they ended. One is given up when it joins a better one or any of
/// the `known` minima, and then returns nothing, or when it has all but stopped behind them.
[[nodiscard]] std::vector<Point> race(Objective& objective, std::vector<Search> searches,
                                      std::span<const Point> known = {});

struct Starts {
  std::vector<Vector> given;  ///< Each is searched from, if it is possible and there are searches enough.
  /// Coordinate `axis` of the screened point number `index`, from a uniform draw `p`.
  std::function<double(std::size_t axis, double p, long index)> place;
  long searches = 0;  ///< 0 to go on until a further minimum is unlikely.
};

/// The minima of distinct cost, lowest first; none if no possible point was found.
[[nodiscard]] std::vector<Point> explore(Objective& objective, const Starts& starts, Draws& draws);

}  // namespace hunch::optimise
