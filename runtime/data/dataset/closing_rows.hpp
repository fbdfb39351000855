// A spreadsheet's closing rows of totals or means would pass for time steps, or for a subject.
#pragma once

#include <optional>
#include <string>

#include "runtime/data/table/table.hpp"

namespace hunch {

/// How many of a table's last rows are looked at.
inline constexpr long closing_rows = 4;

/// Throws Error if the row sums up those above it, and gives a note if it may.
[[nodiscard]] std::optional<std::string> review_closing_row(const TextTable& table, long row);

}  // namespace hunch
