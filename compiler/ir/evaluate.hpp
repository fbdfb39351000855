// What can be known of a term before anything runs.
#pragma once

#include <functional>

#include "compiler/ir/term.hpp"

namespace hunch::ir {

/// Whether each of its cells is a constant that passes the test. False too if that would take long to find out.
[[nodiscard]] bool holds_of_every_cell(Term term, const std::function<bool(double)>& test);

/// Whether a flag or flaw never holds.
[[nodiscard]] bool surely_false(Term term);

/// Whether each cell is well above zero.
[[nodiscard]] bool surely_positive(Term term);

}  // namespace hunch::ir
