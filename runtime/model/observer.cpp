#include "runtime/model/observer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace hunch {
namespace {

/// The number itself, or the index of its level.
double encoded_cell(const std::string& name, const Cell& cell, const Levels& levels) {
  if (cell.label.empty() && std::isnan(cell.number)) return cell.number;
  const std::string shown = cell.label.empty() ? fmt::format("{}", cell.number) : cell.label;
  if (levels.names.empty()) {
    if (!std::isfinite(cell.number)) throw Error(fmt::format("'{}' takes a finite number, not '{}'", name, shown));
    return cell.number;
  }
  for (std::size_t i = 0; i < levels.names.size(); ++i) {
    // A grid's 0.3 may be computed as 0.30000000000000004.
    const bool same_number = cell.label.empty() && !levels.numbers.empty() &&
                             std::abs(levels.numbers[i] - cell.number) <= 1e-12 * std::abs(levels.numbers[i]);
    if (same_number || levels.names[i] == shown) return static_cast<double>(i);
  }
  throw Error(fmt::format("'{}' takes one of {{{}}}, not '{}'", name, fmt::join(levels.names, ", "), shown));
}

Cell decoded_cell(double value, const Levels& levels) {
  if (levels.names.empty() || std::isnan(value)) return value;
  const auto index = static_cast<std::size_t>(value);
  Cell cell = levels.names.at(index);
  if (!levels.numbers.empty()) cell.number = levels.numbers[index];
  return cell;
}

}  // namespace

Observer::Observer(Model model, const std::map<std::string, double>& params) : model_(std::move(model)) {
  const ModelInfo& info = model_.info();
  for (const ParamInfo& param : info.params) params_.push_back(param.value);
  // A vector's name sorts before its entries', so an entry that is named too has the last word.
  for (const auto& [name, value] : params) {
    bool known = false;
    for (std::size_t i = 0; i < params_.size(); ++i) {
      const ParamInfo& param = info.params[i];
      if (name != param.name && name != param.declared) continue;
      if (!std::isfinite(value) || value < param.lower || value > param.upper) {
        throw Error(fmt::format("'{}' lies in [{}, {}], and {} does not", name, param.lower, param.upper, value));
      }
      params_[i] = value;
      known = true;
    }
    if (!known) throw Error(fmt::format("the model '{}' has no parameter '{}'", info.name, name));
  }
  columns_.resize(encode({}).size());
}

std::vector<double> Observer::encode(const Cells& inputs) const {
  std::vector<double> row;
  std::vector<std::string> names;
  for (const InputInfo& input : model_.info().inputs) {
    for (const std::string& column : input.columns) {
      names.push_back(input.columns.size() == 1 ? input.name : column);
      const auto given = inputs.find(names.back());
      row.push_back(encoded_cell(names.back(), given == inputs.end() ? Cell() : given->second, input.levels));
    }
  }
  for (const auto& given : inputs) {
    if (std::ranges::count(names, given.first) > 0) continue;
    throw Error(fmt::format("there is no input '{}', only {{{}}}", given.first, fmt::join(names, ", ")));
  }
  return row;
}

Cells Observer::read_last_row() const {
  const std::vector<ColumnInfo>& readouts = model_.info().readouts;
  std::vector<const double*> columns(columns_.size());
  std::ranges::transform(columns_, columns.begin(), [](const auto& column) { return column.data(); });
  std::vector<unsigned char> marks = marks_;
  marks.at(marks.size() - 1) |= kernel::mark::ends_episode;
  const kernel::Series series{std::ssize(marks), columns.data(), marks.data(), 1};
  std::vector<double> line(readouts.size() + 1);
  kernel::Run run{.series = &series, .params = params_.data()};
  // Each row overwrites the one before.
  run.lines = {.cells = line.data(), .capacity = 1, .flush = [](void*, long, long) {}};
  Evaluator(model_, Purpose::readouts, Lanes::one).evaluate({&run, 1});
  if (run.fault.site >= 0) throw Error(model_.explain(run, "the observer's latest row"));
  Cells cells;
  for (std::size_t i = 0; i < readouts.size(); ++i) cells[readouts[i].name] = decoded_cell(line[i], readouts[i].levels);
  return cells;
}

Cells Observer::step(const Cells& inputs) {
  const std::vector<double> row = encode(inputs);
  Observer next = *this;
  // Only `estimate` learns across sequences.
  if ((next_marks_ & kernel::mark::starts_sequence) != 0 && !model_.info().has_estimate) {
    next.marks_.clear();
    for (auto& column : next.columns_) column.clear();
  }
  for (std::size_t i = 0; i < row.size(); ++i) next.columns_[i].push_back(row[i]);
  next.marks_.push_back(std::exchange(next.next_marks_, 0));
  if (++next.rows_in_episode_ == model_.info().episodes_of) next.end_episode();
  Cells readouts = next.read_last_row();
  *this = std::move(next);
  return readouts;
}

void Observer::end_episode() {
  if (!marks_.empty()) marks_.back() |= kernel::mark::ends_episode;
  next_marks_ |= kernel::mark::starts_episode;
  rows_in_episode_ = 0;
}

void Observer::reset() {
  end_episode();
  next_marks_ |= kernel::mark::starts_sequence;
}

}  // namespace hunch
