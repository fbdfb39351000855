// The report of `recover --studies`: power against the number of subjects, and the ranks of the truth.
#pragma once

#include <span>

#include "runtime/analysis/recover/power.hpp"
#include "runtime/report/draw/page.hpp"

namespace hunch::report {

void report_power(Page& page, std::span<const PowerRow> rows);

}  // namespace hunch::report
