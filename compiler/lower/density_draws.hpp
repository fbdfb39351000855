// Draws from the right side of the `~` of a real, or of a choice and its time.
#pragma once

#include "compiler/lower/density.hpp"

namespace hunch::lower {

struct Drawn {
  Term x;
  Term level;  ///< Of a pair's choice.
};

/// The random numbers of a place in the model, for each of `entries`, which are counted from `first`.
[[nodiscard]] Term stream_of(Term place, const Axes& entries = {}, int first = 0);

/// lower_density() gives its faults.
[[nodiscard]] Drawn draw_from_density(Lowering& lowering, const Expr& right, Term place, const Context& context);

}  // namespace hunch::lower
