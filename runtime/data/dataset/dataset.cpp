#include "runtime/data/dataset/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "runtime/data/dataset/bids.hpp"
#include "runtime/data/dataset/row_filter.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

std::vector<std::string> all_pieces(const std::vector<std::string>& lists) {
  std::vector<std::string> pieces;
  for (const std::string& list : lists) std::ranges::move(split_commas(list), std::back_inserter(pieces));
  return pieces;
}

bool has_token(const TextTable& table, const std::string& token) {
  for (long row = 0; row < table.rows(); ++row) {
    for (int column = 0; column < table.columns(); ++column) {
      const std::string_view text = table.text(row, column);
      if (spells_missing(text, {&token, 1}) && !spells_missing(text)) return true;
    }
  }
  return false;
}

}  // namespace

Dataset::Dataset(const DataOptions& options) : options_(options) { read_files(); }

Dataset::Dataset(std::vector<TextTable> tables, const DataOptions& options, std::vector<TextTable> subject_tables)
    : options_(options), tables_(std::move(tables)) {
  assemble(std::move(subject_tables));
}

void Dataset::read_files() {
  const ReadOptions of_subjects{.missing = options_.missing, .encoding = options_.encoding};
  const ReadOptions of_rows{all_pieces(options_.header), options_.missing, options_.sheet, options_.encoding,
                            options_.per_row};
  std::set<std::filesystem::path> seen;
  std::vector<TextTable> subject_tables;
  for (const std::string& path : options_.files) {
    std::error_code unresolved;
    const std::filesystem::path real = std::filesystem::canonical(path, unresolved);
    if (!seen.insert(unresolved ? std::filesystem::path(path) : real).second) {
      throw UsageError(fmt::format("--data names {} twice, which would count its rows twice", path));
    }
    if (path == "-" || !std::filesystem::is_directory(path, unresolved)) {
      tables_.push_back(read_table(path, of_rows));
      continue;
    }
    std::ranges::move(read_bids_events(path, of_rows, notes_), std::back_inserter(tables_));
    if (options_.files.size() > 1) {
      throw UsageError(
          fmt::format("--data: give the BIDS folder {} by itself, since others may name their subjects alike", path));
    }
    is_bids_ = true;
    const std::filesystem::path participants = std::filesystem::path(path) / "participants.tsv";
    if (std::filesystem::exists(participants, unresolved) &&
        !std::filesystem::equivalent(participants, options_.subject_table, unresolved)) {
      subject_tables.push_back(read_table(participants.string(), of_subjects));
    }
  }
  if (!options_.subject_table.empty()) subject_tables.push_back(read_table(options_.subject_table, of_subjects));
  assemble(std::move(subject_tables));
}

void Dataset::assemble(std::vector<TextTable> subject_tables) {
  if (tables_.empty()) throw UsageError("give the data with --data FILE...");
  row_tables_ = tables_.size();
  in_use_.assign(row_tables_, true);
  unite_columns();
  choose_subject_columns();
  std::vector<JoinKey> keys;
  keys.reserve(subject_tables.size());
  for (TextTable& table : subject_tables) keys.push_back(add_subject_table(std::move(table)));
  for (const TextTable& table : tables_) notes_.insert(notes_.end(), table.notes().begin(), table.notes().end());

  RowFilter filter(*this);
  divide_rows(filter);
  for (std::size_t i = 0; i < keys.size(); ++i) join_subject_table(row_tables_ + i, keys[i]);
  if (!keys.empty()) filter_subjects(filter);
  std::ranges::move(filter.review(total_rows()), std::back_inserter(notes_));
  sort_rows();
  for (const std::string& header : all_pieces(options_.keep)) {
    const int column = require(header, "--keep names it");
    if (std::ranges::count(kept_, column) == 0) kept_.push_back(column);
  }
  check_subjects();
  check_subject_columns();
  check_missing_tokens();
}

Dataset Dataset::blank(long subjects, long rows) {
  Dataset data;
  for (long subject = 0; subject < subjects; ++subject) {
    data.names_.push_back(std::to_string(subject + 1));
    data.starts_.push_back(data.starts_.back() + rows);
  }
  data.stretches_.resize(subjects);
  data.joined_rows_.resize(subjects);
  return data;
}

