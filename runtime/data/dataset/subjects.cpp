// How a Dataset's rows divide into subjects.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "runtime/data/dataset/bids.hpp"
#include "runtime/data/dataset/closing_rows.hpp"
#include "runtime/data/dataset/dataset.hpp"
#include "runtime/data/dataset/row_filter.hpp"
#include "runtime/data/dataset/subject_headers.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/input_file.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

/// What joining files with `cat` leaves among the rows.
bool is_header_again(const TextTable& table, long row) {
  for (int column = 0; column < table.columns(); ++column) {
    const std::string_view text = table.text(row, column);
    if (text != table.headers()[column] && (column > 0 || !text.empty())) return false;
  }
  return table.columns() > 1;
}

/// As Gorilla, OpenSesame, HDDM, Prolific and Mechanical Turk head the column.
bool may_name_subjects(const std::string& header) {
  const std::string name = header_letters(header);
  if (name.starts_with("subjective")) return false;
  constexpr std::array starts{"subj",  "participant", "subid",    "subn",  "ppid",
                              "pptid", "prolific",    "workerid", "userid"};
  return std::ranges::any_of(starts, [&](const char* start) { return name.starts_with(start); });
}

/// Gives each distinct set of cells in the subject columns, or each file, a number and a name.
class SubjectIndex {
 public:
  explicit SubjectIndex(std::vector<std::string>& names) : names_(names) {}

  void begin_table(const TextTable& table, std::vector<int> columns) {
    table_ = &table;
    columns_ = std::move(columns);
    last_row_ = -1;
  }

  long subject_of(long row) {
    const auto unchanged = [&](int column) { return table_->text(row, column) == table_->text(last_row_, column); };
    if (last_row_ < 0 || !std::all_of(columns_.begin(), columns_.end(), unchanged)) {
      last_subject_ = columns_.empty() ? by_file() : by_cells(row);
      last_row_ = row;
    }
    return last_subject_;
  }

 private:
  long by_file() {
    std::string name = tidy_text(file_stem(table_->name()));
    const auto [entry, fresh] = numbers_.emplace(name, static_cast<long>(names_.size()));
    if (!fresh) {
      throw Error(
          fmt::format("{} and {} would both be subject {}\n"
                      "  hint: rename one, or name a column that tells subjects apart with --subject",
                      origins_[entry->second], table_->name(), show_cell(name)));
    }
    names_.push_back(std::move(name));
    origins_.push_back(table_->name());
    return entry->second;
  }

  long by_cells(long row) {
    std::string name;
    std::string origin;
    for (const int column : columns_) {
      const std::string_view text = table_->text(row, column);
      if (table_->is_missing(text)) {
        const std::string& header = table_->headers()[column];
        long lacking = 0;
        for (long each = 0; each < table_->rows(); ++each)
          lacking += table_->is_missing(table_->text(each, column)) ? 1 : 0;
        throw Error(fmt::format(
            "{}: the subject is missing from column {}\n  hint: {}", table_->where(row), show_cell(header),
            lacking > 1 && 2 * lacking > table_->rows()
                ? "most rows lack it; write it on every row, or save each subject's rows apart, and say "
                  "--subject-per-file"
                : "fill it in or, if the row holds units, leave it out with --where " + show_cell(header + "!=NA")));
      }
      name.append(name.empty() ? "" : ".").append(text);
      origin.append(origin.empty() ? "" : " and ").append(text);
    }
    const auto [entry, fresh] = numbers_.emplace(name, static_cast<long>(names_.size()));
    if (fresh) {
      names_.push_back(name);
      origins_.push_back(origin);
    } else if (origins_[entry->second] != origin) {
      throw Error(fmt::format("{}: ({}) and ({}) would both be subject {}\n  hint: rename one", table_->where(row),
                              origins_[entry->second], origin, show_cell(name)));
    }
    return entry->second;
  }

  std::vector<std::string>& names_;
  std::vector<std::string> origins_;
  std::unordered_map<std::string, long> numbers_;
  const TextTable* table_ = nullptr;
  std::vector<int> columns_;
  long last_row_ = -1, last_subject_ = 0;
};

bool changes_within(const TextTable& table, int column) {
  for (long row = 1; row < table.rows(); ++row) {
    if (table.text(row, column) != table.text(0, column) && !table.is_missing(table.text(row, column))) return true;
  }
  return false;
}

