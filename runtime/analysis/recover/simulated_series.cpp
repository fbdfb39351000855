#include "runtime/analysis/recover/simulated_series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/model/error.hpp"

namespace hunch {
namespace {

constexpr double level_tolerance = 1e-9;

/// As a cell is matched: by label, or else by number.
std::optional<double> value_among(const Levels& levels, const std::string& label, std::optional<double> number) {
  if (levels.names.empty()) return number;
  const auto named = std::ranges::find(levels.names, label);
  if (named != levels.names.end()) return static_cast<double>(named - levels.names.begin());
  for (std::size_t level = 0; number && level < levels.numbers.size(); ++level) {
    if (std::abs(levels.numbers[level] - *number) <= level_tolerance) return static_cast<double>(level);
  }
  return std::nullopt;
}

}  // namespace

SimulatedSeries::SimulatedSeries(const Simulator& generator, const Simulator& fitted,
                                 const std::vector<std::string>& replay)
    : generator_(&generator), fitted_(&fitted), binding_(generator.data(), fitted.model().info(), link_inputs(replay)) {
  check_dividers();
}

std::vector<Need> SimulatedSeries::link_inputs(const std::vector<std::string>& replay) {
  const auto& inputs = fitted_->model().info().inputs;
  std::vector<Need> needs(inputs.size(), Need::never);
  std::map<std::size_t, bool> supplied;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i].read || supply(i, replay, needs, supplied)) continue;
    if (std::ranges::count(fitted_->model().info().responses, static_cast<int>(i), &ResponseInfo::input) == 0) continue;
    refuse(fmt::format("its response '{}' is not drawn\n  hint: recover only models of the same responses",
                       inputs[i].name));
  }
  return needs;
}

/// Links the input to what is drawn, or has it computed, or else read from the data. Gives whether it follows from a
/// draw.
bool SimulatedSeries::supply(std::size_t input, const std::vector<std::string>& replay, std::vector<Need>& needs,
                             std::map<std::size_t, bool>& supplied) {
  if (const auto [found, is_new] = supplied.try_emplace(input); !is_new) return found->second;
  const ModelInfo& model = fitted_->model().info();
  const InputInfo& info = model.inputs[input];
  const std::size_t before = links_.size();
  long column = fitted_->offset(input);
  for (const std::string& header : input_headers(generator_->data(), info)) {
    if (const auto link = drawn_under(header)) links_.push_back({&info, link->from, column, link->cell});
    ++column;
  }
  bool drawn = links_.size() - before == info.columns.size();
  if (drawn) return supplied[input] = true;
  const auto is_drawn = [&](int source) {
    return drawn_under(input_headers(generator_->data(), model.inputs[source])[0]).has_value();
  };
  if (is_computed(generator_->data(), model, info) || std::ranges::any_of(info.formula_reads, is_drawn)) {
    for (const int source : info.formula_reads) drawn = supply(source, replay, needs, supplied) || drawn;
    return supplied[input] = drawn;
  }
  check_undrawn(input, replay);
  needs[input] = Need::always;
  return false;
}

std::optional<SimulatedSeries::Link> SimulatedSeries::drawn_under(const std::string& header) const {
  const Dataset& data = generator_->data();
  const auto& inputs = generator_->model().info().inputs;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!generator_->origins().drawn[i]) continue;
    long cell = generator_->offset(i);
    for (const std::string& drawn : input_headers(data, inputs[i])) {
      if (drawn == header || (data.find(drawn) && data.find(drawn) == data.find(header))) {
        return Link{nullptr, &inputs[i], 0, cell};
      }
      ++cell;
    }
  }
  return std::nullopt;
}

void SimulatedSeries::check_undrawn(std::size_t input, const std::vector<std::string>& replay) const {
  const ModelInfo& model = fitted_->model().info();
  const std::string& name = model.inputs[input].name;
  if (!has_input(generator_->data(), model.inputs[input])) {
    refuse(fmt::format("nothing supplies '{}'\n  hint: give --data with a column for it, or declare its '~' in both",
                       name));
  }
  const bool responds = std::ranges::count(model.responses, static_cast<int>(input), &ResponseInfo::input) > 0;
  if (!responds && fitted_->origins().drawn[input] && std::ranges::count(replay, name) == 0) {
    refuse(fmt::format(
        "new choices would meet the data's old '{0}'\n  hint: declare 'input {0} : ... ~ ...' in both; or, if it does "
        "not depend on the choices, add --replay {0}",
        name));
  }
}

void SimulatedSeries::check_dividers() const {
  for (const std::string& name : fitted_->model().info().dividers()) {
    if (!drawn_under(generator_->data().renamed(name).value_or(name))) continue;
    refuse(fmt::format("'{}' is drawn, but divides the rows\n  hint: give --data with a column for it", name));
  }
}

OwnedSeries SimulatedSeries::series(const Member& member, std::span<const double> lines) const {
  const OwnedSeries& design = binding_.owned(member.design);
  std::vector<OwnedSeries::Column> columns = design.columns();
  for (const Link& link : links_) {
    const bool alike = link.from->levels.names == link.to->levels.names;
    std::vector<double> values(design.rows());
    for (long row = 0; row < design.rows(); ++row) {
      const double value = lines[row * generator_->line_width() + link.cell];
      values[row] = alike || std::isnan(value) ? value : translate(link, value);
    }
    columns[link.column] = make_column(std::move(values));
  }
  return design.with_columns(std::move(columns));
}

double SimulatedSeries::translate(const Link& link, double value) const {
  const Levels& levels = link.from->levels;
  std::optional<double> number = value;
  std::string label;
  if (levels.names.empty()) {
    label = fmt::format("{}", value);
  } else {
    const auto level = static_cast<std::size_t>(value);
    label = levels.names[level];
    number = levels.numbers.empty() ? std::nullopt : std::optional(levels.numbers[level]);
  }
  if (const auto found = value_among(link.to->levels, label, number)) return *found;
  refuse(fmt::format("'{}' is drawn as {}, which is no value of its '{}'\n  hint: give the two inputs one type",
                     link.from->name, label, link.to->name));
}

void SimulatedSeries::refuse(const std::string& reason) const {
  throw Error(fmt::format("cannot fit model '{}' to what model '{}' draws: {}", fitted_->model().info().name,
                          generator_->model().info().name, reason));
}

}  // namespace hunch
