#include "runtime/data/dataset/row_filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"

namespace hunch {

RowFilter::RowFilter(const Dataset& data) {
  for (const std::string& typed : data.options().where) conditions_.push_back(parse(data, typed));
}

RowFilter::Condition RowFilter::parse(const Dataset& data, const std::string& typed) {
  const auto refuse = [&] {
    return UsageError(fmt::format(
        "--where {}: write COLUMN=VALUE[,VALUE] or COLUMN!=VALUE[,VALUE], or compare with one number by <, <=, > or >=",
        typed));
  };
  const std::size_t last = typed.find('=') != std::string::npos ? typed.find('=') : typed.find_last_of("<>");
  if (last == std::string::npos || last == 0 || typed[last + 1] == '=') throw refuse();
  const bool two_signs = typed[last] == '=' && std::string_view("!<>").find(typed[last - 1]) != std::string_view::npos;
  const std::size_t first = two_signs ? last - 1 : last;
  const std::string_view right = std::string_view{typed}.substr(last + 1);
  Condition condition{.typed = typed, .drops = typed[first] == '!'};
  condition.column = data.require(typed.substr(0, first), "--where names it");
  if (typed[first] == '<' || typed[first] == '>') {
    condition.header = data.headers()[condition.column];
    condition.order = typed.substr(first, last + 1 - first);
    condition.bound = cell_number(tidy_text(std::string(right))).value_or(NAN);
    if (!std::isfinite(condition.bound)) throw refuse();
  } else {
    condition.as_text = std::ranges::count(data.subject_columns(), condition.column) > 0;
    condition.values = split_commas(right);
    condition.matched.resize(condition.values.size());
    condition.other_case.resize(condition.values.size());
  }
  if (!condition.as_text) data.check_unambiguous(condition.column);
  return condition;
}

/// Never, for a missing value.
bool RowFilter::is_in_order(const Condition& condition, double number) {
  if (number == condition.bound) return condition.order.ends_with('=');
  return condition.order.starts_with('<') ? number < condition.bound : number > condition.bound;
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
    if (!same && condition.as_text && fold_case(cell) == fold_case(value)) condition.other_case[i] = cell;
  }
  return condition.last_matched;
}

bool RowFilter::keeps(const TextTable& table, const std::vector<int>& local, long row) {
  bool kept = true;
  for (Condition& condition : conditions_) {
    if (local[condition.column] < 0) continue;
    const bool matched = matches(condition, table, table.text(row, local[condition.column]));
    if (condition.order.empty() && matched == condition.drops) kept = false;
  }
  // Last, since a row that is dropped anyway need not hold a number.
  for (Condition& condition : conditions_) {
    if (!kept || condition.order.empty() || local[condition.column] < 0) continue;
    const double number = table.number(row, local[condition.column]);
    if (!std::isnan(number)) condition.codes.add(number);
    kept = is_in_order(condition, number);
  }
  return kept;
}

std::vector<int> RowFilter::columns() const {
  std::vector<int> all(conditions_.size());
  std::ranges::transform(conditions_, all.begin(), &Condition::column);
  return all;
}

std::vector<std::string> RowFilter::review(long kept) const {
  std::vector<std::string> warnings;
  std::string refusal = "no row is left";
  for (const Condition& condition : conditions_) {
    refusal += fmt::format("\n  --where {}; the column has: {}", condition.typed, show_list(condition.found));
    // A bound that leaves the code out may be meant to.
    if (const auto code = condition.codes.suspect(); code && is_in_order(condition, code->first)) {
      warnings.push_back(condition.codes.doubt(condition.header, "row").value_or(""));
    }
    for (std::size_t i = 0; i < condition.values.size(); ++i) {
      if (condition.matched[i] || spells_missing(condition.values[i])) continue;
      if (!condition.other_case[i].empty()) {
        throw Error(fmt::format("--where {}: no subject is called {}, and case counts in their names; did you mean {}?",
                                condition.typed, show_cell(condition.values[i]), show_cell(condition.other_case[i])));
      }
      warnings.push_back(fmt::format("--where {}: no row has {}; the column has: {}", condition.typed,
                                     show_cell(condition.values[i]), show_list(condition.found)));
    }
  }
  if (kept == 0) throw Error(refusal);
  return warnings;
}

}  // namespace hunch
