// Decimal commas and grouped thousands, which only a whole column can tell apart.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/data/table/table.hpp"

namespace hunch {

struct NumberStyle {
  bool respell = false;  ///< False for a column of text, or of plain numbers.
  char decimal = 0;      ///< What settles 1,234 and 1.234: a comma, a point, or 0 if nothing does.
  std::string doubt;     ///< The whole message, if a cell stays ambiguous.
};

/// One for each column.
[[nodiscard]] std::vector<NumberStyle> find_number_styles(const TextTable& table);
/// Whether it is like 1.050, which may be a thousand and fifty.
[[nodiscard]] bool may_group_by_point(std::string_view text);
/// Gives a cell that is a number a decimal point and no grouping, in place. Returns its length, which never grows.
[[nodiscard]] std::size_t respell_number(std::span<char> cell, const NumberStyle& style);

}  // namespace hunch
