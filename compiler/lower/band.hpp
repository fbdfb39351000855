// Transitions that cost less than a matrix: those made of `stay`, `walk`, `point` and terms that ignore the past.
#pragma once

#include <optional>

#include "compiler/ir/term.hpp"

namespace hunch::lower {

/// T(j → i) = same(j) [i = j] + other(j) [i ≠ j] + near(j) ([i = below(j)] + [i = above(j)]) + free(i), where a
/// neighbour beyond the edge is j itself. A part that does not exist is zero.
struct Band {
  ir::AxisId from = -1;  ///< j
  ir::AxisId to = -1;    ///< i
  ir::Term same, other, near, free;

  /// Σⱼ T(j → i) p(j), for a p that lacks the axis i.
  [[nodiscard]] ir::Term forward(ir::Term p) const;
  /// Σᵢ T(j → i) p(i), for a p that lacks the axis j.
  [[nodiscard]] ir::Term backward(ir::Term p) const;
};

/// The structure of `transition`, if it has one.
[[nodiscard]] std::optional<Band> find_band(ir::Term transition, ir::AxisId from, ir::AxisId to);

}  // namespace hunch::lower
