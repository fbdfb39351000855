// Text as a JSON string, for the table writer, which streams its rows and builds no document.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "runtime/data/table/unicode.hpp"

namespace hunch {

[[nodiscard]] inline std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    if (static_cast<unsigned char>(c) < ' ') {
      quoted += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      quoted += c;
    }
  }
  mend_utf8(quoted);
  return quoted + '"';
}

}  // namespace hunch
