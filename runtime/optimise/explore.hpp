// The search for the lowest of several minima: screens many points, and races searches from the most promising.
#pragma once

#include <functional>

#include "runtime/optimise/draws.hpp"
#include "runtime/optimise/race.hpp"

namespace hunch::optimise {

struct Starts {
  std::vector<Vector> given;  ///< Each is searched from, if it is possible and there are searches enough.
  /// Coordinate `axis` of the screened point number `index`, from a uniform draw `p`.
  std::function<double(std::size_t axis, double p, long index)> place;
  long searches = 0;  ///< 0 to go on until a further minimum is unlikely.
};

/// The minima of distinct cost, lowest first; none if no possible point was found. `ties` takes Race::ties.
[[nodiscard]] std::vector<Point> explore(Objective& objective, const Starts& starts, Draws& draws,
                                         std::vector<Point>* ties = nullptr);

/// Those of the places where searches ended that a ridge parts from `best` and from each other, lowest first. A search
/// may have been given up early, so those that come close to `best` are first searched to their end.
[[nodiscard]] std::vector<Point> separate_minima(Objective& objective, const Point& best, std::vector<Point> ends);

}  // namespace hunch::optimise
