// The two ways into `compare`, and the way out that they share.
#pragma once

#include <string>

#include "runtime/analysis/compare/compare.hpp"
#include "runtime/cli/command.hpp"

namespace hunch::cli {

/// Each returns the exit status. The first fits the models, and the second reads the tables of --fits.
[[nodiscard]] int compare_models(const Call& call, const CompareOptions& options);
[[nodiscard]] int compare_saved(const Call& call, const CompareOptions& options);

/// Gives the warnings, and writes the table to `path` or for a terminal.
void show_comparison(const Call& call, const Comparison& comparison, const std::string& path);

}  // namespace hunch::cli
