#include "runtime/analysis/common/text_table.hpp"

#include <algorithm>

namespace hunch {

std::string align_cells(const std::vector<std::vector<std::string>>& lines, std::size_t names) {
  const auto letters = [](const std::string& text) -> long {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
  };
  std::vector<long> widths(lines.front().size());
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], letters(line[i]));
  }
  std::string text;
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string padding(widths[i] - letters(line[i]), ' ');
      text += (i == 0 ? "" : "  ") + (i < names ? line[i] + padding : padding + line[i]);
    }
    text += '\n';
  }
  return text;
}

}  // namespace hunch
