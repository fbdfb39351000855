// Finds a text table's separator and header from its first lines.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/data/table/layout.hpp"

namespace hunch {

struct Dialect {
  char separator = '\n';  ///< As Scanner takes it.
  std::vector<SampleRow> rows;
  std::vector<const char*> ends;  ///< For each row: where the text after it begins.
  std::vector<long> next_lines;   ///< For each row: the line after it.
  std::optional<std::size_t> header;
  std::string_view start;  ///< The text from the first row on, and its line, for a file with no header.
  long start_line = 1;
  bool row_names = false;  ///< Whether rows begin with a name that the header leaves out, as R writes them.
};

/// `text` ends in a line feed. `named` is how many columns --header names; if it does, no header is looked for.
[[nodiscard]] Dialect find_dialect(std::string_view text, std::size_t named);

}  // namespace hunch
