#include "runtime/optimise/matrix.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <numeric>

namespace hunch::optimise {

Matrix::Matrix(std::size_t size, double diagonal) : size_(size), cells_(size * size) {
  for (std::size_t i = 0; i < size; ++i) (*this)(i, i) = diagonal;
}

Matrix Matrix::part(const Indices& chosen) const {
  Matrix result;
  result.assign_part(*this, chosen);
  return result;
}

void Matrix::assign_part(const Matrix& whole, const Indices& chosen) {
  size_ = chosen.size();
  cells_.resize(size_ * size_);
  for (std::size_t i = 0; i < size_; ++i) {
    for (std::size_t j = 0; j < size_; ++j) (*this)(i, j) = whole(chosen[i], chosen[j]);
  }
}

Matrix Matrix::scaled(const Vector& factors) const {
  Matrix result = *this;
  for (std::size_t i = 0; i < size_; ++i) {
    for (std::size_t j = 0; j < size_; ++j) result(i, j) *= factors[i] * factors[j];
  }
  return result;
}

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Vector part(const Vector& vector, const Indices& chosen) {
  Vector result(chosen.size());
  for (std::size_t i = 0; i < chosen.size(); ++i) result[i] = vector[chosen[i]];
  return result;
}

bool solve_definite(Matrix& matrix, Vector& right) {
  if (right.empty()) return true;
  Eigen::Map<Eigen::MatrixXd> cells(&matrix(0, 0), std::ssize(right), std::ssize(right));
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factors(cells);
  if (factors.info() != Eigen::Success) return false;
  Eigen::Map<Eigen::VectorXd> solution(right.data(), std::ssize(right));
  factors.solveInPlace(solution);
  return solution.allFinite();
}

std::vector<Direction> eigensystem(const Matrix& matrix) {
  const auto size = static_cast<Eigen::Index>(matrix.size());
  if (size == 0) return {};
  const Eigen::MatrixXd cells = Eigen::Map<const Eigen::MatrixXd>(matrix.row(0).data(), size, size);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(cells);
  std::vector<Direction> directions(size);
  for (Eigen::Index i = 0; i < size; ++i) {
    const double* const column = &solver.eigenvectors()(0, i);
    directions[i] = {solver.eigenvalues()(i), Vector(column, column + size)};
  }
  return directions;
}

Matrix from_eigensystem(const std::vector<Direction>& directions) {
  Matrix result(directions.size());
  for (const auto& [value, vector] : directions) {
    for (std::size_t i = 0; i < result.size(); ++i) {
      for (std::size_t j = 0; j < result.size(); ++j) result(i, j) += value * (vector[i] * vector[j]);
    }
  }
  return result;
}

Matrix made_definite(const Matrix& matrix, double least) {
  std::vector<Direction> directions = eigensystem(matrix);
  for (Direction& direction : directions) direction.value = std::max(std::abs(direction.value), least);
  return from_eigensystem(directions);
}

}  // namespace hunch::optimise
