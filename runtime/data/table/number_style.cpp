#include "runtime/data/table/number_style.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/data/table/cells.hpp"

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

/// Which decimal marks a cell can be read with.
struct Readings {
  bool comma = false, point = false;
  bool differ = false;
  bool has_comma = false;
  std::size_t lone_mark = std::string_view::npos;  ///< Its place, if the cell is just digits around one mark.
};

/// Nearly every cell is digits with at most one mark, or starts as no number does, and these are told at a glance.
Readings readings_of(std::string_view text) {
  const auto past_digits = [text](std::size_t at) {
    while (at < text.size() && text[at] >= '0' && text[at] <= '9') ++at;
    return at;
  };
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  const std::size_t mark = past_digits(sign);
  if (mark == text.size()) return {.comma = mark > sign, .point = mark > sign};
  const bool is_comma = text[mark] == ',';
  const bool is_mark = is_comma || text[mark] == '.';
  if (is_mark && mark + 1 < text.size() && past_digits(mark + 1) == text.size()) {
    const bool may_group = text.size() - mark == 4 && mark > sign && mark <= sign + 3 && text[sign] != '0';
    return {is_comma || may_group, !is_comma || may_group, may_group, is_comma, mark};
  }
  if (mark == 0 && !is_mark && text[0] != '+') return {};
  const auto with_comma = read_with_mark(text, ',');
  const auto with_point = read_with_mark(text, '.');
  return {with_comma.has_value(), with_point.has_value(), with_comma && with_point && with_comma != with_point,
          text.find(',') != std::string_view::npos};
}

/// What the cells of a column show.
struct MarkEvidence {
  long numbers = 0, words = 0;
  bool comma = false, point = false;  ///< Whether a cell can only be read with that decimal mark.
  bool has_comma = false;
  long ambiguous_row = -1;

  void add(std::string_view text, long row) {
    const Readings readings = readings_of(text);
    if (!readings.comma && !readings.point) {
      words += spells_missing(text) || spells_nothing(text) ? 0 : 1;
      return;
    }
    ++numbers;
    has_comma = has_comma || readings.has_comma;
    comma = comma || !readings.point;
    point = point || !readings.comma;
    if (readings.differ && ambiguous_row < 0) ambiguous_row = row;
  }
  [[nodiscard]] bool is_numeric() const { return numbers >= words; }
};

/// Commas in lists and sentences are no reason to weigh every cell.
bool may_have_comma_number(const TextTable& table) {
  for (long row = 0; row < table.rows(); ++row) {
    for (int column = 0; column < table.columns(); ++column) {
      const std::string_view text = table.text(row, column);
      if (text.size() < 2 || text[0] > '9' || text.back() > '9') continue;
      if (std::ranges::find(text, ',') != text.end()) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<NumberStyle> find_number_styles(const TextTable& table) {
  std::vector<NumberStyle> styles(table.columns());
  if (!may_have_comma_number(table)) return styles;
  std::vector<MarkEvidence> columns(table.columns());
  for (long row = 0; row < table.rows(); ++row) {
    for (int column = 0; column < table.columns(); ++column) columns[column].add(table.text(row, column), row);
  }
  bool comma_in_file = false;
  bool point_in_file = false;
  for (const MarkEvidence& evidence : columns) {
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

bool may_group_by_point(std::string_view text) {
  const Readings readings = readings_of(text);
  return readings.differ && !readings.has_comma;
}

std::size_t respell_number(std::span<char> cell, const NumberStyle& style) {
  const std::string_view text(cell.data(), cell.size());
  const Readings readings = readings_of(text);
  if (!readings.comma && !readings.point) return text.size();
  const char decimal = readings.differ ? style.decimal : readings.comma ? ',' : '.';
  if (readings.lone_mark != std::string_view::npos && text[readings.lone_mark] == decimal) {
    cell[readings.lone_mark] = '.';
    return text.size();
  }
  if (decimal == 0 || std::ranges::none_of(text, [](char c) { return c == ',' || c == '.' || c == ' '; })) {
    return text.size();
  }
  return read_with_mark(text, decimal).value_or("").copy(cell.data(), cell.size());
}

}  // namespace hunch
