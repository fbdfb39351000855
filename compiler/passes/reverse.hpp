// Derivatives in reverse mode, whose cost does not grow with the number of parameters.
#pragma once

#include "compiler/ir/graph.hpp"

namespace hunch::ir {

/// Makes an observer's graph write the gradient of its log likelihood, in place of carrying tangents. False, and the
/// graph is spoilt, if something on the way has no adjoint.
[[nodiscard]] bool add_adjoints(Graph& graph);

}  // namespace hunch::ir
