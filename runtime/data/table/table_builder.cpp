#include "runtime/data/table/table_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/input_file.hpp"
#include "runtime/data/table/limits.hpp"
#include "runtime/data/table/number_style.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

/// Takes off outer spaces, and the apostrophe that keeps a spreadsheet from running a formula. `room` may hold it.
std::string_view tidy_cell(std::string_view text, std::string& room) {
  const auto is_blank = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  if (!has_only_plain_letters(text)) {
    room = tidy_text(text);
    text = room;
  }
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  if (text.starts_with('\'') && needs_formula_guard(text)) text.remove_prefix(1);
  return text;
}

}  // namespace

TableBuilder::TableBuilder(std::string name, std::string hash, const ReadOptions& options) : options_(options) {
  table_.name_ = std::move(name);
  table_.hash_ = std::move(hash);
  for (const std::string& token : options.missing) table_.missing_.push_back(tidy_text(token));
}

std::string_view TableBuilder::adopt(std::string text) {
  if (text.size() > data_limit::file_bytes) refuse(0, "its text is longer than the limit of 4 GB");
  if (has_only_plain_letters(text)) return table_.text_ = std::move(text);
  // Composing can lengthen a cell, which would then overwrite the next.
  table_.text_.resize(text.size());
  return source_ = std::move(text);
}

void TableBuilder::set_headers(const std::vector<std::string>& headers) {
  if (headers.size() > data_limit::columns) refuse_columns();
  std::string room;
  for (const std::string& header : headers) {
    const std::string_view tidy = tidy_cell(header, room);
    table_.headers_.push_back(tidy.empty() ? fmt::format("column_{}", table_.headers_.size() + 1) : std::string(tidy));
  }
  table_.doubts_.resize(table_.headers_.size());
  table_.faults_.resize(table_.headers_.size());
  table_.cautions_.resize(table_.headers_.size());
}

void TableBuilder::reserve_rows(std::size_t rows) {
  table_.bounds_.reserve(std::min(rows * table_.headers_.size(), table_.text_.size()) + 1);
}

void TableBuilder::check_sparse_size(std::size_t rows, std::size_t columns) const {
  if (columns > data_limit::columns) refuse_columns();
  if (rows * columns > data_limit::sparse_cells) {
    refuse(0, fmt::format("it has more than the limit of {} cells for its format\n  hint: save it as CSV",
                          data_limit::sparse_cells));
  }
}

void TableBuilder::check_unpacked_size(std::size_t bytes) const {
  if (bytes <= data_limit::unpacked_bytes) return;
  refuse(0, "unpacked, its cells are larger than the limit of 500 MB\n  hint: leave out long texts, or save it as CSV");
}

void TableBuilder::add_cell(std::string_view text) {
  std::string room;
  const std::size_t written = text.size();
  text = tidy_cell(text, room);
  const std::size_t needed =
      std::max(used_ + text.size(), table_.text_.size() + text.size() - std::min(written, text.size()));
  if (needed > table_.text_.size()) {
    if (needed > data_limit::file_bytes) refuse(0, "its text is longer than the limit of 4 GB");
    table_.text_.resize(needed);
  }
  if (!text.empty()) std::memmove(table_.text_.data() + used_, text.data(), text.size());
  used_ += text.size();
  table_.bounds_.push_back(static_cast<std::uint32_t>(used_));
}

void TableBuilder::end_row(long line) {
  if (line == 0) {
    table_.has_lines_ = false;
  } else if (line != next_line_) {
    table_.lines_.push_back({table_.rows_, line});
  }
  next_line_ = line + 1;
  ++table_.rows_;
}

std::string TableBuilder::record_name(std::size_t index) const {
  return fmt::format("{}_{}", file_stem(name()), index + 1);
}

void TableBuilder::note(const std::string& text) { table_.notes_.push_back(name() + ": " + text); }

void TableBuilder::refuse(long line, const std::string& problem) const {
  throw Error(line > 0 ? fmt::format("{}:{}: {}", name(), line, problem) : fmt::format("{}: {}", name(), problem));
}

void TableBuilder::refuse_columns() const {
  refuse(0, fmt::format("it has more than the limit of {} columns\n"
                        "  hint: give each time step a row, and pass many signals with --signal-file",
                        data_limit::columns));
}

TextTable TableBuilder::finish() && {
  if (table_.headers_.empty()) refuse(0, "it is empty");
  if (table_.rows_ == 0) refuse(0, "it has a header but no rows\n  found: " + show_list(table_.headers_));
  table_.text_.resize(used_);
  if (table_.text_.find(',') != std::string::npos) respell_numbers();
  return std::move(table_);
}

void TableBuilder::respell_numbers() {
  const std::vector<NumberStyle> styles = find_number_styles(table_);
  if (std::all_of(styles.begin(), styles.end(), [](const NumberStyle& style) { return !style.respell; })) return;
  for (std::size_t column = 0; column < styles.size(); ++column) {
    if (!styles[column].doubt.empty()) table_.doubts_[column] = styles[column].doubt;
  }
  std::size_t start = 0;
  used_ = 0;
  for (auto bound = table_.bounds_.begin() + 1; bound != table_.bounds_.end();) {
    for (const NumberStyle& style : styles) {
      const std::span cell(table_.text_.data() + start, *bound - start);
      const std::size_t length = style.respell ? respell_number(cell, style) : cell.size();
      if (used_ != start) std::memmove(table_.text_.data() + used_, cell.data(), length);
      used_ += length;
      start = std::exchange(*bound++, static_cast<std::uint32_t>(used_));
    }
  }
  table_.text_.resize(used_);
}

}  // namespace hunch
