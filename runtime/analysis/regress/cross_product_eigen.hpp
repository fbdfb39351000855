// The body of `multiply`, which is compiled once for each instruction set.
#pragma once

#include <Eigen/Core>

#include "runtime/analysis/regress/cross_product.hpp"

namespace hunch {

static inline void multiply_in_eigen(const CrossProduct& product) {
  const Eigen::Map<const Eigen::MatrixXd> left(product.left, product.rows, product.left_columns);
  const Eigen::Map<const Eigen::MatrixXd> right(product.right, product.rows, product.right_columns);
  Eigen::Map<Eigen::MatrixXd> result(product.result, product.left_columns, product.right_columns);
  result.noalias() = left.transpose() * right;
}

}  // namespace hunch
