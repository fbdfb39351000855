// `hunch check --format json`. docs/editors.md describes the format.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "runtime/model/info.hpp"

namespace hunch::cli {

/// As it is declared: "beta(2, 3)".
[[nodiscard]] std::string prior_as_text(const PriorInfo& prior);

/// A bound that is infinite is null.
[[nodiscard]] nlohmann::ordered_json param_as_json(const ParamInfo& param);

/// Prints the sound models and the errors of the MODEL arguments, and returns the exit status.
int check_as_json(const std::vector<std::string>& arguments);

}  // namespace hunch::cli
