#include "runtime/data/number_style.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/data/cells.hpp"

namespace hunch {
namespace {

/// The text as a plain number, if it is one with that decimal mark and, perhaps, digits grouped in threes.
std::optional<std::string> read_with_mark(std::string_view text, char decimal) {
  const std::size_t sign = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  const std::size_t whole_end = std::min(text.find_first_of(decimal == ',' ? ",eE" : ".eE"), text.size());
  std::string plain(text.substr(0, sign));
  char grouping = 0;
  for (std::size_t i = sign; i < whole_end; ++i) {
    if (text[i] >= '0' && text[i] <= '9') {
      if (grouping != 0 && (whole_end - i) % 4 == 0) return std::nullopt;
      plain += text[i];
      continue;
    }
    const bool is_mark = text[i] == ',' || text[i] == '.' || text[i] == ' ';
    const bool fits = grouping != 0 ? text[i] == grouping : i > sign && i <= sign + 3 && text[sign] != '0';
    if (!is_mark || !fits || (whole_end - i) % 4 != 0) return std::nullopt;
    grouping = text[i];
  }
  if (whole_end + 1 == text.size() && text.back() == ',') return std::nullopt;
  plain += text.substr(whole_end);
  if (whole_end < text.size() && text[whole_end] == ',') plain[plain.size() - (text.size() - whole_end)] = '.';
  if (!cell_number(plain)) return std::nullopt;
  return plain;
}

/// What the cells of a column show.
struct MarkEvidence {
  long numbers = 0, words = 0;
  bool comma = false, point = false;  ///< Whether a cell can only be read with that decimal mark.
  bool has_comma = false;
  long ambiguous_row = -1;

  void add(std::string_view text, long row) {
    const auto with_comma = read_with_mark(text, ',');
    const auto with_point = read_with_mark(text, '.');
    if (!with_comma && !with_point) {
      words += spells_missing(text) || spells_nothing(text) ? 0 : 1;
      return;
    }
    ++numbers;
    has_comma = has_comma || text.find(',') != std::string_view::npos;
    comma = comma || !with_point;
    point = point || !with_comma;
    if (with_comma && with_point && with_comma != with_point && ambiguous_row < 0) ambiguous_row = row;
  }
  [[nodiscard]] bool is_numeric() const { return numbers >= words; }
};

MarkEvidence weigh_marks(const TextTable& table, int column) {
  MarkEvidence evidence;
  for (long row = 0; row < table.rows(); ++row) evidence.add(table.text(row, column), row);
  return evidence;
}

bool any_comma_between_digits(const TextTable& table) {
  const std::string_view last = table.text(table.rows() - 1, table.columns() - 1);
  const std::string_view all(table.text(0, 0).data(), last.data() + last.size());
  for (std::size_t at = all.find(','); at != std::string_view::npos; at = all.find(',', at + 1)) {
    if (at + 1 < all.size() && all[at + 1] >= '0' && all[at + 1] <= '9') return true;
  }
  return false;
}

}  // namespace

std::vector<NumberStyle> find_number_styles(const TextTable& table) {
  std::vector<NumberStyle> styles(table.columns());
  if (!any_comma_between_digits(table)) return styles;
  std::vector<MarkEvidence> columns;
  bool comma_in_file = false;
  bool point_in_file = false;
  for (int column = 0; column < table.columns(); ++column) {
    const MarkEvidence& evidence = columns.emplace_back(weigh_marks(table, column));
    comma_in_file = comma_in_file || (evidence.is_numeric() && evidence.comma);
    point_in_file = point_in_file || (evidence.is_numeric() && evidence.point);
  }
  for (int column = 0; column < table.columns(); ++column) {
    const MarkEvidence& evidence = columns[column];
    const bool only_commas = comma_in_file && !point_in_file;
    NumberStyle& style = styles[column];
    style.respell = evidence.is_numeric() && (evidence.has_comma || only_commas);
    if (evidence.comma != evidence.point) style.decimal = evidence.comma ? ',' : '.';
    if (style.decimal == 0 && evidence.has_comma && only_commas) style.decimal = ',';
    if (style.respell && style.decimal == 0 && evidence.ambiguous_row >= 0) {
      const std::string_view text = table.text(evidence.ambiguous_row, column);
      style.doubt = fmt::format(
          "{}: {} in column {} could be {} or {}: the mark may be a decimal one, or may group thousands\n"
          "  hint: save the file with decimal points, and without grouping",
          table.where(evidence.ambiguous_row), show_cell(text), show_cell(table.headers()[column]),
          read_with_mark(text, ',').value_or(""), read_with_mark(text, '.').value_or(""));
    }
  }
  return styles;
}

std::optional<std::string> respell_number(std::string_view text, const NumberStyle& style) {
  if (!style.respell) return std::nullopt;
  const auto with_comma = read_with_mark(text, ',');
  const auto with_point = read_with_mark(text, '.');
  if (!with_comma || !with_point || with_comma == with_point) return with_comma ? with_comma : with_point;
  if (style.decimal == 0) return std::nullopt;
  return style.decimal == ',' ? with_comma : with_point;
}

}  // namespace hunch
