#include "runtime/data/table/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/unicode.hpp"

namespace hunch {
namespace {

bool looks_wordy(const std::string& text) { return !spells_missing(text) && !looks_numeric(text); }

/// Distinct words count double. R and pandas leave the first name out.
std::size_t header_score(const SampleRow& row) {
  const std::unordered_set<std::string_view> distinct(row.cells.begin(), row.cells.end());
  std::size_t score = row.cells[0].empty() ? 2 : 0;
  for (const std::string_view cell : distinct) score += cell.empty() ? 0 : looks_wordy(std::string(cell)) ? 2 : 1;
  return score;
}

bool repeats_a_word(const SampleRow& row) {
  std::unordered_set<std::string_view> seen;
  return std::ranges::any_of(row.cells,
                             [&](const std::string& cell) { return !cell.empty() && !seen.insert(cell).second; });
}

/// The first of three rows, or of all that are left, that have numbers and fill half the width; else rows.size().
std::size_t where_numbers_begin(std::span<const SampleRow> rows, std::size_t width) {
  std::size_t first = rows.size();
  int run = 0;
  for (std::size_t i = 0; i < rows.size() && run < 3; ++i) {
    const auto& cells = rows[i].cells;
    const auto filled = cells.size() - static_cast<std::size_t>(std::count(cells.begin(), cells.end(), ""));
    if (filled == 0) continue;
    run = rows[i].has_numbers() && 2 * filled >= width ? run + 1 : 0;
    if (run <= 1) first = run == 1 ? i : rows.size();
  }
  return first;
}

/// Whether there is a column, such as the trial's number, that a real time step would have filled.
bool has_bookkeeping(std::span<const std::string> headers) {
  constexpr std::size_t wide = 6;
  return headers.size() >= wide || std::any_of(headers.begin(), headers.end(), [](const std::string& header) {
           const std::string name = fold_case(header);
           const auto starts = {"trial", "subj", "participant", "block", "session", "index", "column_1"};
           return name == "id" || name == "row" ||
                  std::any_of(starts.begin(), starts.end(), [&](const char* start) { return name.starts_with(start); });
         });
}

}  // namespace

bool looks_numeric(std::string text) {
  std::replace(text.begin(), text.end(), ',', '.');
  return cell_number(text).has_value();
}

std::size_t SampleRow::extent() const {
  std::size_t count = cells.size();
  while (count > 0 && cells[count - 1].empty()) --count;
  return count;
}

bool SampleRow::has_words() const { return std::any_of(cells.begin(), cells.end(), looks_wordy); }

bool SampleRow::has_numbers() const { return std::any_of(cells.begin(), cells.end(), looks_numeric); }

std::optional<std::size_t> find_header_row(std::span<const SampleRow> rows, std::size_t least, std::size_t most) {
  std::size_t width = 0;
  for (const SampleRow& row : rows) width = std::max(width, row.extent() <= most ? row.extent() : 0);
  const std::size_t numbers = where_numbers_begin(rows, width);
  std::optional<std::size_t> best;
  std::size_t best_score = 0;
  for (std::size_t i = 0; i < rows.size() && i <= numbers; ++i) {
    const SampleRow& row = rows[i];
    if (row.extent() == 0 || row.cells.size() < least || row.extent() > most) continue;
    const std::size_t score = header_score(row);
    // Details of an export can look as much like a header as the header does, but a gap sets them apart from it.
    const bool after_gap = best && i < numbers && numbers < rows.size() && rows[i - 1].extent() == 0 &&
                           !row.has_numbers() && row.cells != rows[*best].cells;
    if (score > best_score || (score == best_score && after_gap)) {
      best = i;
      best_score = score;
    }
    // Rows of numbers, once they start below a full header, are data whatever follows.
    // But a row that repeats its words may give the columns' types, with their levels and then their names below.
    const bool names_follow = best && i + 1 < rows.size() && !rows[i + 1].has_numbers() && repeats_a_word(rows[*best]);
    if (best && best != i && rows[*best].extent() >= width && !row.has_words() && !names_follow) break;
  }
  return best;
}

void take_header_row(TableBuilder& builder, std::span<const SampleRow> rows, std::size_t header) {
  const SampleRow& row = rows[header];
  if (!row.has_words()) {
    builder.refuse(row.line, fmt::format("this first row has no names of columns: {}\n"
                                         "  hint: if the file has no header, name its columns with --header NAME,...",
                                         show_list(row.cells)));
  }
  builder.set_headers({row.cells.begin(), row.cells.begin() + static_cast<long>(row.extent())});
  const auto above = rows.first(header);
  if (std::any_of(above.begin(), above.end(), [](const SampleRow& title) { return title.extent() > 0; })) {
    builder.note(fmt::format("the header is taken to be line {}, and what is above it is skipped", row.line));
  }
}

bool repeats_headers(const SampleRow& row, std::span<const std::string> headers) {
  return row.extent() == headers.size() &&
         std::equal(headers.begin(), headers.end(), row.cells.begin(),
                    [](const std::string& a, const std::string& b) { return fold_case(a) == fold_case(b); });
}

EmptyRows::EmptyRows(TableBuilder& builder) : builder_(builder) {
  if (builder.headers().size() <= 2) meaning_ = Meaning::time_step;
  if (has_bookkeeping(builder.headers())) meaning_ = Meaning::gap;
}

void EmptyRows::pass(long line, long count, bool blank) {
  if (count == 0 || (blank && (builder_.headers().size() > 1 || builder_.rows() == 0))) return;
  if (count_ == 0) line_ = line;
  count_ += count;
  blank_ = blank_ || blank;
}

void EmptyRows::settle_pending() {
  const long count = std::exchange(count_, 0);
  if (meaning_ == Meaning::gap) return;
  if (meaning_ == Meaning::unclear || blank_) {
    builder_.refuse(line_,
                    "this empty row could be a gap, or a time step whose values are missing\n"
                    "  hint: delete it if it is a gap, or else write NA in it");
  }
  if (!std::exchange(noted_, true)) {
    builder_.note(fmt::format("empty rows, first at line {}, are read as time steps with missing values", line_));
  }
  for (long row = 0; row < count; ++row) {
    for (std::size_t column = 0; column < builder_.headers().size(); ++column) builder_.add_cell("");
    builder_.end_row(line_ + row);
  }
}

}  // namespace hunch
