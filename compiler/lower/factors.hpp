// Sums of products of factors, by variable elimination.
#pragma once

#include <optional>
#include <vector>

#include "compiler/lower/band.hpp"

namespace hunch::lower {

struct Factor {
  ir::Term value;
  ir::AxisId child = -1;  ///< If it is a distribution: the axis over which it sums to 1.
  std::optional<Band> band;
  ir::Axes scope;          ///< Axes that it has, even if its value is flat along them.
  ir::AxisId parent = -1;  ///< If it is a step: the axis of the level that is left.

  [[nodiscard]] ir::Axes axes() const;
};

using Factors = std::vector<Factor>;

[[nodiscard]] Factors operator+(Factors a, const Factors& b);

/// The same, without derivatives.
[[nodiscard]] Factors primal(Factors factors);

/// The product of `factors`, summed over every axis that one of them has and `keep` lacks. It is wanted
/// `reads` times in an episode at least.
[[nodiscard]] ir::Term contract(ir::Graph& graph, Factors factors, const ir::Axes& keep, double reads = 1);

}  // namespace hunch::lower
