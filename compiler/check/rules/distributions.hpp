// Checks each distribution that is known before any data is seen.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/model/model.hpp"

namespace hunch::check {

/// What is wrong with probabilities, or with prior counts; empty if nothing is.
std::string row_problem(std::span<const double> row, bool counts);

/// What is wrong with those of a density's arguments that are known; empty if nothing is.
std::string_view density_problem(const typed::Family& family, const std::vector<std::optional<double>>& arguments);

void check_distributions(const typed::Model& model, Diagnostics& diagnostics);

}  // namespace hunch::check
