// --order: a Dataset's rows sorted within each subject.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/data/dataset/dataset.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

using SortKeys = std::vector<std::vector<double>>;  ///< By column and row.

bool sorts_before(const SortKeys& keys, long one, long other) {
  for (const std::vector<double>& key : keys) {
    if (key[one] != key[other]) return key[one] < key[other];
  }
  return false;
}

/// The first row that goes back to the first row's keys after rising from them, as a new block's would; or 0.
long first_fresh_start(const SortKeys& keys, long rows) {
  for (long row = 1; row < rows; ++row) {
    if (!sorts_before(keys, row, row - 1)) continue;
    return sorts_before(keys, row, 0) || sorts_before(keys, 0, row) ? 0 : row;
  }
  return 0;
}

/// The same for rows in any order: one that ties with a distant one, where the keys are more than the rows of each.
long first_distant_tie(const SortKeys& keys, const std::vector<long>& order) {
  long distinct = 1, first = 0;
  for (std::size_t i = 1; i < order.size(); ++i) {
    if (sorts_before(keys, order[i - 1], order[i])) {
      ++distinct;
    } else if (order[i] != order[i - 1] + 1 && (first == 0 || order[i] < first)) {
      first = order[i];
    }
  }
  return distinct * distinct > std::ssize(order) ? first : 0;
}

}  // namespace

void Dataset::sort_rows() {
  std::vector<int> columns;
  for (const std::string& list : options_.order) {
    for (const std::string& header : split_commas(list)) columns.push_back(require(header, "--order names it"));
  }
  bool warned = false;
  for (long subject = 0; subject < subjects() && !columns.empty(); ++subject) {
    SortKeys keys;
    for (const int column : columns) {
      if (const auto cell = this->cell(subject, 0, column);
          cell && !cell_number(sole_item(*cell).value_or(*cell)) && !cell_truth(*cell)) {
        throw Error(
            fmt::format("{}: --order sorts by numbers, and column {} has {}\n  hint: number its values in the file, or "
                        "keep them apart with 'reset by'",
                        where(subject, 0, column), show_cell(headers_[column]), show_cell(*cell)));
      }
      const std::vector<double>& key = keys.emplace_back(numbers(subject, column));
      const auto gap = std::ranges::find_if(key, [](double value) { return std::isnan(value); });
      if (gap == key.end()) continue;
      throw Error(
          fmt::format("{}: column {} is missing, but --order sorts the rows by it\n"
                      "  hint: fill it in, or leave such rows out with --where {}",
                      where(subject, gap - key.begin(), column), show_cell(headers_[column]),
                      show_cell(headers_[column] + "!=NA")));
    }
    std::vector<long> order(rows(subject));
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](long one, long other) { return sorts_before(keys, one, other); });
    long again = first_fresh_start(keys, rows(subject));
    if (again == 0) again = first_distant_tie(keys, order);
    if (again > 0 && !std::exchange(warned, true)) {
      warnings_.push_back(
          fmt::format("{}: column {} starts again here, so --order interleaves these rows with the earlier ones; if "
                      "they are a later block, name its column first, as in --order BLOCK,{}",
                      where(subject, again), show_cell(headers_[columns.back()]), headers_[columns.back()]));
    }
    std::vector<Stretch> sorted;
    for (const long row : order) {
      const Stretch& from = stretch_at(subject, row);
      add_row(sorted, from.table, from.first + static_cast<std::uint32_t>(row) - from.row);
    }
    stretches_[subject] = std::move(sorted);
  }
}

}  // namespace hunch
