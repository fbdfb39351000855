// How every reader fills a TextTable, so that all formats are tidied alike.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/data/table/table.hpp"

namespace hunch {

/// Takes the headers, and then cell after cell, row by row. All text is valid UTF-8.
class TableBuilder {
 public:
  TableBuilder(std::string name, std::string hash, const ReadOptions& options);

  [[nodiscard]] const std::string& name() const { return table_.name_; }
  [[nodiscard]] const ReadOptions& options() const { return options_; }
  [[nodiscard]] long rows() const { return table_.rows_; }
  [[nodiscard]] const std::vector<std::string>& headers() const { return table_.headers_; }

  /// Keeps `text`, from which cells may then be taken in order, and which they may overwrite. Gives its new place.
  std::string_view adopt(std::string text);
  void set_headers(const std::vector<std::string>& headers);
  void reserve_rows(std::size_t rows);
  /// For tables in which most cells may be absent from the file: throws Error if there would be too many.
  void check_sparse_size(std::size_t rows, std::size_t columns) const;
  /// The same for the text of cells that the file holds once, and the table many times.
  void check_unpacked_size(std::size_t bytes) const;

  void add_cell(std::string_view text);
  /// The same for a cell of the adopted text that holds only ASCII, with no space or apostrophe at either end.
  void add_plain_cell(std::string_view text) {
    char* const target = table_.text_.data() + used_;
    for (std::size_t i = 0; i < text.size(); ++i) target[i] = text[i];
    used_ += text.size();
    table_.bounds_.push_back(static_cast<std::uint32_t>(used_));
  }
  /// `line` is the row's first in the file, or 0 if it has none.
  void end_row(long line = 0);

  /// The file's name goes in front.
  void note(const std::string& text);
  /// An error and a warning that wait until the column is read. The file's name goes in front.
  void doubt(std::size_t column, const std::string& text) { table_.doubts_[column] = name() + ": " + text; }
  void caution(std::size_t column, const std::string& text) { table_.cautions_[column] = name() + ": " + text; }
  /// The same for a column that cannot be used at all, even as text.
  void fault(std::size_t column, const std::string& text) {
    if (table_.faults_[column].empty()) table_.faults_[column] = name() + ": " + text;
  }
  /// For a file of records that each hold many rows: the cell that names one, from 0, in the column `record_header`.
  [[nodiscard]] std::string record_name(std::size_t index) const;
  void mark_records() { table_.has_records_ = true; }
  [[noreturn]] void refuse(long line, const std::string& problem) const;
  [[noreturn]] void refuse_columns() const;

  /// Throws Error if there are no rows.
  [[nodiscard]] TextTable finish() &&;

 private:
  void respell_numbers();

  TextTable table_;
  ReadOptions options_;
  std::string source_;  ///< The adopted text, if the cells do not overwrite it.
  std::size_t used_ = 0;
  long next_line_ = -1;
};

}  // namespace hunch
