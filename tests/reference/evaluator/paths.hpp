// Exact inference on a chain of joint states: by listing every path and, for chains too long for that, by recursion.
#pragma once

#include <vector>

#include "tests/reference/evaluator/value.hpp"

namespace hunch::reference {

/// One row's weight for each move from a joint state to the next. An episode's first row has one origin.
struct Moves {
  int origins = 1, states = 1;
  Vector weights;  ///< By origin, then by state.

  [[nodiscard]] Real at(int origin, int state) const { return weights[origin * states + state]; }
  /// Summed over the origins.
  [[nodiscard]] Vector arrivals() const;
};

using Chain = std::vector<Moves>;

struct Posterior {
  Chain moves;  ///< The probability of each move on each row.
  Real log_evidence = 0;
};

enum class Method : unsigned char { enumerate, recurse };

/// Enumeration wherever it is quick.
Method method_for(const Chain& chain);

/// Throws Failure if every path has weight zero.
Posterior posterior_of(const Chain& chain, Method method);

/// The heaviest path. Ties go to the first state, from the last row back.
std::vector<int> best_path(const Chain& chain, Method method);

}  // namespace hunch::reference
