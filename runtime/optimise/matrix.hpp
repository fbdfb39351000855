// The little linear algebra that minimising needs. Eigen does the work, out of sight of other files.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace hunch::optimise {

using Vector = std::vector<double>;
using Indices = std::vector<std::size_t>;

/// Square and symmetric.
class Matrix {
 public:
  Matrix() = default;
  explicit Matrix(std::size_t size, double diagonal = 0);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] double& operator()(std::size_t i, std::size_t j) { return cells_[i * size_ + j]; }
  [[nodiscard]] double operator()(std::size_t i, std::size_t j) const { return cells_[i * size_ + j]; }
  [[nodiscard]] std::span<const double> row(std::size_t i) const { return {cells_.data() + i * size_, size_}; }

  /// The chosen rows and columns.
  [[nodiscard]] Matrix part(const Indices& chosen) const;
  void assign_part(const Matrix& whole, const Indices& chosen);
  /// With row and column i multiplied by `factors[i]`.
  [[nodiscard]] Matrix scaled(const Vector& factors) const;

 private:
  std::size_t size_ = 0;
  Vector cells_;
};

[[nodiscard]] double dot(std::span<const double> a, std::span<const double> b);
[[nodiscard]] Vector part(const Vector& vector, const Indices& chosen);

/// Replaces `right` by x, where `matrix` x = `right`. False if the matrix is not positive definite. It is overwritten.
[[nodiscard]] bool solve_definite(Matrix& matrix, Vector& right);

struct Direction {
  double value = 0;
  Vector vector;  ///< Of length 1.
};

/// Eigenvalues and their vectors, lowest first.
[[nodiscard]] std::vector<Direction> eigensystem(const Matrix& matrix);
[[nodiscard]] Matrix from_eigensystem(const std::vector<Direction>& directions);
/// The same eigenvectors, with each value replaced by its size, or by `least` if that is more.
[[nodiscard]] Matrix made_definite(const Matrix& matrix, double least);

}  // namespace hunch::optimise
