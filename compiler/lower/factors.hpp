// Sums of products of factors, by variable elimination.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/lower/band.hpp"

namespace hunch::lower {

struct Factor {
  ir::Term value;
  ir::AxisId child = -1;  ///< If it is a distribution: the axis over which it sums to 1.
  std::optional<Band> band;
  ir::Axes scope;  ///< Axes that it has, even if its value is flat along them.

  [[nodiscard]] ir::Axes axes() const;
};

using Factors = std::vector<Factor>;

[[nodiscard]] Factors operator+(Factors a, const Factors& b);

/// The same, without derivatives.
[[nodiscard]] Factors primal(Factors factors);

/// The product of `factors`, summed over every axis that one of them has and `keep` lacks. The steps on the way are
/// named after `name`. It is wanted `reads` times in an episode at least.
[[nodiscard]] ir::Term contract(ir::Graph& graph, Factors factors, const ir::Axes& keep, const std::string& name,
                                double reads = 1);

}  // namespace hunch::lower
