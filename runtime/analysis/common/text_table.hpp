// Tables for people to read.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace hunch {

/// Sets the first `names` columns to the left, and the others to the right.
[[nodiscard]] std::string align_cells(const std::vector<std::vector<std::string>>& lines, std::size_t names = 1);

}  // namespace hunch
