// Which parameters reach each cell of each array.
#pragma once

#include <vector>

#include "compiler/ir/program.hpp"

namespace hunch::ir {

struct Sparsity {
  Axes axes;                       ///< Those along which the cells differ.
  std::vector<Tangents> cells{0};  ///< With the last axis varying fastest.

  /// Those that reach any cell.
  [[nodiscard]] Tangents all() const;
  bool operator==(const Sparsity&) const = default;
};

/// For each node; nothing reaches those that the gradient does not need.
[[nodiscard]] std::vector<Sparsity> find_sparsity(const Program& program);

}  // namespace hunch::ir
