// A simulation, replayed by the reference evaluator.
#pragma once

#include <string>

#include "tests/reference/jobs.hpp"

namespace hunch::reference {

/// Draws all that the model can, and takes the rest from the job's rows. Each draw must be where the reference's
/// distribution puts the same random number. Says which is not; empty if all are.
std::string wrong_draws(const typed::Model& model, const Model& built, Lanes lanes, const Job& job);

}  // namespace hunch::reference
