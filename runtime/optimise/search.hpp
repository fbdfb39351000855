// One local search: BFGS within a box, or Newton's method where it is given the lanes to measure curvature.
// It never calls the objective, so that many searches can share each call.
#pragma once

#include <optional>

#include "runtime/optimise/objective.hpp"

namespace hunch::optimise {

/// Until `done`: evaluate `ask()` in place, then `tell()`.
class Search {
 public:
  /// From a possible point that has been evaluated, with a positive definite guess at the Hessian if there is one. It
  /// ends once a step promises to gain less than `tolerance`.
  Search(const Box& box, Point start, double tolerance, std::optional<Matrix> hessian = std::nullopt);

  [[nodiscard]] bool done() const { return done_; }
  [[nodiscard]] Point& ask() { return trial_; }
  void tell();

  /// How many probes it takes to measure the curvature at `ask()`; 0 if that would not help.
  [[nodiscard]] std::size_t probes_wanted() const;
  /// If these too are evaluated before `tell()`, the step after is Newton's.
  [[nodiscard]] std::span<Point> ask_probes();
  /// How many steps ago it last measured the curvature.
  [[nodiscard]] int unmeasured_steps() const { return steps_ - measured_at_; }

  /// Where the last whole step ended.
  [[nodiscard]] const Point& best() const { return best_; }
  /// The Hessian at `best()`, to about six digits, if that is a minimum within the box and it was measured there.
  [[nodiscard]] std::optional<Matrix> bowl() const;
  /// The larger of what the last step gained and what the next promises; infinite until that means something.
  [[nodiscard]] double progress() const;

 private:
  void forget_curvature();
  void plan_step();
  [[nodiscard]] bool find_direction();
  void try_length(double length);
  void shorten();
  void accept(Point& point);
  void learn_curvature(const Point& next);
  [[nodiscard]] bool take_probes();

  const Box* box_;
  double tolerance_;
  Point best_, trial_;
  Matrix hessian_;
  bool informed_ = false;  ///< Whether the Hessian has seen any curvature.
  bool done_ = false;
  int steps_ = 0, stalls_ = 0;
  double gained_ = impossible;

  // The line search: the step is `length_` times `direction_`, and the right length lies between two others.
  Vector direction_;
  double descent_ = 0;  ///< The slope along the direction, where it starts.
  double length_ = 0, too_short_ = 0, too_long_ = 0, longest_ = 0;
  Point short_point_;
  int trials_ = 0;

  std::vector<Point> probes_;
  Indices probed_;  ///< The coordinate that each probe of this trial moves.
  int measured_at_ = -1;
  bool in_bowl_ = false;  ///< Whether the curvature was taken as it was measured.

  // Kept only to spare allocations.
  Indices moving_;
  Vector step_, change_, expected_;
  Matrix factors_;
};

}  // namespace hunch::optimise
