// How a Dataset's rows divide into subjects.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <unordered_map>

#include "runtime/data/dataset/closing_rows.hpp"
#include "runtime/data/dataset/dataset.hpp"
#include "runtime/data/dataset/row_filter.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

constexpr std::array subject_headers{"subject", "subj", "subjid", "subject_id", "participant", "participant_id"};
constexpr std::array doubtful_headers{"id", "pid", "sid", "sub", "ppt"};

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
  std::string name = fold_case(header);
  std::erase_if(name, [](char c) { return c < 'a' || c > 'z'; });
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
    std::string name = tidy_text(std::filesystem::path(table_->name()).stem().string());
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
        throw Error(
            fmt::format("{}: the subject is missing from column {}\n"
                        "  hint: fill it in or, if the row holds units, leave it out with --where {}",
                        table_->where(row), show_cell(header), show_cell(header + "!=NA")));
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

/// Equal for names that differ only as a slip would make them: in case, or as 7, 007 and 7.0.
std::string loose_name(const std::string& name) {
  std::string_view digits = name;
  if (digits.ends_with(".0")) digits.remove_suffix(2);
  if (digits.find_first_not_of("0123456789") != std::string_view::npos) return fold_case(name);
  return std::string(digits.substr(std::min(digits.find_first_not_of('0'), digits.size())));
}

}  // namespace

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
  for (const char* const header : subject_headers) {
    if (!subject_columns_.empty()) return;
    if (find(header)) subject_columns_.push_back(require(header, "other files have it; or use --subject-per-file"));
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

void Dataset::divide_rows() {
  RowFilter filter(*this);
  SubjectIndex index(names_);
  long kept = 0;
  for (std::uint32_t number = 0; number < tables_.size(); ++number) {
    const TextTable& table = tables_[number];
    std::vector<int> columns;
    for (const int column : subject_columns_) columns.push_back(local_columns_[number][column]);
    index.begin_table(table, columns);
    for (std::uint32_t row = 0; row < table.rows(); ++row) {
      if (!columns.empty() && table.text(row, columns[0]) == table.headers()[columns[0]] &&
          is_header_again(table, row)) {
        continue;
      }
      if (!options_.where.empty() && !filter.keeps(table, local_columns_[number], row)) continue;
      if (row + closing_rows >= table.rows()) {
        if (auto note = review_closing_row(table, row)) notes_.push_back(std::move(*note));
      }
      const auto subject = static_cast<std::size_t>(index.subject_of(row));
      if (subject == stretches_.size()) stretches_.push_back({{number, row, 0, 0}});
      std::vector<Stretch>& own = stretches_[subject];
      if (own.back().table != number || own.back().first + own.back().count != row) {
        own.push_back({number, row, 0, own.back().row + own.back().count});
      }
      ++own.back().count;
      ++kept;
    }
  }
  std::ranges::move(filter.review(kept), std::back_inserter(notes_));
  for (const std::vector<Stretch>& own : stretches_)
    starts_.push_back(starts_.back() + own.back().row + own.back().count);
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
  if (spread != stretches_.end()) {
    notes_.push_back(fmt::format("subject {} has rows in {} and in {}, which are joined in that order",
                                 show_cell(names_[spread - stretches_.begin()]), tables_[spread->front().table].name(),
                                 tables_[spread->back().table].name()));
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
  for (int column = 0; column < static_cast<int>(headers_.size()); ++column) {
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
