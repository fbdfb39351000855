// Each unit's modes, and the jumps between them, which no path along the gradient would make.
#pragma once

#include "runtime/sample/dense.hpp"
#include "runtime/sample/hierarchy.hpp"
#include "runtime/sample/random.hpp"

namespace hunch::sample {

struct Mode {
  Vector at;
  Matrix root;                 ///< The Cholesky factor of the curvature.
  double log_determinant = 0;  ///< Of the root.
  double log_mass = 0;         ///< By Laplace's method.
  double share = 0;            ///< Of the jumps.

  /// The squared Mahalanobis distance.
  [[nodiscard]] double distance(const Columns& values, std::size_t unit) const;
};

/// For each unit, the heaviest first.
using Modes = std::vector<std::vector<Mode>>;

/// The modes of each unit's likelihood times its surroundings. Searches start from `values`, which also has the common
/// parameters, from the `known` modes and from `starts` scattered points.
[[nodiscard]] Modes find_modes(Likelihoods& likelihoods, const Surroundings& around, const Columns& values,
                               const Modes& known, int starts, Random& random);

/// How many have a hundredth of the heaviest one's mass.
[[nodiscard]] int count_weighty(const std::vector<Mode>& modes);

/// An independence Metropolis step for each unit, from a mixture of its modes' Gaussians and its surroundings.
void jump(Likelihoods& likelihoods, const Surroundings& around, const Modes& modes, State& state, State& trial,
          Random& random);

}  // namespace hunch::sample
