// The reports that are drawn from finished results. Each adds its sections to a page.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/compare/compare.hpp"
#include "runtime/analysis/recover/recovery.hpp"
#include "runtime/analysis/regress/group.hpp"
#include "runtime/analysis/simulate/simulate.hpp"
#include "runtime/report/draw/traces.hpp"

namespace hunch::report {

/// Draws the cohort again, and runs the model on it.
void report_simulation(Page& page, const Simulator& simulator, std::span<const Member> cohort,
                       const SubjectParams& params, const TraceChoice& choice);

void report_fits(Page& page, std::span<const ModelFits> all, const Dataset& data, std::span<const Binding> bindings,
                 int threads);

void report_comparison(Page& page, const Comparison& comparison);

void report_recovery(Page& page, const Recovery& recovery);

/// Needs Regression::totals. `group` may be null.
void report_regression(Page& page, const Regression& regression, std::span<const GridAxis> axes,
                       const GroupRegression* group);

}  // namespace hunch::report
