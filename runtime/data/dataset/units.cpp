#include "runtime/data/dataset/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "runtime/data/table/cells.hpp"

namespace hunch {
namespace {

/// Of the cells that are not missing.
double share_beyond(const Dataset& data, const Binding& binding, std::size_t column, double size) {
  double known = 0, beyond = 0;
  for (long subject = 0; subject < data.subjects(); ++subject) {
    const OwnedSeries::Column& cells = binding.owned(subject).columns()[column];
    if (!cells) return 0;
    for (const double cell : *cells) {
      known += std::isnan(cell) ? 0 : 1;
      beyond += std::abs(cell) > size ? 1 : 0;
    }
  }
  return known > 0 ? beyond / known : 0;
}

}  // namespace

std::vector<std::string> doubt_units(const Dataset& data, const ModelInfo& model, const Binding& binding) {
  // A model in milliseconds has a delay, or a scale, of that size.
  constexpr double many_seconds = 50;
  const bool is_in_seconds =
      std::ranges::all_of(model.params, [](const ParamInfo& param) { return std::abs(param.value) < many_seconds; });
  std::vector<std::string> warnings;
  for (const ResponseInfo& response : model.responses) {
    const InputInfo& input = model.inputs[response.input];
    const std::size_t column = model.first_column(response.input);
    if (response.is_angle && share_beyond(data, binding, column, 4 * std::numbers::pi) > 0.1) {
      warnings.push_back(
          fmt::format("many angles of {} are beyond two turns, and the model takes radians; if they are degrees, "
                      "score an input that is computed from them, as in 'input angle : real = degrees * 0.01745329252'",
                      show_cell(input.name)));
    }
    if (response.partner >= 0 && input.levels.names.empty() && is_in_seconds &&
        share_beyond(data, binding, column, many_seconds) > 0.5) {
      warnings.push_back(fmt::format(
          "most times of {} are above {}, and the model's parameters suit seconds; if they are milliseconds, "
          "score an input that is computed from them, as in 'input seconds : real = ms / 1000'",
          show_cell(input.name), many_seconds));
    }
  }
  return warnings;
}

}  // namespace hunch
