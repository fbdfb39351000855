// The table that `run` writes.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/analysis/run/run.hpp"

namespace hunch {

struct RunTableOptions {
  Purpose purpose = Purpose::readouts;
  std::vector<GridAxis> axes;
  int threads = 1;
  std::string path;  ///< Empty for standard output.
  bool show_progress = false;
  /// Are told of the results as they are written, from several threads at once. May be empty.
  std::function<void(std::size_t model, const Readouts&)> watch_readouts;
  std::function<void(std::size_t model, const RunSummary&)> watch_summaries;
};

/// Runs each model on the subjects of `data`, and writes the union of their columns as the results come.
/// Gives warnings, for standard error.
std::vector<std::string> write_runs(std::vector<Runner> runners, const Dataset& data, const RunTableOptions& options);

}  // namespace hunch
