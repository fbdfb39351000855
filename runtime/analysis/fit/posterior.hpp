// Likelihood and priors together, as the optimiser sees them.
#pragma once

#include <utility>

#include "runtime/analysis/fit/coordinate.hpp"
#include "runtime/analysis/fit/likelihood.hpp"
#include "runtime/optimise/polish.hpp"

namespace hunch {

/// A gain in log likelihood, over the sliver between the side of the box and the bound, that is too much to ignore.
inline constexpr double steep_gain = 1e-3;

/// One bound of one free parameter, and the best point that was seen beside it.
struct Bound {
  std::size_t axis = 0;
  double value = 0;
  optimise::Point beside;
};

/// Its cost is minus the log likelihood and the axes' log weights.
class Posterior final : public optimise::Objective {
 public:
  Posterior(Likelihood& likelihood, std::vector<Coordinate> axes);

  [[nodiscard]] const optimise::Box& box() const override { return box_; }
  void evaluate(std::span<optimise::Point* const> points) override;
  [[nodiscard]] optimise::Vector reach(const optimise::Vector& at) const override;

  [[nodiscard]] const std::vector<Coordinate>& axes() const { return axes_; }
  /// From coordinates to the free parameters, and back.
  [[nodiscard]] std::vector<double> values(const optimise::Vector& at) const;
  [[nodiscard]] optimise::Vector coordinates(std::span<const double> values) const;

  /// The first and second derivatives of minus the log likelihood alone, in the parameters as declared.
  [[nodiscard]] optimise::Vector data_slope(const optimise::Point& point) const;
  [[nodiscard]] optimise::Matrix data_hessian(const optimise::Minimum& minimum) const;

  /// The bounds beside which, at any point evaluated since the last call, the likelihood still rose with each factor by
  /// which the distance shrank. On such a bound it may be quite unlike what it is at the side of the box.
  [[nodiscard]] std::vector<Bound> take_steep_bounds() { return std::exchange(steep_bounds_, {}); }

 private:
  void note_if_steep(const optimise::Point& point, std::size_t axis, double value, double loglik_slope);

  Likelihood* likelihood_;
  std::vector<Coordinate> axes_;
  optimise::Box box_;
  std::vector<Bound> steep_bounds_;
  std::vector<double> values_, stretches_, logliks_, slopes_;
};

/// The log of the integral of exp(-cost), if the minimum is a bowl.
[[nodiscard]] std::optional<double> laplace_integral(const optimise::Box& box, const optimise::Minimum& minimum);

/// The Laplace approximation about the mode of `on_line`, which is sought from the best minimum of `declared` and from
/// those of its `rivals` that come close.
[[nodiscard]] std::optional<double> laplace_evidence(Posterior& on_line, const Posterior& declared,
                                                     const optimise::Minimum& best,
                                                     std::span<const optimise::Point> rivals, optimise::Draws& draws);

}  // namespace hunch
