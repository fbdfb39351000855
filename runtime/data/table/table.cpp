#include "runtime/data/table/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/data/formats/gzip.hpp"
#include "runtime/data/formats/readers.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/input_file.hpp"
#include "runtime/data/table/limits.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"

namespace hunch {

std::optional<int> TextTable::find(std::string_view header) const {
  HeaderIndex index;
  for (int column = 0; column < columns(); ++column) index[fold_case(headers_[column])].push_back(column);
  return find_header(headers_, index, header, name_);
}

int TextTable::require(std::string_view header) const {
  if (const auto column = find(header)) return *column;
  refuse_absent_column(headers_, header, name_, {});
}

bool TextTable::is_missing(std::string_view text) const { return spells_missing(text, missing_); }

double TextTable::number(long row, int column) const {
  check_unambiguous(column);
  const std::string_view cell = text(row, column);
  if (is_missing(cell)) return NAN;
  if (const auto value = cell_number(cell)) return *value;
  if (spells_nothing(cell)) return NAN;
  throw Error(
      fmt::format("{}: {} in column {} is not a number", where(row), show_cell(cell), show_cell(headers_[column])));
}

void TextTable::check_unambiguous(int column) const {
  if (!doubts_[column].empty()) throw Error(doubts_[column]);
}

std::string TextTable::where(long row) const {
  if (!has_lines_) return fmt::format("{}, row {}", name_, row + 1);
  const auto run = std::prev(std::upper_bound(lines_.begin(), lines_.end(), row,
                                              [](long wanted, const LineRun& next) { return wanted < next.row; }));
  return fmt::format("{}:{}", name_, run->line + row - run->row);
}

void TextTable::fill_column(const std::string& header, std::string_view cell) {
  const int filled = find(header).value_or(columns());
  const int width = std::max(columns(), filled + 1);
  if (text_.size() + rows_ * cell.size() > data_limit::file_bytes) {
    throw Error(name_ + ": its text is longer than the limit of 4 GB");
  }
  std::string all;
  std::vector<std::uint32_t> bounds{0};
  for (long row = 0; row < rows_; ++row) {
    for (int column = 0; column < width; ++column) {
      all += column == filled ? cell : text(row, column);
      bounds.push_back(static_cast<std::uint32_t>(all.size()));
    }
  }
  text_ = std::move(all);
  bounds_ = std::move(bounds);
  for (auto* const texts : {&headers_, &doubts_, &faults_, &cautions_}) texts->resize(width);
  headers_[filled] = header;
}

TextTable read_table(const std::string& path, const ReadOptions& options) {
  return parse_table(read_file_bytes(path), path == "-" ? "stdin" : path, options);
}

TextTable parse_table(std::string bytes, const std::string& name, const ReadOptions& options) {
  TableBuilder builder(name, hash_of_bytes(bytes), options);
  if (kind_of_file(bytes) == FileKind::gzip) bytes = unpack_gzip(bytes, name);
  FileKind kind = kind_of_file(bytes);
  const bool may_be_text = kind == FileKind::other && !options.encoding.empty() && !is_foreign_file(bytes);
  if (kind == FileKind::text || kind == FileKind::json || may_be_text) {
    decode_text(bytes, options.encoding, name);
    kind = kind_of_file(bytes);
    if (mend_utf8(bytes)) builder.note("it is not UTF-8, so it is read as Windows-1252; --encoding names another");
  }
  switch (kind) {
    case FileKind::text: read_delimited(std::move(bytes), builder); break;
    case FileKind::json: read_json(std::move(bytes), builder); break;
    case FileKind::zip: read_workbook(bytes, builder); break;
    case FileKind::matlab: read_matlab(bytes, builder); break;
    case FileKind::numpy: builder.refuse(0, "it is a NumPy array, which has no names of columns; save it as CSV");
    case FileKind::gzip: builder.refuse(0, "it is compressed twice; unpack it with gunzip");
    case FileKind::other: builder.refuse(0, describe_foreign_file(bytes));
  }
  return std::move(builder).finish();
}

}  // namespace hunch
