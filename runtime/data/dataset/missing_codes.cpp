#include "runtime/data/dataset/missing_codes.hpp"

#include <fmt/format.h>

#include <array>

#include "runtime/data/table/cells.hpp"

namespace hunch {

bool MissingCodes::is_usual(double value) {
  constexpr std::array<double, 14> codes{77, 88, 98, 99, 777, 888, 997, 998, 999, 8888, 9998, 9999, 99999, 999999};
  return value == std::trunc(value) && (value == -9 || std::ranges::binary_search(codes, std::abs(value)));
}

std::optional<std::pair<double, long>> MissingCodes::suspect() const {
  if (others_.size() < 2) return std::nullopt;
  for (const auto& [code, count] : codes_) {
    // A lone value, or one beside a few amounts, has to lie much further out.
    const bool stands_out = count > 1 && others_.size() == varied;
    const double gap = std::max(lowest_ - code, code - highest_);
    if (gap > (stands_out ? 1 : 10) * (highest_ - lowest_) || (stands_out && code < 0 && lowest_ >= 0))
      return std::pair(code, count);
  }
  return std::nullopt;
}

std::optional<std::string> MissingCodes::doubt(const std::string& header, const char* unit) const {
  const auto found = suspect();
  if (!found) return std::nullopt;
  return fmt::format(
      "column {0} has {1} on {2}, far from its other values, and it is read as a number; if it stands for a missing "
      "value, say --missing {1}",
      show_cell(header), found->first, show_count(found->second, unit));
}

}  // namespace hunch
