// Local searches that share each call of the objective, and are given up once they can no longer win.
#pragma once

#include "runtime/optimise/search.hpp"

namespace hunch::optimise {

/// The gain below which a search for an estimate ends.
inline constexpr double fine_tolerance = 1e-12;

/// Points are evaluated in multiples of this where possible. It is not the CPU's own number of lanes, so that results
/// do not depend on that.
inline constexpr std::size_t usual_pack = 8;

/// Where a search ended.
struct End {
  Point point;
  std::optional<Matrix> hessian;  ///< As Search::bowl.
};

class Race {
 public:
  explicit Race(Objective& objective, double tolerance = fine_tolerance)
      : objective_(&objective), tolerance_(tolerance) {}

  /// From a possible point that has been evaluated, with a positive definite guess at the Hessian if there is one.
  void enter(Point start, std::optional<Matrix> hessian = std::nullopt);
  /// One call of the objective. A search is dropped when it joins a better one or a known minimum, and ends when it has
  /// converged or has all but stopped behind another.
  void advance();
  /// Advances until no search is left, and returns the lowest end. One must have been entered.
  const End& finish();
  /// Takes each search to its own end instead, whatever the others find. In the order in which they were entered.
  std::vector<Point> finish_each();

  [[nodiscard]] long running() const { return std::ssize(searches_); }
  /// Those of distinct cost, lowest first.
  [[nodiscard]] const std::vector<End>& ends() const { return ends_; }
  /// Some that were left out of `ends` for their cost, though they lie elsewhere.
  [[nodiscard]] const std::vector<Point>& ties() const { return ties_; }

 private:
  void step();
  void lend_spare_lanes();
  void retire();
  void record(const Search& search);
  void note_tie(const Point& dropped, const Point& kept);

  Objective* objective_;
  double tolerance_;
  std::vector<Search> searches_;
  std::vector<End> ends_;
  std::vector<Point> ties_;
  double lowest_ = impossible;
  std::vector<Point*> asked_;
  std::vector<Search*> asking_;
};

/// A lone search.
[[nodiscard]] End descend(Objective& objective, Point start, std::optional<Matrix> hessian = std::nullopt);

}  // namespace hunch::optimise
