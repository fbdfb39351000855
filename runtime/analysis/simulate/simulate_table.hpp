// The table that `simulate` writes, which `run` and `fit` read with no option.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/common/settings.hpp"
#include "runtime/analysis/simulate/simulate.hpp"

namespace hunch {

struct SimulateTableOptions {
  int threads = 1;
  std::string path;  ///< Empty for standard output.
  bool show_progress = false;
};

/// Writes the data's columns, with what was drawn in their place, and then the drawn columns that the data lacks.
void write_simulation(const Simulator& simulator, std::span<const Member> cohort, const SubjectParams& params,
                      const SimulateTableOptions& options);

}  // namespace hunch
