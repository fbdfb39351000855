#include "runtime/data/dataset/closing_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

/// Whether it lacks a cell that the first row has.
bool has_gap(const TextTable& table, long row) {
  for (int column = 0; column < table.columns(); ++column) {
    if (table.text(row, column).empty() && !table.text(0, column).empty()) return true;
  }
  return false;
}

/// Whether its first cell that is not empty is a word such as Total, and not as a label of the data's own.
bool is_called_summary(const TextTable& table, long row, int column) {
  constexpr std::array words{"total", "totals", "grand total", "sum", "mean", "average"};
  const std::string_view label = table.text(row, column);
  if (std::ranges::count(words, fold_case(label.substr(0, label.find(':')))) == 0) return false;
  // The data's own label would stand among other words, in a row like the first.
  bool odd = cell_number(table.text(0, column)) || has_gap(table, row);
  for (long above = 0; odd && above < row; ++above) odd = table.text(above, column) != label;
  return odd;
}

/// Whether a cell is new to its column and, to the digits that it shows, the mean or the sum of those above.
bool sums_up_column(const TextTable& table, long row, int column) {
  const std::string_view text = table.text(row, column);
  const std::optional<double> number = cell_number(text);
  if (!number) return false;
  double sum = 0;
  double count = 0;
  for (long above = 0; above < row; ++above) {
    const std::optional<double> other = cell_number(table.text(above, column));
    if (other == number) return false;
    sum += other.value_or(0);
    count += other ? 1 : 0;
  }
  const std::size_t point = text.find('.');
  const double decimals = point == std::string_view::npos ? 0 : static_cast<double>(text.size() - point - 1);
  const double rounding = 0.5 * std::pow(10, -decimals) + 1e-9 * std::abs(*number);
  return count > 1 && std::min(std::abs(*number - sum), std::abs(*number - sum / count)) <= rounding;
}

bool sums_up_a_column(const TextTable& table, long row) {
  for (int column = 1; column < table.columns(); ++column) {
    if (sums_up_column(table, row, column)) return true;
  }
  return false;
}

template <class Test>
bool all_above_pass(const TextTable& table, long row, Test test) {
  for (long above = 0; above < row; ++above) {
    if (!test(table.text(above, 0))) return false;
  }
  return row > 1;
}

}  // namespace

std::optional<std::string> review_closing_row(const TextTable& table, long row) {
  int column = 0;
  while (column + 1 < table.columns() && table.text(row, column).empty()) ++column;
  const auto mend = [&](int by) {
    const std::string_view cell = table.text(row, by);
    return "delete it, or leave it out with --where " +
           show_cell(fmt::format("{}!={}", table.headers()[by], cell.empty() ? "NA" : cell));
  };
  const auto is_number = [](std::string_view text) { return cell_number(text).has_value(); };
  const std::string_view first = table.text(row, 0);
  const bool is_labelled = !is_number(first) && !table.is_missing(first) && !spells_nothing(first) &&
                           table.columns() > 1 && all_above_pass(table, row, is_number);
  // Without a gap it may be a subject with a name, after those with numbers.
  if (is_called_summary(table, row, column) || (is_labelled && has_gap(table, row) && sums_up_a_column(table, row))) {
    throw Error(fmt::format("{}: the row {} seems to sum up the others\n  hint: {}", table.where(row),
                            show_cell(table.text(row, column)), mend(column)));
  }
  const auto is_filled = [](std::string_view text) { return !text.empty(); };
  if (is_labelled || (first.empty() && all_above_pass(table, row, is_filled) && sums_up_a_column(table, row))) {
    return fmt::format("{}: this closing row is unlike the others, and is read as a time step; if it sums them up, {}",
                       table.where(row), mend(0));
  }
  return std::nullopt;
}

}  // namespace hunch
