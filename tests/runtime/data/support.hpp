// Short ways to make tables and to look at them.
#pragma once

#include <string>
#include <vector>

#include "runtime/data/dataset/dataset.hpp"
#include "runtime/model/error.hpp"
#include "tests/support/catch.hpp"

namespace hunch::test {

/// "a|b / 1|2 / 3|4"
inline std::string shown(const TextTable& table) {
  std::string text;
  for (long row = -1; row < table.rows(); ++row) {
    for (int column = 0; column < table.columns(); ++column) {
      text += column > 0 ? "|" : row >= 0 ? " / " : "";
      text += row < 0 ? table.headers()[column] : table.text(row, column);
    }
  }
  return text;
}

inline std::string read_as(const std::string& bytes, const ReadOptions& options = {}) {
  return shown(parse_table(bytes, "t.csv", options));
}

inline Dataset dataset_of(const std::string& bytes, const DataOptions& options = {}) {
  return {{parse_table(bytes, "t.csv", {.missing = options.missing})}, options};
}

/// "a: 1 2; b: 3"
inline std::string cells_by_subject(const Dataset& data, const std::string& header = "x") {
  std::string text;
  for (long subject = 0; subject < data.subjects(); ++subject) {
    text += (subject > 0 ? "; " : "") + data.subject_name(subject) + ":";
    data.for_each_cell(subject, data.require(header),
                       [&](long, std::string_view cell) { text.append(" ").append(cell); });
  }
  return text;
}

inline std::string data_file(const std::string& name) { return HUNCH_SOURCE_DIR "/tests/runtime/data/files/" + name; }

}  // namespace hunch::test
