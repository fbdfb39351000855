// Numbers such as 999, which programs and people write for a missing value.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace hunch {

/// Watches a column's numbers for a usual code that lies far from all the others.
class MissingCodes {
 public:
  void add(double value) {
    if (std::abs(value) >= 9 && is_usual(value)) {
      ++codes_[value];
      return;
    }
    lowest_ = std::min(lowest_, value);
    highest_ = std::max(highest_, value);
    if (others_.size() < varied && std::ranges::find(others_, value) == others_.end()) others_.push_back(value);
  }

  /// The code, and how many cells have it.
  [[nodiscard]] std::optional<std::pair<double, long>> suspect() const;
  /// The warning about it. `unit` is what a cell belongs to.
  [[nodiscard]] std::optional<std::string> doubt(const std::string& header, const char* unit) const;

 private:
  static constexpr std::size_t varied = 10;
  [[nodiscard]] static bool is_usual(double value);

  std::map<double, long> codes_;
  std::vector<double> others_;  ///< The first few distinct ones.
  double lowest_ = HUGE_VAL, highest_ = -HUGE_VAL;
};

}  // namespace hunch
