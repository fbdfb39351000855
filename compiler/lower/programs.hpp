// The programs that a model becomes, each from what it has to give.
#pragma once

#include <vector>

#include "compiler/lower/draws.hpp"
#include "compiler/lower/lowering.hpp"

namespace hunch::lower {

/// Scores, readouts and summaries.
void lower_observer(Lowering& lowering);
/// The drawn inputs and states.
void lower_simulator(Lowering& lowering, Draws& draws);
/// The log likelihood and the expected counts. Returns the inputs of its own row that it reads.
std::vector<int> lower_estimator(Lowering& lowering);

}  // namespace hunch::lower
