#include "runtime/analysis/simulate/simulate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "runtime/kernel/random.hpp"

namespace hunch {
namespace {

std::vector<bool> inputs_in(const Dataset& data, const ModelInfo& model) {
  std::vector<bool> present;
  present.reserve(model.inputs.size());
  for (const InputInfo& input : model.inputs)
    present.push_back(has_input(data, input) && !is_computed(data, model, input));
  return present;
}

std::vector<Need> needs_of(const InputSources& origins) {
  std::vector<Need> needs;
  needs.reserve(origins.from_data.size());
  for (const bool read : origins.from_data) needs.push_back(read ? Need::always : Need::never);
  return needs;
}

/// A choice that occurs, and never has a time, beside one that has: a withheld response.
std::optional<std::size_t> level_without_times(const Dataset& data, const Binding& binding, std::size_t choice,
                                               std::size_t time) {
  std::map<double, bool> has_time;
  for (long subject = 0; subject < data.subjects(); ++subject) {
    const std::vector<OwnedSeries::Column>& columns = binding.owned(subject).columns();
    if (!columns[choice] || !columns[time]) return std::nullopt;
    for (long row = 0; row < data.rows(subject); ++row) {
      if (const double level = (*columns[choice])[row]; !std::isnan(level))
        has_time[level] |= !std::isnan((*columns[time])[row]);
    }
  }
  const auto is_timed = [](const auto& level) { return level.second; };
  const auto untimed = std::ranges::find_if_not(has_time, is_timed);
  if (untimed == has_time.end() || std::ranges::none_of(has_time, is_timed)) return std::nullopt;
  return static_cast<std::size_t>(untimed->first);
}

}  // namespace

Simulator::Simulator(Model model, const Dataset& data, const std::vector<std::string>& replay, std::uint64_t seed)
    : model_(std::move(model)),
      data_(&data),
      origins_(choose_input_sources(model_.info(), inputs_in(data, model_.info()), replay)),
      binding_(data, model_.info(), needs_of(origins_)),
      seed_(seed) {
  model_.prefetch(Purpose::simulate, Lanes::one);
  for (const InputInfo& input : model_.info().inputs) offsets_.push_back(offsets_.back() + std::ssize(input.columns));
}

std::vector<std::string> Simulator::warnings() const {
  std::vector<std::string> all = origins_.warnings;
  all.insert(all.end(), binding_.warnings().begin(), binding_.warnings().end());
  const ModelInfo& model = model_.info();
  if (data_->tables().empty() && !model.episodes_by.empty()) {
    all.push_back(fmt::format("without --data, '{}' never changes, so each subject of model '{}' has one episode",
                              model.episodes_by, model.name));
  }
  for (const ResponseInfo& response : model.responses) {
    if (response.partner < 0 || !model.inputs[response.input].levels.names.empty()) continue;
    const int choice = model.responses[response.partner].input;
    if (const auto level =
            level_without_times(*data_, binding_, model.first_column(choice), model.first_column(response.input))) {
      all.push_back(fmt::format(
          "'{0}' is empty wherever '{1}' is {2}, and those rows stay empty whatever choice is drawn, so the simulated "
          "times are "
          "not like the data's; trust only the simulated choices, or give a design without '{0}'",
          model.inputs[response.input].name, model.inputs[choice].name, model.inputs[choice].levels.names[*level]));
    }
  }
  return all;
}

std::optional<std::string> Simulator::draw(Evaluator& evaluator, const Member& member, std::span<const double> params,
                                           const TakeLines& take) const {
  constexpr long most_cells = 1L << 22;
  kernel::Run run{.series = &binding_.series(member.design),
                  .params = params.data(),
                  .origins = origins_.sources.data(),
                  .key = kernel::stream_key(seed_, member.name)};
  const long width = std::max(1L, line_width());
  const long capacity = std::max(1L, std::min(run.series->rows, most_cells / width));
  std::vector<double> buffer(capacity * width);
  stream_lines(evaluator, run, buffer, capacity, take);
  if (run.fault.site < 0) return std::nullopt;

  std::string place = fmt::format("simulated subject '{}'", member.name);
  if (run.fault.row >= 0) place += fmt::format(", row {}", run.fault.row + 1);
  if (run.fault.row >= 0 && !data_->tables().empty()) {
    place += fmt::format(" ({})", data_->where(member.design, run.fault.row));
  }
  return model_.explain(run, place);
}

}  // namespace hunch
