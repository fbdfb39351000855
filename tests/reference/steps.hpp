// An observer that is stepped, against runs over the rows so far.
#pragma once

#include <string>

#include "tests/reference/jobs.hpp"

namespace hunch::reference {

/// Empty if each step gives the last line of a run that ends with its row, or fails where that does.
[[nodiscard]] std::string wrong_steps(const typed::Model& model, const Model& built, const Job& job);

}  // namespace hunch::reference
