#include "runtime/optimise/curvature.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <array>
#include <numeric>

namespace hunch::optimise {
namespace {

constexpr double first_probe = 1e-5;
constexpr int probe_sizes = 3;
/// An eigenvalue of a Hessian with a unit diagonal that cannot be told from zero.
constexpr double singular = 1e-7;

/// Two probes along one axis: on both sides of the point, or both inward where it is on a side of the box.
std::array<double, 2> probe_offsets(const Box& box, const Point& point, std::size_t axis, double size) {
  const double below = point.at[axis] - box.lower[axis];
  const double above = box.upper[axis] - point.at[axis];
  const double room = std::min(below, above);
  if (room < 1e-9) return below < above ? std::array{size, 2 * size} : std::array{-size, -2 * size};
  size = std::min(size, room / 2);
  return {-size, size};
}

/// Fills a row of the Hessian with the derivative of the parabola through three slopes.
Shape difference(const Point& point, std::span<const Point> probes, std::size_t axis, double reach, Matrix& hessian) {
  if (!probes[0].possible() || !probes[1].possible()) return Shape::cliff;
  const double a = probes[0].at[axis] - point.at[axis];
  const double b = probes[1].at[axis] - point.at[axis];
  if (a == 0 || a == b) return Shape::creased;
  for (std::size_t j = 0; j < point.at.size(); ++j) {
    const double by_a = (probes[0].slope[j] - point.slope[j]) / a;
    const double by_b = (probes[1].slope[j] - point.slope[j]) / b;
    hessian(axis, j) = (by_a * b - by_b * a) / (b - a);
    if (!std::isfinite(hessian(axis, j))) hessian(axis, j) = 0;
  }
  const double disagreement =
      std::abs((probes[0].slope[axis] - point.slope[axis]) / a - (probes[1].slope[axis] - point.slope[axis]) / b);
  const double jump = probes[1].cost - probes[0].cost - (b - a) * (probes[0].slope[axis] + probes[1].slope[axis]) / 2;
  const bool bends_evenly = disagreement <= 0.01 * std::abs(hessian(axis, axis)) + 1 / (reach * reach);
  return bends_evenly && std::abs(jump) < 1e-7 + 100 * point.noise() ? Shape::smooth : Shape::creased;
}

/// 1 / sqrt of each diagonal entry's size, which scales a matrix to a unit diagonal.
Vector unit_factors(const Matrix& matrix, double least) {
  Vector factors(matrix.rows());
  for (std::size_t i = 0; i < factors.size(); ++i) factors[i] = 1 / std::sqrt(std::max(std::abs(matrix(i, i)), least));
  return factors;
}

/// Whether every eigenvalue is above `least`. Cholesky's method tells in a twentieth of the time that they would take.
bool exceeds(const Matrix& matrix, double least) {
  Matrix rest = matrix;
  rest.diagonal().array() -= least;
  return matrix.allFinite() && Eigen::LLT<Eigen::Ref<Matrix>>(rest).info() == Eigen::Success;
}

/// Splits the coordinates that have a share in a projection into those that it couples.
std::vector<Indices> coupled_sets(const Matrix& projection) {
  constexpr double share = 1e-3;
  std::vector<Indices> sets;
  std::vector<bool> placed(projection.rows());
  for (std::size_t first = 0; first < placed.size(); ++first) {
    if (placed[first] || projection(first, first) < share) continue;
    Indices& set = sets.emplace_back(1, first);
    placed[first] = true;
    for (std::size_t member = 0; member < set.size(); ++member) {
      for (std::size_t j = 0; j < placed.size(); ++j) {
        if (placed[j] || projection(j, j) < share || std::abs(projection(set[member], j)) < share) continue;
        set.push_back(j);
        placed[j] = true;
      }
    }
    std::ranges::sort(set);
  }
  return sets;
}

}  // namespace

Vector part(const Vector& vector, const Indices& chosen) {
  Vector result(chosen.size());
  column(result) = column(vector)(std::span(chosen));
  return result;
}

Matrix part(const Matrix& matrix, const Indices& chosen) { return matrix(std::span(chosen), std::span(chosen)); }

Matrix scaled(const Matrix& matrix, const Vector& factors) {
  return matrix.cwiseProduct(column(factors).lazyProduct(column(factors).transpose()));
}

Eigensystem::Eigensystem(const Matrix& matrix) {
  if (matrix.size() == 0) return;
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(matrix);
  values = solver.eigenvalues();
  vectors = solver.eigenvectors();
}

Matrix Eigensystem::with_values(const Eigen::VectorXd& others) const {
  const Matrix stretched = vectors * others.asDiagonal();
  return stretched.lazyProduct(vectors.transpose());
}

Matrix made_definite(const Matrix& matrix, double least) {
  if (exceeds(matrix, least)) return matrix;
  const Eigensystem system(matrix);
  return system.with_values(system.values.cwiseAbs().cwiseMax(least));
}

bool solve_definite(Matrix& matrix, Vector& right) {
  if (right.empty()) return true;
  const Eigen::LLT<Eigen::Ref<Matrix>> factors(matrix);
  if (factors.info() != Eigen::Success) return false;
  Eigen::Map<Eigen::VectorXd> solution = column(right);
  factors.solveInPlace(solution);
  return solution.allFinite();
}

Curvature measure_curvature(Objective& objective, const Point& point) {
  const Box& box = objective.box();
  const Vector reach = objective.reach(point.at);
  Matrix rows = Matrix::Zero(box.size(), box.size());
  std::vector<Shape> shapes(box.size());
  Indices pending(box.size());
  std::iota(pending.begin(), pending.end(), 0);
  double size = first_probe;
  // A narrow bowl looks like a crease until the probes are small enough.
  for (int attempt = 0; attempt < probe_sizes && !pending.empty(); ++attempt, size /= 100) {
    std::vector<Point> probes;
    for (const std::size_t axis : pending) {
      for (const double offset : probe_offsets(box, point, axis, size)) {
        probes.push_back({point.at});
        probes.back().at[axis] += offset;
      }
    }
    objective.evaluate_all(probes);
    for (std::size_t p = 0; p < pending.size(); ++p) {
      const std::size_t axis = pending[p];
      shapes[axis] = difference(point, std::span(probes).subspan(2 * p, 2), axis, reach[axis], rows);
      // The box holds this coordinate whatever its curvature, which is often infinite there.
      if (box.holds(point, axis)) shapes[axis] = Shape::smooth;
    }
    std::erase_if(pending, [&](std::size_t axis) { return shapes[axis] == Shape::smooth; });
  }
  Curvature curvature{.hessian = (rows + rows.transpose()) / 2, .rough = pending};
  for (const Shape shape : shapes) curvature.shape = std::max(curvature.shape, shape);
  return curvature;
}

std::vector<Indices> level_sets(const Matrix& hessian, const Vector& slope) {
  const Vector factors = unit_factors(hessian, 2 * level_change);
  const double widest = factors.empty() ? 0 : std::ranges::max(factors);
  if (exceeds(scaled(hessian, factors), std::max(singular, 2 * level_change * widest * widest))) return {};
  const Eigensystem system(scaled(hessian, factors));
  Eigen::VectorXd level(hessian.rows());
  for (Eigen::Index i = 0; i < level.size(); ++i) {
    const auto direction = system.vectors.col(i).cwiseProduct(column(factors));
    // Along the direction, until one coordinate has gone as far as its reach.
    const double longest = direction.cwiseAbs().maxCoeff();
    const double value = std::abs(system.values[i]);
    const double bend = value < singular ? 0 : value / (2 * longest * longest);
    const double tilt = std::abs(direction.dot(column(slope))) / longest;
    level[i] = bend >= level_change || tilt >= level_change ? 0 : 1;
  }
  return coupled_sets(system.with_values(level));
}

bool well_conditioned(const Matrix& hessian) { return exceeds(scaled(hessian, unit_factors(hessian, 0)), 1e-2); }

std::optional<Spread> spread_of(const Matrix& hessian) {
  if (!(hessian.diagonal().array() > 0).all()) return std::nullopt;
  const Vector factors = unit_factors(hessian, 0);
  Matrix unit = scaled(hessian, factors);
  if (!exceeds(unit, singular)) return std::nullopt;
  const Eigen::LLT<Eigen::Ref<Matrix>> root(unit);
  Matrix inverse = Matrix::Identity(hessian.rows(), hessian.rows());
  root.solveInPlace(inverse);
  Spread spread{scaled((inverse + inverse.transpose()) / 2, factors)};
  for (Eigen::Index i = 0; i < hessian.rows(); ++i) {
    spread.log_determinant += std::log(hessian(i, i)) + 2 * std::log(root.matrixLLT()(i, i));
  }
  return spread;
}

}  // namespace hunch::optimise
