// What each kernel hands back to its operands, in reverse mode.
#pragma once

#include <optional>
#include <vector>

#include "compiler/ir/term.hpp"

namespace hunch::ir {

/// A term of an operand's adjoint, with a cell for each point of `axes`.
struct Share {
  Axes axes;
  Term operand, term;
};

/// An adjoint times a slope, and over a divisor. A zero stays zero, whatever the other is.
[[nodiscard]] Term times(Term adjoint, Term slope);
[[nodiscard]] Term over(Term adjoint, Term divisor);

/// Of y = kernel(operands), whose adjoint is `bar`. Nothing if the kernel has no rule.
[[nodiscard]] std::optional<std::vector<Share>> shares_of(Term y, Term bar);

}  // namespace hunch::ir