void Dataset::keep_subjects(long first, long last) {
  const auto keep = [first](auto& values, long end) {
    values.resize(end);
    values.erase(values.begin(), values.begin() + first);
  };
  keep(names_, last);
  keep(stretches_, last);
  keep(joined_rows_, last);
  keep(starts_, last + 1);
  const long skipped = starts_.front();
  for (long& start : starts_) start -= skipped;
}

/// Files may spell a header in different cases, unless one file has it in both.
void Dataset::unite_columns() {
  for (const TextTable& table : tables_) {
    std::vector<int>& local = local_columns_.emplace_back(headers_.size(), -1);
    std::vector<bool> placed(table.columns());
    for (const bool exact : {true, false}) {
      for (int column = 0; column < table.columns(); ++column) {
        const std::string& header = table.headers()[column];
        const auto alike = index_.find(fold_case(header));
        if (alike == index_.end()) continue;
        for (const int united : alike->second) {
          if (placed[column] || local[united] >= 0 || (exact && headers_[united] != header)) continue;
          local[united] = column;
          placed[column] = true;
        }
      }
    }
    for (int column = 0; column < table.columns(); ++column) {
      if (placed[column]) continue;
      index_[fold_case(table.headers()[column])].push_back(static_cast<int>(headers_.size()));
      headers_.push_back(table.headers()[column]);
      local.push_back(column);
    }
  }
  for (std::vector<int>& local : local_columns_) local.resize(headers_.size(), -1);
  own_columns_ = static_cast<int>(headers_.size());
}

/// A token that is mistyped would leave -999 to be read as a number.
void Dataset::check_missing_tokens() {
  const auto occurs = [this](const std::string& token) {
    return std::ranges::any_of(tables_, [&](const TextTable& table) { return has_token(table, token); });
  };
  for (const std::string& typed : options_.missing) {
    const std::string token = tidy_text(typed);
    if (spells_missing(token) || occurs(token)) continue;
    const bool is_list = token.find(',') != std::string::npos;
    if (is_list && std::ranges::any_of(split_commas(token), occurs)) {
      throw UsageError(
          fmt::format("--missing {}: no cell is that whole text; give each token a --missing of its own, and a number "
                      "a decimal point",
                      typed));
    }
    notes_.push_back(fmt::format("--missing: no cell is {}", show_cell(token)));
  }
}

std::string Dataset::describe() const {
  constexpr std::size_t most_notes = 8;
  std::string how;
  for (const int column : subject_columns_) how += (how.empty() ? "" : " and ") + show_cell(headers_[column]);
  if (!how.empty()) how = fmt::format(" (by column{} {})", subject_columns_.size() > 1 ? "s" : "", how);
  if (how.empty() && !tables_.empty()) how = " (one for each file)";
  std::string text = fmt::format("{}{}, {}", show_count(subjects(), "subject"), how, show_count(total_rows(), "row"));
  long read = 0;
  for (std::size_t i = 0; i < row_tables_; ++i) read += tables_[i].rows();
  if (read > total_rows()) text += fmt::format(" of {}", read);
  // The newest notes are about the data as a whole, and matter most.
  const std::size_t first = notes_.size() > most_notes ? notes_.size() - most_notes : 0;
  for (std::size_t i = first; i < notes_.size(); ++i) text += "\nnote: " + notes_[i];
  if (first > 0) text += fmt::format("\nnote: and {} more about other files", first);
  return text;
}

std::optional<int> Dataset::find(std::string_view header) const {
  return find_header(headers_, index_, header, row_tables_ == 1 ? tables_[0].name() : "the data");
}

int Dataset::require(std::string_view header, std::string_view mend) const {
  const std::optional<int> column = find(header);
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    if (i < row_tables_ && !in_use_[i]) continue;
    if (const int local = column ? local_columns_[i][*column] : -1; local >= 0) {
      if (!tables_[i].fault(local).empty()) throw Error(tables_[i].fault(local));
    } else if (i < row_tables_ && (!column || !is_joined(*column))) {
      std::string hints(mend);
      for (const std::string& note : tables_[i].notes()) hints += (hints.empty() ? "" : "\n  note: ") + note;
      std::vector<std::string> found = tables_[i].headers();
      found.insert(found.end(), headers_.begin() + own_columns_, headers_.end());
      refuse_absent_column(found, header, tables_[i].name(), hints);
    }
  }
  if (column && faults_.contains(*column)) throw Error(faults_.at(*column));
  if (!column)
    throw Error(fmt::format("the column {} is needed; give data that has it with --data", show_cell(header)));
  return *column;
}

