#include "runtime/model/simplex.hpp"

#include <fmt/format.h>

#include <cmath>

#include "runtime/model/words.hpp"

namespace hunch {

std::vector<SimplexRow> simplex_rows(const ModelInfo& model) {
  std::vector<SimplexRow> rows;
  for (int i = 0; i < std::ssize(model.params); ++i) {
    const ParamInfo& param = model.params[i];
    if (param.simplex == i) rows.emplace_back();
    if (param.simplex >= 0 && !stays_zero(param)) rows.back().push_back(i);
  }
  return rows;
}

std::string simplex_problem(const ModelInfo& model, std::span<const std::optional<double>> given) {
  for (const SimplexRow& row : simplex_rows(model)) {
    std::vector<std::string> present, absent;
    double sum = 0;
    for (const int entry : row) {
      (given[entry] ? present : absent).push_back(model.params[entry].name);
      sum += given[entry].value_or(0);
    }
    if (present.empty()) continue;
    if (!absent.empty()) {
      return fmt::format("a row of '{}' in model '{}' sums to 1, so it is given whole; with {}, give {}",
                         model.params[row[0]].declared, model.name, spoken_list(present), spoken_list(absent));
    }
    if (std::abs(sum - 1) <= 1e-6) continue;
    return fmt::format("in model '{}', the sum of {} is {:.9g}, and must be 1 within 1e-6", model.name,
                       spoken_list(present), sum);
  }
  return {};
}

}  // namespace hunch
