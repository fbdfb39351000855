// The rows of parameters `in simplex`.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/model/info.hpp"

namespace hunch {

/// The entries of one row that are not declared 0, as indices into ModelInfo::params.
using SimplexRow = std::vector<int>;

[[nodiscard]] std::vector<SimplexRow> simplex_rows(const ModelInfo& model);
/// Whether it is an entry that is declared 0, and so stays 0.
[[nodiscard]] inline bool stays_zero(const ParamInfo& param) { return param.simplex >= 0 && param.upper == 0; }
/// Takes what a user gave, for each of ModelInfo::params. Empty unless that has part of a row, or a row that does not
/// sum to 1.
[[nodiscard]] std::string simplex_problem(const ModelInfo& model, std::span<const std::optional<double>> given);

}  // namespace hunch
