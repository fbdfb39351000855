// Tables out, as a stream of blocks of rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/model/info.hpp"

namespace hunch {

struct TableLayout;

/// Formatted rows. Fill one cell after another, and end each row. Each thread may fill its own.
class RowBlock {
 public:
  /// Text that a spreadsheet would run as a formula is guarded, in a way that hunch's readers undo.
  void text(std::string_view text);
  /// A cell copied from data: missing if there is none, and a number in typed formats if it is plainly one.
  void cell(std::optional<std::string_view> text);
  /// The shortest text that reads back exactly; NaN is missing.
  void number(double value);
  void integer(long long value);
  /// The level with that index or, where there are no levels, the number itself; NaN is missing.
  void level(const Levels& levels, double value);
  void missing();
  void end_row();

  [[nodiscard]] std::size_t bytes() const { return used_; }
  [[nodiscard]] bool empty() const { return used_ == 0; }
  void clear();

 private:
  friend class TableWriter;
  explicit RowBlock(std::shared_ptr<const TableLayout> layout);
  char* begin_cell(std::size_t most);
  void end_cell(const char* end);
  void verbatim(std::string_view text);

  std::shared_ptr<const TableLayout> layout_;
  std::string buffer_;
  std::size_t used_ = 0;
  std::size_t column_ = 0;
};

/// Writes to standard output as CSV if `path` is empty or "-", or else by its extension: csv, tsv, json, jsonl or mat.
/// A file appears only at `finish`. Writing fails as OutputFile's does.
class TableWriter {
 public:
  /// Throws Error if two headers are the same, and what `check_output_path` throws.
  TableWriter(const std::string& path, std::vector<std::string> headers);
  TableWriter(TableWriter&&) noexcept;
  TableWriter& operator=(TableWriter&&) noexcept;
  ~TableWriter();

  /// An empty block for this table. Safe to call from several threads.
  [[nodiscard]] RowBlock block() const;
  /// Writes whole rows, and leaves the block as it is. One thread at a time.
  void append(const RowBlock& block);
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// For before long work: throws UsageError for an unknown extension, and Error if the file could not be written.
void check_output_path(const std::string& path);

}  // namespace hunch
