// --where: which rows of the data are kept.
#pragma once

#include <string>
#include <vector>

#include "runtime/data/dataset/dataset.hpp"
#include "runtime/data/dataset/missing_codes.hpp"

namespace hunch {

class RowFilter {
 public:
  /// Needs the data's columns, and not yet its subjects.
  explicit RowFilter(const Dataset& data);

  /// `local` gives the table's own column for each of the data's. A condition on one that it lacks is passed.
  [[nodiscard]] bool keeps(const TextTable& table, const std::vector<int>& local, long row);
  [[nodiscard]] std::vector<int> columns() const;
  /// Once all rows are seen: a warning for each value that matched none. Throws Error if none was kept, or if a
  /// subject was named in the wrong case.
  [[nodiscard]] std::vector<std::string> review(long kept) const;

 private:
  struct Condition {
    std::string typed;
    int column = 0;
    bool drops = false;
    bool as_text = false;  ///< For subjects' names, where 007 is not 7.
    std::string order;     ///< One of <, <=, > and >=, or empty for a list of values.
    double bound = 0;
    std::string header;
    MissingCodes codes;  ///< Of the numbers that passed or failed the bound.
    std::vector<std::string> values;
    std::vector<bool> matched;
    std::vector<std::string> other_case;  ///< By value: a subject whose name differs from it only in case.
    std::vector<std::string> found;
    std::string last_cell;
    bool last_matched = false;
  };

  static Condition parse(const Dataset& data, const std::string& typed);
  static bool is_in_order(const Condition& condition, double number);
  static bool matches(Condition& condition, const TextTable& table, std::string_view cell);

  std::vector<Condition> conditions_;
};

}  // namespace hunch
