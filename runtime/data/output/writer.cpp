#include "runtime/data/output/writer.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <unordered_set>

#include "runtime/data/output/json_text.hpp"
#include "runtime/data/output/matlab_writer.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/model/error.hpp"

namespace hunch {

struct TableLayout {
  enum class Format : std::uint8_t { csv, tsv, json, jsonl, matlab };
  Format format = Format::csv;
  std::vector<std::string> before;  ///< By column: what stands before its cell.
  std::string after;                ///< What ends a row.

  [[nodiscard]] bool is_json() const { return format == Format::json || format == Format::jsonl; }
  [[nodiscard]] bool is_matlab() const { return format == Format::matlab; }
  [[nodiscard]] bool is_typed() const { return is_json() || is_matlab(); }
};

namespace {

using Format = TableLayout::Format;

constexpr std::size_t longest_number = 32;

Format format_for(const std::string& path) {
  const std::string extension = fold_case(std::filesystem::path(path).extension().string());
  if (extension == ".tsv") return Format::tsv;
  if (extension == ".json") return Format::json;
  if (extension == ".jsonl") return Format::jsonl;
  if (extension == ".mat") return Format::matlab;
  if (extension == ".csv" || !is_ordinary_output(path)) return Format::csv;
  throw UsageError(
      fmt::format("cannot tell what to write to {}: end its name in .csv, .tsv, .json, .jsonl or .mat", path));
}

std::shared_ptr<const TableLayout> layout_for(Format format, const std::vector<std::string>& headers) {
  TableLayout layout{.format = format};
  for (const std::string& header : headers) {
    const bool first = layout.before.empty();
    std::string before = first || layout.is_matlab() ? "" : format == Format::tsv ? "\t" : ",";
    if (layout.is_json()) before += (first ? (format == Format::json ? ",\n{" : "{") : "") + json_string(header) + ":";
    layout.before.push_back(std::move(before));
  }
  if (!layout.is_matlab()) layout.after = format == Format::json ? "}" : format == Format::jsonl ? "}\n" : "\n";
  return std::make_shared<const TableLayout>(std::move(layout));
}

/// Any separator is quoted, whichever the file has, since a spreadsheet may split at another.
bool needs_quotes(std::string_view text) {
  return text.empty() || text[0] == '#' ||
         std::ranges::any_of(text, [](char c) { return c == ',' || c == ';' || c == '"' || (c >= 0 && c < ' '); });
}

std::string in_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

/// 007 is a name, and so is a whole number too long for a double.
std::optional<double> plain_number(std::string_view text) {
  constexpr std::size_t exact_digits = 15;
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  const std::size_t whole = std::min(digits.find_first_not_of("0123456789"), digits.size());
  if (whole == 0 || whole > exact_digits || (whole > 1 && digits[0] == '0')) return std::nullopt;
  const auto number = cell_number(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

}  // namespace

RowBlock::RowBlock(std::shared_ptr<const TableLayout> layout) : layout_(std::move(layout)) {}

inline char* RowBlock::begin_cell(std::size_t most) {
  if (column_ >= layout_->before.size()) throw std::logic_error("a row has more cells than the table has columns");
  const std::string& before = layout_->before[column_++];
  const std::size_t needed = used_ + before.size() + most + layout_->after.size();
  if (needed > buffer_.size()) buffer_.resize(std::max(needed, 2 * buffer_.size()));
  char* at = buffer_.data() + used_;
  for (const char c : before) *at++ = c;
  return at;
}

inline void RowBlock::end_cell(const char* end) { used_ = static_cast<std::size_t>(end - buffer_.data()); }

void RowBlock::verbatim(std::string_view text) {
  end_cell(std::copy(text.begin(), text.end(), begin_cell(text.size())));
}

void RowBlock::text(std::string_view text) {
  if (layout_->is_typed()) return verbatim(layout_->is_json() ? json_string(text) : MatlabWriter::text_cell(text));
  if (!text.empty() && text[0] <= '@' && (text[0] < '0' || text[0] > '9') && needs_formula_guard(text)) {
    const std::string guarded = "'" + std::string(text);
    return verbatim(needs_quotes(guarded) ? in_quotes(guarded) : guarded);
  }
  if (needs_quotes(text)) return verbatim(in_quotes(text));
  verbatim(text);
}

void RowBlock::cell(std::optional<std::string_view> text) {
  if (!text) return missing();
  if (const auto value = layout_->is_typed() ? plain_number(*text) : std::nullopt) return number(*value);
  this->text(*text);
}

void RowBlock::number(double value) {
  if (layout_->is_matlab()) return verbatim(MatlabWriter::number_cell(value));
  if (std::isnan(value)) return missing();
  if (std::isinf(value) && layout_->is_json()) return text(value > 0 ? "inf" : "-inf");
  end_cell(fmt::format_to(begin_cell(longest_number), FMT_COMPILE("{}"), value + 0.0));
}

void RowBlock::integer(long long value) {
  if (layout_->is_matlab()) return number(static_cast<double>(value));
  end_cell(fmt::format_to(begin_cell(longest_number), FMT_COMPILE("{}"), value));
}

void RowBlock::level(const Levels& levels, double value) {
  if (levels.names.empty() || std::isnan(value)) return number(value);
  const auto index = static_cast<std::size_t>(value);
  if (layout_->is_typed() && !levels.labelled && !levels.numbers.empty()) return number(levels.numbers.at(index));
  text(levels.names.at(index));
}

void RowBlock::missing() {
  if (layout_->is_matlab()) return verbatim(MatlabWriter::number_cell(NAN));
  verbatim(layout_->is_json() ? "null" : "NA");
}

void RowBlock::end_row() {
  if (column_ != layout_->before.size()) throw std::logic_error("a row has fewer cells than the table has columns");
  for (const char c : layout_->after) buffer_[used_++] = c;
  column_ = 0;
}

void RowBlock::clear() { used_ = column_ = 0; }

struct TableWriter::State {
  State(const std::string& path, std::shared_ptr<const TableLayout> shape) : layout(std::move(shape)), file(path) {}

  std::shared_ptr<const TableLayout> layout;
  OutputFile file;
  std::optional<MatlabWriter> matlab;
  std::string opening;  ///< Held back until there are rows, so that a failed run prints no bare header.
  bool has_rows = false;
};

TableWriter::TableWriter(const std::string& path, std::vector<std::string> headers) {
  if (headers.empty()) throw Error("the output would have no columns");
  std::unordered_set<std::string_view> seen;
  for (const std::string& header : headers) {
    if (seen.insert(header).second) continue;
    throw Error(
        fmt::format("the output would have two columns called {}\n"
                    "  hint: rename it in the model, or do not keep the data's column of that name",
                    show_cell(header)));
  }
  state_ = std::make_unique<State>(path, layout_for(format_for(path), headers));
  if (state_->layout->format == Format::json) state_->opening = "[";
  if (state_->layout->is_matlab()) {
    state_->matlab.emplace(std::move(headers));
    return;
  }
  if (state_->layout->is_json()) return;
  RowBlock first = block();
  for (const std::string& header : headers) first.text(header);
  first.end_row();
  state_->opening = first.buffer_.substr(0, first.used_);
}

TableWriter::TableWriter(TableWriter&&) noexcept = default;
TableWriter& TableWriter::operator=(TableWriter&&) noexcept = default;
TableWriter::~TableWriter() = default;

RowBlock TableWriter::block() const { return RowBlock(state_->layout); }

void TableWriter::append(const RowBlock& block) {
  if (block.empty()) return;
  std::string_view bytes(block.buffer_.data(), block.used_);
  if (state_->matlab) return state_->matlab->append(bytes);
  if (!state_->has_rows) {
    state_->file.write(state_->opening);
    if (state_->layout->format == Format::json) bytes.remove_prefix(1);
    state_->has_rows = true;
  }
  state_->file.write(bytes);
}

void TableWriter::finish() {
  if (!state_->has_rows) state_->file.write(state_->opening);
  if (state_->layout->format == Format::json) state_->file.write("\n]\n");
  if (state_->matlab) state_->matlab->write(state_->file);
  state_->file.commit();
}

void check_output_path(const std::string& path) {
  if (format_for(path) == Format::matlab) MatlabWriter::check_library();
  std::error_code absent;
  if (std::filesystem::is_directory(path, absent)) throw Error(fmt::format("cannot write {}: it is a folder", path));
  if (is_ordinary_output(path)) OutputFile{path};
}

}  // namespace hunch
