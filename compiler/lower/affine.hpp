// The slopes of a term that is affine in an array.
#pragma once

#include "compiler/lower/value.hpp"

namespace hunch::lower {

/// By each entry of the array. It varies along the term's own axes, and along those that name the entry.
struct Slope {
  Term reached;  ///< Whether the term mentions the entry, even if only with a slope of 0.
  Term value;    ///< Where it is reached.

  [[nodiscard]] Term or_zero() const { return select(reached, value, 0); }
};

/// `arrays` are mentions of one array over the axes `own`. The axes `entry` name its entries in the result.
[[nodiscard]] Slope slope_of(Term term, const Terms& arrays, const Axes& own, const Axes& entry);

/// The sum of `value` over those levels of `axes` at which `flag` holds. An axis that the flag pins down takes no loop.
[[nodiscard]] Term total_where(Term flag, Term value, Axes axes);
[[nodiscard]] Term holds_anywhere(Term flag, Axes axes);

}  // namespace hunch::lower
