// JSON as programs write it: one value or several in a row, with comments, NaN and Infinity.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "runtime/data/table/table_builder.hpp"

namespace hunch {

struct JsonNode {
  enum class Kind : std::uint8_t { value, list, object };
  Kind kind = Kind::value;
  std::string key, text;
  std::vector<JsonNode> children;

  [[nodiscard]] bool is_list_of(Kind wanted) const {
    return kind == Kind::list && !children.empty() &&
           std::ranges::all_of(children, [wanted](const JsonNode& child) { return child.kind == wanted; });
  }
};

/// Calls `take(value, line)` on each of the text's values. The line is 0 if it is the only one. Mends the text
/// in place. Throws Error.
void parse_json_values(std::string& text, const TableBuilder& builder,
                       const std::function<void(JsonNode&, long)>& take);

}  // namespace hunch
