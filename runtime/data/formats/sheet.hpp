// The cells of a workbook's sheet that have anything in them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/data/table/layout.hpp"

namespace hunch {

/// A few bytes of a workbook can ask for a distant cell, or for a long shared string again. So cells are kept as
/// references, and what they would unpack to is checked against the limits before it takes any room.
class SheetCells {
 public:
  enum Mark : std::uint8_t { date = 1, formula = 2 };

  /// Both must outlive the sheet.
  SheetCells(const std::vector<std::string>& shared, const TableBuilder& builder)
      : shared_(&shared), builder_(&builder) {}

  /// Lines come in order, and columns count from 0. An empty text is no cell.
  void add(long line, std::size_t column, std::string text);
  void add_shared(long line, std::size_t column, std::size_t index);
  /// Cells merged down a column, as a subject's name may be, stand for the same value on each row.
  void merge_down(std::size_t column, long first_line, long last_line);

  /// Says that the cell just added is a number that the sheet shows as a date, or the saved value of a formula.
  void mark(Mark mark) { rows_.back().cells.back().marks |= mark; }

  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  [[nodiscard]] long line(std::size_t row) const { return rows_[row].line; }
  /// How many columns the row spans. Here and below, the empty columns to the left of the table do not count.
  [[nodiscard]] std::size_t extent(std::size_t row) const;
  /// The row's first cells.
  [[nodiscard]] SampleRow unpacked(std::size_t row, std::size_t columns) const;
  /// The columns in which the row has cells with that mark.
  [[nodiscard]] std::vector<std::size_t> marked(std::size_t row, Mark mark) const;
  /// Whether several rows have numbers, as those of a cover sheet would not.
  [[nodiscard]] bool has_data() const;

 private:
  struct Cell {
    std::uint16_t column;
    std::uint8_t marks;
    std::uint32_t text;  ///< Texts are numbered through the shared ones, and then the sheet's own.
  };
  struct Row {
    long line;
    std::vector<Cell> cells;
  };

  [[nodiscard]] const std::string& text_of(Cell cell) const;
  void put(Row& row, Cell cell);

  const std::vector<std::string>* shared_;
  const TableBuilder* builder_;
  std::vector<std::string> own_;
  std::vector<Row> rows_;
  std::size_t margin_ = SIZE_MAX, bytes_ = 0, merged_ = 0;
};

}  // namespace hunch
