#include "runtime/analysis/simulate/simulate.hpp"

#include <fmt/format.h>

#include <algorithm>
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
