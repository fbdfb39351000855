// The report of `export`: a few runs' regressors, and how alike they are.
#pragma once

#include "runtime/analysis/export/export.hpp"
#include "runtime/report/draw/page.hpp"

namespace hunch::report {

void report_export(Page& page, const Exported& exported);

}  // namespace hunch::report
