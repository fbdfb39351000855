#include "runtime/data/formats/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/data/table/limits.hpp"

namespace hunch {

void SheetCells::add(long line, std::size_t column, std::string text) {
  if (text.empty()) return;
  own_.push_back(std::move(text));
  add_shared(line, column, shared_->size() + own_.size() - 1);
}

void SheetCells::add_shared(long line, std::size_t column, std::size_t index) {
  const Cell cell{static_cast<std::uint16_t>(column), 0, static_cast<std::uint32_t>(index)};
  if (text_of(cell).empty()) return;
  if (rows_.empty() || rows_.back().line != line) rows_.push_back({line, {}});
  margin_ = std::min(margin_, column);
  put(rows_.back(), cell);
}

void SheetCells::merge_down(std::size_t column, long first_line, long last_line) {
  auto row = std::ranges::lower_bound(rows_, first_line, {}, &Row::line);
  if (row == rows_.end() || row->line != first_line) return;
  const auto top = std::ranges::find(row->cells, column, &Cell::column);
  if (top == row->cells.end()) return;
  for (const Cell cell = *top; ++row != rows_.end() && row->line <= last_line;) {
    if (++merged_ > data_limit::merged_cells) {
      builder_->refuse(0, fmt::format("it has more than the limit of {} merged cells\n  hint: unmerge and fill them",
                                      data_limit::merged_cells));
    }
    put(*row, cell);
  }
}

std::size_t SheetCells::extent(std::size_t row) const {
  return std::ranges::max(rows_[row].cells, {}, &Cell::column).column - margin_ + 1;
}

SampleRow SheetCells::unpacked(std::size_t row, std::size_t columns) const {
  SampleRow whole{std::vector<std::string>(columns), line(row)};
  for (const Cell cell : rows_[row].cells) {
    if (cell.column - margin_ < columns) whole.cells[cell.column - margin_] = text_of(cell);
  }
  return whole;
}

std::vector<std::size_t> SheetCells::marked(std::size_t row, Mark mark) const {
  std::vector<std::size_t> columns;
  for (const Cell cell : rows_[row].cells) {
    if ((cell.marks & mark) != 0) columns.push_back(cell.column - margin_);
  }
  return columns;
}

bool SheetCells::has_data() const {
  constexpr int several = 3;
  int found = 0;
  for (const Row& row : rows_) {
    const auto is_number = [this](Cell cell) { return looks_numeric(text_of(cell)); };
    if (std::ranges::any_of(row.cells, is_number) && ++found == several) return true;
  }
  return false;
}

const std::string& SheetCells::text_of(Cell cell) const {
  return cell.text < shared_->size() ? (*shared_)[cell.text] : own_[cell.text - shared_->size()];
}

void SheetCells::put(Row& row, Cell cell) {
  builder_->check_unpacked_size(bytes_ += text_of(cell).size());
  row.cells.push_back(cell);
}

}  // namespace hunch
