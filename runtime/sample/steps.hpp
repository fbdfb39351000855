// Parameters in which the likelihood has steps. The gradient knows nothing of those, so Metropolis moves them.
#pragma once

#include "runtime/sample/hierarchy.hpp"
#include "runtime/sample/random.hpp"

namespace hunch::sample {

/// The parameters that have a step near the state's values, in order.
[[nodiscard]] Indices find_steps(const Hierarchy& hierarchy, Likelihoods& likelihoods, const State& state,
                                 Random& random);

/// The logs of the random walks' scales.
struct Strides {
  Columns units;  ///< A column for each parameter that varies.
  Vector group;
};

/// Moves one parameter with steps: each unit's value alone, and then each of the group's numbers that bear on it, with
/// the units carried along. The strides are tuned at `rate`.
void walk(const Hierarchy& hierarchy, Likelihoods& likelihoods, std::size_t param, Strides& strides, double rate,
          State& state, State& trial, Random& random);

}  // namespace hunch::sample