/// The last row of one subject's file, which lacks the subject and most else, as a program may write it on closing.
bool is_unowned_closing_row(const TextTable& table, long row, const std::vector<int>& columns) {
  if (row == 0 || row + 1 != table.rows() || columns.empty()) return false;
  const auto lacks = [&](long at, int column) { return table.is_missing(table.text(at, column)); };
  if (!lacks(row, columns[0]) || changes_within(table, columns[0])) return false;
  int balance = 0;
  for (int column = 0; column < table.columns(); ++column) {
    if (!lacks(row - 1, column)) balance += lacks(row, column) ? 1 : -1;
  }
  return balance > 0;
}

}  // namespace

std::string loose_name(const std::string& name) {
  std::string_view digits = name;
  if (digits.ends_with(".0")) digits.remove_suffix(2);
  if (digits.find_first_not_of("0123456789") != std::string_view::npos) return fold_case(name);
  return std::string(digits.substr(std::min(digits.find_first_not_of('0'), digits.size())));
}

void Dataset::choose_subject_columns() {
  if (options_.subject_per_file) {
    if (!options_.subject.empty()) throw UsageError("give --subject or --subject-per-file, not both");
    return;
  }
  for (const std::string& list : options_.subject) {
    for (const std::string& header : split_commas(list)) {
      subject_columns_.push_back(require(header, "--subject names it"));
    }
  }
  if (is_bids_ && subject_columns_.empty()) subject_columns_.push_back(require(bids_subject_header));
  for (const char* const header : subject_headers) {
    if (!subject_columns_.empty()) return;
    if (find(header)) subject_columns_.push_back(require(header, "other files have it; or use --subject-per-file"));
  }
  // Where each file holds one subject, these leave them named after their files, as their stored fits are.
  for (const char* const letters : program_subject_headers) {
    for (int column = 0; column < own_columns_ && subject_columns_.empty(); ++column) {
      if (header_letters(headers_[column]) != letters) continue;
      for (std::size_t i = 0; i < row_tables_ && subject_columns_.empty(); ++i) {
        if (local_columns_[i][column] < 0 || !changes_within(tables_[i], local_columns_[i][column])) continue;
        subject_columns_.push_back(require(headers_[column], "other files have it; or use --subject-per-file"));
      }
    }
  }
  if (subject_columns_.empty() && std::ranges::any_of(tables_, &TextTable::has_records)) {
    subject_columns_.push_back(
        require(record_header, "other files hold a record for each subject; or use --subject-per-file"));
  }
  if (!subject_columns_.empty()) return;
  for (const std::string& header : headers_) {
    if (std::ranges::count(doubtful_headers, fold_case(header)) == 0) continue;
    throw Error(
        fmt::format("{}: the column {} may tell subjects apart, or may not\n"
                    "  hint: say --subject {} if it does, or --subject-per-file if each file is one subject",
                    tables_.size() == 1 ? tables_[0].name() : "the data", show_cell(header), header));
  }
}

void Dataset::divide_rows(RowFilter& filter) {
  SubjectIndex index(names_);
  for (std::uint32_t number = 0; number < row_tables_; ++number) {
    const TextTable& table = tables_[number];
    std::vector<int> columns;
    columns.reserve(subject_columns_.size());
    for (const int column : subject_columns_) columns.push_back(local_columns_[number][column]);
    index.begin_table(table, columns);
    for (std::uint32_t row = 0; row < table.rows(); ++row) {
      if (!columns.empty() && table.text(row, columns[0]) == table.headers()[columns[0]] &&
          is_header_again(table, row)) {
        continue;
      }
      if (!options_.where.empty() && !filter.keeps(table, local_columns_[number], row)) continue;
      if (is_unowned_closing_row(table, row, columns)) {
        leave_out_closing_row(number, row);
        continue;
      }
      if (row + closing_rows >= table.rows()) {
        if (auto note = review_closing_row(table, row)) notes_.push_back(std::move(*note));
      }
      const auto subject = static_cast<std::size_t>(index.subject_of(row));
      if (subject == stretches_.size()) stretches_.emplace_back();
      add_row(stretches_[subject], number, row);
    }
  }
  count_rows();
}

