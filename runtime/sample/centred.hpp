// Draws the group given the units' values, which takes no likelihood.
#pragma once

#include "runtime/sample/hierarchy.hpp"
#include "runtime/sample/random.hpp"

namespace hunch::sample {

/// Updates each coefficient and sd in turn by slice sampling (Neal 2003), and an upper tier's values exactly.
void update_centred(const Hierarchy& hierarchy, State& state, Random& random);

}  // namespace hunch::sample
