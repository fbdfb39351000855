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
  Matrix hessian;  ///< Means nothing in the rows and columns that are `rough`.
  Shape shape = Shape::smooth;
  Indices rough;  ///< The coordinates along which the shape is not smooth.
};

/// At a point that has been evaluated. Its probes stay within the box.
[[nodiscard]] Curvature measure_curvature(Objective& objective, const Point& point);

/// The chosen entries, or the chosen rows and columns.
[[nodiscard]] Vector part(const Vector& vector, const Indices& chosen);
[[nodiscard]] Matrix part(const Matrix& matrix, const Indices& chosen);
/// With row and column i multiplied by `factors[i]`.
[[nodiscard]] Matrix scaled(const Matrix& matrix, const Vector& factors);

/// Of a symmetric matrix, which may be empty.
struct Eigensystem {
  explicit Eigensystem(const Matrix& matrix);
  /// The matrix with these vectors and other values.
  [[nodiscard]] Matrix with_values(const Eigen::VectorXd& others) const;

  Eigen::VectorXd values;  ///< Lowest first.
  Matrix vectors;          ///< A column of length 1 for each.
};

/// The same eigenvectors, with each value replaced by its size, or by `least` if that is more.
[[nodiscard]] Matrix made_definite(const Matrix& matrix, double least);
/// Replaces `right` by x, where `matrix` x = `right`. False if the matrix is not positive definite. It is overwritten.
[[nodiscard]] bool solve_definite(Matrix& matrix, Vector& right);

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