/// It is harmless only while nothing reads the cells that it has.
void Dataset::leave_out_closing_row(std::size_t table, long row) {
  const TextTable& file = tables_[table];
  notes_.push_back(file.where(row) + ": this last row has no subject, and is left out");
  for (int column = 0; column < own_columns_; ++column) {
    const int local = local_columns_[table][column];
    if (local < 0 || file.is_missing(file.text(row, local))) continue;
    const std::string& header = headers_[subject_columns_[0]];
    faults_.emplace(column, fmt::format("{}: the subject is missing from column {}, on a row that has a value of {}\n"
                                        "  hint: fill it in, or leave the row out with --where {}",
                                        file.where(row), show_cell(header), show_cell(headers_[column]),
                                        show_cell(header + "!=NA")));
  }
}

void Dataset::add_row(std::vector<Stretch>& own, std::uint32_t table, std::uint32_t row) {
  if (own.empty() || own.back().table != table || own.back().first + own.back().count != row) {
    own.push_back({table, row, 0, own.empty() ? 0 : own.back().row + own.back().count});
  }
  ++own.back().count;
}

void Dataset::count_rows() {
  starts_ = {0};
  in_use_.assign(row_tables_, false);
  joined_rows_.resize(names_.size());
  for (const std::vector<Stretch>& own : stretches_) {
    starts_.push_back(starts_.back() + own.back().row + own.back().count);
    for (const Stretch& stretch : own) in_use_[stretch.table] = true;
  }
}

/// Notes the first of each sign that the rows may not divide as the user means.
void Dataset::check_subjects() {
  std::unordered_map<std::string, long> loose;
  for (long subject = 0; subject < subjects(); ++subject) {
    const auto [entry, fresh] = loose.emplace(loose_name(names_[subject]), subject);
    if (fresh) continue;
    notes_.push_back(fmt::format("{}: {} and {} are read as two subjects", where(subject, 0),
                                 show_cell(names_[entry->second]), show_cell(names_[subject])));
    break;
  }
  const auto spread =
      std::ranges::find_if(stretches_, [](const auto& own) { return own[0].table != own.back().table; });
  if (spread != stretches_.end() && options_.order.empty()) {
    notes_.push_back(fmt::format("subject {} has rows in {} and in {}, which are joined in that order",
                                 show_cell(names_[spread - stretches_.begin()]), tables_[spread->front().table].name(),
                                 tables_[spread->back().table].name()));
  }
  std::unordered_map<std::string, long> people;
  for (long subject = 0; subject < subjects() && subject_columns_.empty() && !options_.subject_per_file; ++subject) {
    const auto person = bids_subject_of(tables_[table_of(subject, 0)].name());
    if (!person || people.emplace(*person, subject).second) continue;
    warnings_.push_back(
        fmt::format("{} and {} are read as two subjects, though their BIDS names make both {}; to join them, give "
                    "--data the data set's folder, or else say --subject-per-file",
                    show_cell(names_[people[*person]]), show_cell(names_[subject]), show_cell(*person)));
    break;
  }
  const auto rounded = std::ranges::find_if(names_, [](const std::string& name) {
    return cell_number(name) && fold_case(name).find("e+") != std::string::npos;
  });
  if (rounded != names_.end()) {
    notes_.push_back(
        fmt::format("the subject {} looks like a long number that a spreadsheet rounded, which can make "
                    "several people one; save that column as text",
                    show_cell(*rounded)));
  }
}

/// Notes a column that was passed over, and that would divide the rows further.
void Dataset::check_subject_columns() {
  if (!options_.subject.empty() || options_.subject_per_file) return;
  for (int column = 0; column < own_columns_; ++column) {
    if (std::ranges::count(subject_columns_, column) > 0) continue;
    if (subject_columns_.empty() ? !may_name_subjects(headers_[column])
                                 : std::ranges::count(subject_headers, fold_case(headers_[column])) == 0)
      continue;
    for (long subject = 0; subject < subjects(); ++subject) {
      if (text(subject, 0, column) == text(subject, rows(subject) - 1, column)) continue;
      notes_.push_back(
          fmt::format("column {} changes within subject {}; if it names the subjects, say so with --subject",
                      show_cell(headers_[column]), show_cell(names_[subject])));
      return;
    }
  }
}

}  // namespace hunch
