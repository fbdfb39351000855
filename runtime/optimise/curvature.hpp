// The Hessian, by differences of exact slopes, and what it says about a minimum.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/optimise/objective.hpp"

namespace hunch::optimise {

/// A cost that changes by less than this over the whole of Objective::reach is level.
inline constexpr double level_change = 0.01;

/// From best to worst.
enum class Shape : std::uint8_t {
  smooth,
  creased,  ///< The slope or the cost jumps here.
  cliff,    ///< Impossible points lie next to it.
};

struct Curvature {
  Matrix hessian;  ///< Means nothing unless the shape is smooth.
  Shape shape = Shape::smooth;
};

/// At a point that has been evaluated. Its probes stay within the box.
[[nodiscard]] Curvature measure_curvature(Objective& objective, const Point& point);

/// The sets of coordinates along which a cost is level, together: one for each such direction, unless they overlap.
/// The Hessian and the slope are in units of reach.
[[nodiscard]] std::vector<Indices> level_sets(const Matrix& hessian, const Vector& slope);

/// Whether errors in the Hessian's sixth digit would leave its inverse right to four.
[[nodiscard]] bool well_conditioned(const Matrix& hessian);

/// A Gaussian with the Hessian as its precision.
struct Spread {
  Matrix covariance;
  double log_determinant = 0;  ///< Of the Hessian.
};

/// Nothing unless the Hessian is positive definite by more than the error of its differences.
[[nodiscard]] std::optional<Spread> spread_of(const Matrix& hessian);

}  // namespace hunch::optimise
