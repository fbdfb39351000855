// Small square matrices, for tuning. Eigen does the work, out of sight of other files.
#pragma once

#include <optional>

#include "runtime/sample/columns.hpp"

namespace hunch::sample {

class Matrix {
 public:
  Matrix() = default;
  explicit Matrix(std::size_t size, double diagonal = 0);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] double& operator()(std::size_t i, std::size_t j) { return cells_[i * size_ + j]; }
  [[nodiscard]] double operator()(std::size_t i, std::size_t j) const { return cells_[i * size_ + j]; }
  [[nodiscard]] const double* row(std::size_t i) const { return cells_.data() + i * size_; }

 private:
  std::size_t size_ = 0;
  Vector cells_;
};

/// The lower triangular C with C C' = `matrix`; nothing if that is not positive definite.
[[nodiscard]] std::optional<Matrix> cholesky(const Matrix& matrix);
[[nodiscard]] Matrix inverse_of_lower(const Matrix& lower);
[[nodiscard]] std::optional<Matrix> inverse_of_definite(const Matrix& matrix);
/// The same eigenvectors, with no eigenvalue below `least`.
[[nodiscard]] Matrix clipped(const Matrix& matrix, double least);
/// The positive definite A with A `from` A = `to`. For a Gaussian of precision A, it is A if `from` is the covariance
/// of any points and `to` that of the slopes there. For other densities it lies between the inverse of the covariance
/// and the mean curvature.
[[nodiscard]] std::optional<Matrix> carrier(const Matrix& from, const Matrix& to);

}  // namespace hunch::sample
