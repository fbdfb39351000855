#include "runtime/sample/dense.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <functional>

namespace hunch::sample {
namespace {

using Eigen::MatrixXd;

MatrixXd for_eigen(const Matrix& matrix) {
  const auto size = static_cast<Eigen::Index>(matrix.size());
  return Eigen::Map<const MatrixXd>(matrix.row(0), size, size).transpose();
}

Matrix from_eigen(const MatrixXd& matrix) {
  Matrix result(matrix.rows());
  for (Eigen::Index i = 0; i < matrix.rows(); ++i) {
    for (Eigen::Index j = 0; j < matrix.rows(); ++j) result(i, j) = matrix(i, j);
  }
  return result;
}

/// B' M B
MatrixXd sandwich(const MatrixXd& outer, const MatrixXd& middle) {
  const MatrixXd half = middle.lazyProduct(outer);
  return outer.transpose().lazyProduct(half);
}

/// The same eigenvectors, with `change` applied to each value.
MatrixXd with_eigenvalues(const MatrixXd& matrix, const std::function<double(double)>& change) {
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(matrix);
  MatrixXd values = MatrixXd::Zero(matrix.rows(), matrix.rows());
  for (Eigen::Index i = 0; i < matrix.rows(); ++i) values(i, i) = change(solver.eigenvalues()(i));
  return sandwich(solver.eigenvectors().transpose(), values);
}

}  // namespace

Matrix::Matrix(std::size_t size, double diagonal) : size_(size), cells_(size * size) {
  for (std::size_t i = 0; i < size; ++i) (*this)(i, i) = diagonal;
}

std::optional<Matrix> cholesky(const Matrix& matrix) {
  if (matrix.size() == 0) return matrix;
  const Eigen::LLT<MatrixXd> factors(for_eigen(matrix));
  const MatrixXd lower = factors.matrixL();
  if (factors.info() != Eigen::Success || !lower.allFinite()) return std::nullopt;
  return from_eigen(lower);
}

Matrix inverse_of_lower(const Matrix& lower) {
  if (lower.size() == 0) return lower;
  MatrixXd inverse = for_eigen(Matrix(lower.size(), 1));
  const MatrixXd triangle = for_eigen(lower);
  triangle.triangularView<Eigen::Lower>().solveInPlace(inverse);
  return from_eigen(inverse);
}

std::optional<Matrix> inverse_of_definite(const Matrix& matrix) {
  const auto lower = cholesky(matrix);
  if (!lower) return std::nullopt;
  return from_eigen(sandwich(for_eigen(inverse_of_lower(*lower)), for_eigen(Matrix(matrix.size(), 1))));
}

Matrix clipped(const Matrix& matrix, double least) {
  Matrix excess = matrix;
  for (std::size_t i = 0; i < matrix.size(); ++i) excess(i, i) -= least;
  if (cholesky(excess)) return matrix;
  return from_eigen(with_eigenvalues(for_eigen(matrix), [=](double value) { return std::max(value, least); }));
}

std::optional<Matrix> carrier(const Matrix& from, const Matrix& to) {
  const auto lower = cholesky(from);
  if (!lower || from.size() == 0) return std::nullopt;
  const MatrixXd square = sandwich(for_eigen(*lower), for_eigen(to));
  const MatrixXd root = with_eigenvalues(square, [](double value) { return std::sqrt(value); });
  if (!root.allFinite()) return std::nullopt;
  return from_eigen(sandwich(for_eigen(inverse_of_lower(*lower)), root));
}

}  // namespace hunch::sample
