// The rules of the language that go beyond types. Each pass bears with clauses that could not be typed.
#pragma once

#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/model/model.hpp"

namespace hunch::check {

/// Cycles, and the limits on depth and expansion. The other passes need those limits to hold.
void check_structure(const typed::Model& model, Diagnostics& diagnostics);

/// The limits on joint states and on cells.
void check_sizes(const typed::Model& model, Diagnostics& diagnostics);

/// What each kind of clause may mention.
void check_placement(const typed::Model& model, Diagnostics& diagnostics);

/// That a table which can learn does. It needs every clause to be typed, since it looks for what is absent.
void check_learning(const typed::Model& model, Diagnostics& diagnostics);

/// That real states make a Hierarchical Gaussian Filter. Sets each Link. It needs there to be no cycle.
void check_real_states(typed::Model& model, Diagnostics& diagnostics);

/// That nothing is predicted from itself, and that no free parameter reaches an estimated observer.
void check_dependence(const typed::Model& model, Diagnostics& diagnostics);

}  // namespace hunch::check
