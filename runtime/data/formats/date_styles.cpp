#include "runtime/data/formats/date_styles.hpp"

#include <algorithm>
#include <utility>

namespace hunch {
namespace {

/// Whether it has d, m, y or h outside quotes, brackets and escapes.
bool is_date_format(std::string_view code) {
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (std::string_view("dmyhDMYH").find(code[i]) != std::string_view::npos) return true;
    if (code[i] == '"' || code[i] == '[') {
      i = std::min(code.find(code[i] == '"' ? '"' : ']', i + 1), code.size());
    } else if (code[i] == '\\' || code[i] == '_' || code[i] == '*') {
      ++i;
    }
  }
  return false;
}

}  // namespace

DateStyles read_date_styles(const XmlArchive& archive, const std::string& part) {
  std::set<std::string, std::less<>> formats;
  // Those from 27 to 36 and from 50 are the East Asian ones.
  for (const auto& [first, last] : {std::pair(14, 22), std::pair(27, 36), std::pair(45, 47), std::pair(50, 58)}) {
    for (int format = first; format <= last; ++format) formats.insert(std::to_string(format));
  }
  DateStyles styles;
  bool in_cell_styles = false;
  long style = 0;
  archive.visit(part, {.open =
                           [&](std::string_view name, const XmlAttributes& attributes) {
                             if (name == "numFmt" && is_date_format(attributes["formatCode"]))
                               formats.emplace(attributes["numFmtId"]);
                             if (name == "cellXfs") in_cell_styles = true;
                             if (name != "xf" || !in_cell_styles) return;
                             if (formats.contains(attributes["numFmtId"])) styles.insert(std::to_string(style));
                             ++style;
                           },
                       .close = [&](std::string_view name,
                                    const std::string&) { in_cell_styles = in_cell_styles && name != "cellXfs"; }});
  return styles;
}

}  // namespace hunch
