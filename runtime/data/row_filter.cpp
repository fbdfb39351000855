#include "runtime/data/row_filter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/data/cells.hpp"
#include "runtime/model/error.hpp"

namespace hunch {

RowFilter::RowFilter(const Dataset& data) {
  for (const std::string& typed : data.options().where) {
    const std::size_t equals = typed.find('=');
    if (equals == std::string::npos || equals == 0 || typed[equals - 1] == '<' || typed[equals - 1] == '>' ||
        typed[equals + 1] == '=') {
      throw UsageError(fmt::format("--where {}: write COLUMN=VALUE[,VALUE], or COLUMN!=VALUE[,VALUE]", typed));
    }
    Condition condition{.typed = typed, .drops = typed[equals - 1] == '!'};
    condition.column = data.require(typed.substr(0, equals - (condition.drops ? 1 : 0)), "--where names it");
    condition.as_text = std::ranges::count(data.subject_columns(), condition.column) > 0;
    if (!condition.as_text) data.check_unambiguous(condition.column);
    condition.values = split_commas(std::string_view{typed}.substr(equals + 1));
    condition.matched.resize(condition.values.size());
    conditions_.push_back(std::move(condition));
  }
}

bool RowFilter::matches(Condition& condition, const TextTable& table, std::string_view cell) {
  constexpr std::size_t most_found = 30;
  if (!condition.found.empty() && cell == condition.last_cell) return condition.last_matched;
  condition.last_cell = cell;
  condition.last_matched = false;
  if (condition.found.size() < most_found && std::ranges::count(condition.found, cell) == 0) {
    condition.found.emplace_back(cell);
  }
  for (std::size_t i = 0; i < condition.values.size(); ++i) {
    const std::string& value = condition.values[i];
    const bool same = condition.as_text ? cell == value : same_value(cell, value);
    if (same || (spells_missing(value) && table.is_missing(cell))) condition.matched[i] = condition.last_matched = true;
  }
  return condition.last_matched;
}

bool RowFilter::keeps(const TextTable& table, const std::vector<int>& local, long row) {
  bool kept = true;
  for (Condition& condition : conditions_) {
    if (matches(condition, table, table.text(row, local[condition.column])) == condition.drops) kept = false;
  }
  return kept;
}

std::vector<std::string> RowFilter::review(long kept) const {
  std::vector<std::string> warnings;
  std::string refusal = "no row is left";
  for (const Condition& condition : conditions_) {
    refusal += fmt::format("\n  --where {}; the column has: {}", condition.typed, show_list(condition.found));
    for (std::size_t i = 0; i < condition.values.size(); ++i) {
      if (condition.matched[i] || spells_missing(condition.values[i])) continue;
      warnings.push_back(fmt::format("--where {}: no row has {}; the column has: {}", condition.typed,
                                     show_cell(condition.values[i]), show_list(condition.found)));
    }
  }
  if (kept == 0) throw Error(refusal);
  return warnings;
}

}  // namespace hunch
