// The report of `predict`: people as dots, and each model as a band.
#pragma once

#include <span>
#include <string>

#include "runtime/analysis/predict/predict.hpp"
#include "runtime/report/draw/page.hpp"

namespace hunch::report {

void report_checks(Page& page, std::span<const ModelChecks> all);
/// Only the figures. Their names start with `prefix`.
void add_check_figures(Page& page, std::span<const ModelChecks> all, const std::string& prefix = "");

/// Whether the response is drawn by the share of each level, and not by a mean.
[[nodiscard]] bool is_drawn_by_level(const Levels& levels);

}  // namespace hunch::report
