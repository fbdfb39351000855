// What `simulate` and `recover` share: the rows to draw on, and the subjects to draw.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/analysis/simulate/simulate.hpp"
#include "runtime/cli/command.hpp"

namespace hunch::cli {

/// --subjects, --rows and --replay.
[[nodiscard]] Options design_options();

[[nodiscard]] std::optional<long> read_subject_count(const Call& call);
/// The data or, with --rows, one subject with no columns.
[[nodiscard]] Dataset read_designs(const Call& call, std::span<const Model> models);
/// One for each model. Gives each warning once.
[[nodiscard]] std::vector<Simulator> make_simulators(const Call& call, std::span<const Model> models,
                                                     const Dataset& designs);

}  // namespace hunch::cli
