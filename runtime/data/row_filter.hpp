// --where: which rows of the data are kept.
#pragma once

#include <string>
#include <vector>

#include "runtime/data/dataset.hpp"

namespace hunch {

class RowFilter {
 public:
  /// Needs the data's columns, and not yet its subjects.
  explicit RowFilter(const Dataset& data);

  /// `local` gives the table's own column for each of the data's.
  [[nodiscard]] bool keeps(const TextTable& table, const std::vector<int>& local, long row);
  /// Once all rows are seen: a warning for each value that matched none. Throws Error if none was kept.
  [[nodiscard]] std::vector<std::string> review(long kept) const;

 private:
  struct Condition {
    std::string typed;
    int column = 0;
    bool drops = false;
    bool as_text = false;  ///< For subjects' names, where 007 is not 7.
    std::vector<std::string> values;
    std::vector<bool> matched;
    std::vector<std::string> found;
    std::string last_cell;
    bool last_matched = false;
  };

  static bool matches(Condition& condition, const TextTable& table, std::string_view cell);

  std::vector<Condition> conditions_;
};

}  // namespace hunch
