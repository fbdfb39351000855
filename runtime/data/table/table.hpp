// A file's cells as text, whatever its format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hunch {

struct ReadOptions {
  std::vector<std::string> header;   ///< --header: the names of the columns of a file that has none.
  std::vector<std::string> missing;  ///< --missing: further spellings of a missing value.
  std::string sheet;                 ///< --sheet: which of a workbook's sheets, or of a .mat file's variables, to read.
  std::string encoding;              ///< --encoding: that of text with no byte-order mark.
  /// Columns with a value for each time step, the surest first. Where a file nests its values, the rows are where these
  /// are.
  std::vector<std::string> per_row;
};

/// The column that a reader adds to tell apart records that each hold many rows, such as a struct for each subject.
inline constexpr std::string_view record_header = "record";

/// A rectangle of UTF-8 cells, without quotes or outer spaces. A cell costs its text and four bytes.
class TextTable {
 public:
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<std::string>& headers() const { return headers_; }
  [[nodiscard]] int columns() const { return static_cast<int>(headers_.size()); }
  [[nodiscard]] long rows() const { return rows_; }

  /// The column with that header or else, ignoring case, the only one like it. Throws Error if several fit.
  [[nodiscard]] std::optional<int> find(std::string_view header) const;
  /// The same, or an Error that lists the columns found and the nearest.
  [[nodiscard]] int require(std::string_view header) const;

  [[nodiscard]] std::string_view text(long row, int column) const {
    const auto cell = static_cast<std::size_t>(row) * headers_.size() + static_cast<std::size_t>(column);
    return {text_.data() + bounds_[cell], bounds_[cell + 1] - bounds_[cell]};
  }
  [[nodiscard]] bool is_missing(std::string_view text) const;
  /// NaN if the cell is missing. Throws Error, with its place, if it is not a number.
  [[nodiscard]] double number(long row, int column) const;
  /// Throws Error if the column can be read in two ways, as 1,234 can.
  void check_unambiguous(int column) const;
  /// A warning for whoever reads the column, if there is one.
  [[nodiscard]] const std::string& caution(int column) const { return cautions_[column]; }
  /// Why the column cannot be used at all, if it cannot.
  [[nodiscard]] const std::string& fault(int column) const { return faults_[column]; }
  [[nodiscard]] bool has_records() const { return has_records_; }
  /// "file:line"
  [[nodiscard]] std::string where(long row) const;
  /// The hash of the file's bytes; empty for a table made in memory.
  [[nodiscard]] const std::string& hash() const { return hash_; }
  /// For standard error: what the reader skipped or had to assume.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  /// Gives every row that cell, in the column `header`, which is added if there is none.
  void fill_column(const std::string& header, std::string_view cell);

 private:
  friend class TableBuilder;
  /// From this row on, rows and lines advance together.
  struct LineRun {
    long row;
    long line;
  };

  std::string name_;
  std::string hash_;
  std::vector<std::string> headers_;
  std::vector<std::string> missing_;
  std::vector<std::string> notes_;
  std::vector<std::string> doubts_;  ///< By column: why it is ambiguous, if it is.
  std::vector<std::string> faults_, cautions_;
  std::string text_;
  std::vector<std::uint32_t> bounds_{0};
  std::vector<LineRun> lines_;
  long rows_ = 0;
  bool has_records_ = false;
  bool has_lines_ = true;  ///< False where a row's place is only its number.
};

/// Reads a text table, a workbook, a MATLAB file or JSON, perhaps in gzip, told apart by content;
/// "-" is standard input. Throws Error.
[[nodiscard]] TextTable read_table(const std::string& path, const ReadOptions& options = {});
/// The same, from bytes in memory that messages call `name`.
[[nodiscard]] TextTable parse_table(std::string bytes, const std::string& name, const ReadOptions& options = {});

}  // namespace hunch
