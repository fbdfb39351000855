// The rows of one or more files, divided into subjects.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/table.hpp"

namespace hunch {

/// The command line's options about data, each as it was typed. A malformed one is a UsageError.
struct DataOptions {
  std::vector<std::string> files;    ///< --data
  std::vector<std::string> subject;  ///< --subject COLUMN[,COLUMN]
  bool subject_per_file = false;     ///< --subject-per-file
  std::vector<std::string> column;   ///< --column NAME=HEADER
  std::vector<std::string> keep;     ///< --keep COLUMN[,COLUMN]
  std::vector<std::string> missing;  ///< --missing TOKEN
  std::vector<std::string> header;   ///< --header NAME,NAME,...
  std::vector<std::string> recode;   ///< --recode NAME:CELL=LEVEL,...
  std::vector<std::string> where;    ///< --where COLUMN=VALUE[,VALUE], or COLUMN!=VALUE
  std::string sheet;                 ///< --sheet NAME
};

/// Subjects are numbered as first seen, rows from 0 within their subject, and columns over the union of the files'.
/// Immutable, so safe to read from several threads.
class Dataset {
 public:
  /// Reads `options.files`. Throws Error or UsageError.
  explicit Dataset(const DataOptions& options);
  /// Takes tables that are already read, in place of `options.files`.
  Dataset(std::vector<TextTable> tables, const DataOptions& options);
  /// Subjects "1", "2", ... of `rows` rows each, with no columns.
  [[nodiscard]] static Dataset blank(long subjects, long rows);

  /// Leaves only the subjects from `first` up to `last`, before the data is put to use.
  void keep_subjects(long first, long last);

  [[nodiscard]] const DataOptions& options() const { return options_; }
  [[nodiscard]] const std::vector<TextTable>& tables() const { return tables_; }
  /// For standard error: "96 subjects (by column 'subject'), 9600 rows", then a line for each thing that was assumed.
  [[nodiscard]] std::string describe() const;

  [[nodiscard]] long subjects() const { return static_cast<long>(names_.size()); }
  [[nodiscard]] const std::string& subject_name(long subject) const { return names_[subject]; }
  [[nodiscard]] long rows(long subject) const { return starts_[subject + 1] - starts_[subject]; }
  [[nodiscard]] long total_rows() const { return starts_.back(); }

  [[nodiscard]] const std::vector<std::string>& headers() const { return headers_; }
  /// The column with that header or else, ignoring case, the only one like it.
  [[nodiscard]] std::optional<int> find(std::string_view header) const;
  /// The same, if every file has it; or an Error that lists the columns found and the nearest, and ends in `mend`.
  [[nodiscard]] int require(std::string_view header, std::string_view mend = {}) const;
  /// The columns that name the subjects; none if files do.
  [[nodiscard]] const std::vector<int>& subject_columns() const { return subject_columns_; }
  /// The columns of --keep.
  [[nodiscard]] const std::vector<int>& kept() const { return kept_; }
  /// The header that --column gives for `name`, if it gives one.
  [[nodiscard]] std::optional<std::string> renamed(std::string_view name) const;

  /// The cell as it was written; empty if its file lacks the column.
  [[nodiscard]] std::string_view text(long subject, long row, int column) const;
  /// The same, or nothing if it is missing.
  [[nodiscard]] std::optional<std::string_view> cell(long subject, long row, int column) const;
  /// NaN where missing; true and false are 1 and 0. Throws Error at a cell that is not a number.
  [[nodiscard]] std::vector<double> numbers(long subject, int column) const;
  /// The one value of a column within a subject, or nothing if it is missing. Throws Error if it varies.
  [[nodiscard]] std::optional<std::string_view> constant(long subject, int column) const;
  /// "file:line", or "row N" where there is no file.
  [[nodiscard]] std::string where(long subject, long row) const;

  /// Calls `visit(row, text)` on each of a subject's cells in a column: quicker than `text` on each.
  template <class Visit>
  void for_each_cell(long subject, int column, Visit&& visit) const {
    long row = 0;
    for (const Stretch& stretch : stretches(subject)) {
      const TextTable& table = tables_[stretch.table];
      const int local = local_columns_[stretch.table][column];
      for (long i = 0; i < stretch.count; ++i, ++row) {
        visit(row, local < 0 ? std::string_view() : table.text(stretch.first + i, local));
      }
    }
  }
  [[nodiscard]] bool is_missing(std::string_view text) const;
  /// Throws Error if the column's numbers can be read in two ways, as 1,234 can.
  void check_unambiguous(int column) const;
  /// The first warning that a file has about the column.
  [[nodiscard]] std::optional<std::string> caution(int column) const;

 private:
  /// Adjacent rows of one table that belong to one subject, from the subject's row `row`.
  struct Stretch {
    std::uint32_t table, first, count, row;
  };

  Dataset() = default;
  void unite_columns();
  void choose_subject_columns();
  void divide_rows();
  void check_subjects();
  void check_subject_columns();
  void check_missing_tokens();
  [[nodiscard]] std::span<const Stretch> stretches(long subject) const;
  [[nodiscard]] const Stretch& stretch_at(long subject, long row) const;

  DataOptions options_;
  std::vector<TextTable> tables_;
  std::vector<std::string> headers_;
  HeaderIndex index_;
  std::vector<std::vector<int>> local_columns_;  ///< By table and column: the table's own column, or -1.
  std::vector<int> subject_columns_, kept_;
  std::vector<std::string> names_;
  std::vector<std::string> notes_;
  std::vector<long> starts_{0};                  ///< By subject: how many rows come before it.
  std::vector<std::vector<Stretch>> stretches_;  ///< By subject.
};

}  // namespace hunch