std::optional<std::string> DataOptions::renamed(std::string_view name) const {
  for (const std::string& typed : column) {
    if (typed.starts_with(name) && typed[name.size()] == '=') return typed.substr(name.size() + 1);
  }
  return std::nullopt;
}

std::span<const Dataset::Stretch> Dataset::stretches(long subject) const { return stretches_[subject]; }

const Dataset::Stretch& Dataset::stretch_at(long subject, long row) const {
  const std::vector<Stretch>& all = stretches_[subject];
  return *std::prev(std::upper_bound(all.begin(), all.end(), row,
                                     [](long wanted, const Stretch& next) { return wanted < next.row; }));
}

std::string_view Dataset::text(long subject, long row, int column) const {
  const Stretch& stretch = stretch_at(subject, row);
  const int local = local_columns_[stretch.table][column];
  return local < 0 ? joined_text(subject, column)
                   : tables_[stretch.table].text(stretch.first + row - stretch.row, local);
}

std::optional<std::string_view> Dataset::cell(long subject, long row, int column) const {
  const std::string_view written = text(subject, row, column);
  if (is_missing(written)) return std::nullopt;
  return written;
}

bool Dataset::is_missing(std::string_view text) const {
  return tables_.empty() ? spells_missing(text) : tables_[0].is_missing(text);
}

void Dataset::check_unambiguous(int column) const {
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    if (local_columns_[i][column] >= 0) tables_[i].check_unambiguous(local_columns_[i][column]);
  }
}

std::optional<std::string> Dataset::caution(int column) const {
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    const int local = local_columns_[i][column];
    if (local >= 0 && !tables_[i].caution(local).empty()) return tables_[i].caution(local);
  }
  return std::nullopt;
}

std::vector<double> Dataset::numbers(long subject, int column) const {
  check_unambiguous(column);
  std::vector<double> values(rows(subject), NAN);
  for_each_cell(subject, column, [&](long row, std::string_view written) {
    if (!is_missing(written)) written = sole_item(written).value_or(written);
    if (is_missing(written)) return;
    if (const auto number = cell_number(written); number && std::isfinite(*number)) {
      values[row] = *number;
    } else if (const auto truth = cell_truth(written)) {
      values[row] = *truth ? 1 : 0;
    } else if (!spells_nothing(written)) {
      throw Error(
          fmt::format("{}: {} in column {} is not a finite number\n"
                      "  hint: if it stands for a missing value, say so with --missing",
                      where(subject, row, column), show_cell(written), show_cell(headers_[column])));
    }
  });
  return values;
}

std::optional<std::string_view> Dataset::constant(long subject, int column, std::string_view mend) const {
  const std::optional<std::string_view> first = cell(subject, 0, column);
  for_each_cell(subject, column, [&](long row, std::string_view written) {
    if (first ? same_value(written, *first) : is_missing(written)) return;
    throw Error(
        fmt::format("{}: column {} changes from {} to {} within subject {}, but must have one value for each\n"
                    "  hint: {}",
                    where(subject, row), show_cell(headers_[column]), show_cell(first.value_or("NA")),
                    show_cell(written), show_cell(names_[subject]), mend));
  });
  return first;
}

std::string Dataset::where(long subject, long row, int column) const {
  for (std::size_t i = row_tables_; i < tables_.size() && is_joined(column); ++i) {
    if (local_columns_[i][column] >= 0) return tables_[i].where(joined_rows_[subject][i - row_tables_]);
  }
  return where(subject, row);
}

std::string Dataset::where(long subject, long row) const {
  if (tables_.empty()) return fmt::format("row {}", row + 1);
  const Stretch& stretch = stretch_at(subject, row);
  return tables_[stretch.table].where(stretch.first + row - stretch.row);
}

}  // namespace hunch
