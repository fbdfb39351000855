// What is minimised: a negative log density over a box, in coordinates where a step of 1 is a long one.
#pragma once

#include <Eigen/Core>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace hunch::optimise {

using Vector = std::vector<double>;
using Indices = std::vector<std::size_t>;
using Matrix = Eigen::MatrixXd;

/// The same numbers, for Eigen.
inline Eigen::Map<const Eigen::VectorXd> column(const Vector& vector) { return {vector.data(), std::ssize(vector)}; }
inline Eigen::Map<Eigen::VectorXd> column(Vector& vector) { return {vector.data(), std::ssize(vector)}; }
inline double dot(const Vector& a, const Vector& b) { return column(a).dot(column(b)); }

inline constexpr double impossible = std::numeric_limits<double>::infinity();

struct Point {
  Vector at;
  double cost = impossible;
  Vector slope;  ///< Finite wherever the cost is.

  [[nodiscard]] bool possible() const { return cost < impossible; }
  /// How much of a difference in cost rounding may account for.
  [[nodiscard]] double noise() const { return 1e-13 * (1 + std::abs(cost)); }
};

/// Sides may be infinite.
struct Box {
  Vector lower, upper;

  [[nodiscard]] std::size_t size() const { return lower.size(); }
  [[nodiscard]] bool on_side(const Point& point, std::size_t i) const {
    return point.at[i] <= lower[i] || point.at[i] >= upper[i];
  }
  /// Whether going downhill along this coordinate would leave the box.
  [[nodiscard]] bool holds(const Point& point, std::size_t i) const {
    return point.slope[i] > 0 ? point.at[i] <= lower[i] : point.slope[i] < 0 && point.at[i] >= upper[i];
  }
  [[nodiscard]] double clamp(double value, std::size_t i) const {
    return value < lower[i] ? lower[i] : value > upper[i] ? upper[i] : value;
  }
};

class Objective {
 public:
  virtual ~Objective() = default;

  [[nodiscard]] virtual const Box& box() const = 0;
  /// Sets each point's cost and slope. Several points cost less together than apart.
  virtual void evaluate(std::span<Point* const> points) = 0;
  /// For each coordinate: how long a step from here would cross all the values worth considering, if it went on as it
  /// begins. A cost that changes little over that step is level.
  [[nodiscard]] virtual Vector reach(const Vector& at) const = 0;

  void evaluate_all(std::span<Point> points) {
    std::vector<Point*> addresses;
    addresses.reserve(points.size());
    for (Point& point : points) addresses.push_back(&point);
    evaluate(addresses);
  }
};

}  // namespace hunch::optimise
