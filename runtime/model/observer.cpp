#include "runtime/model/observer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/model/simplex.hpp"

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

/// Copies of an observer share the rows that they have in common.
struct Observer::Row {
  std::vector<double> cells;
  unsigned char starts = 0;  ///< Its marks, but for the end of an episode, which only the next row can tell.
  long count = 1;            ///< Of the rows up to it.
  mutable std::shared_ptr<const Row> before;

  Row(std::vector<double> its_cells, unsigned char marks, std::shared_ptr<const Row> last)
      : cells(std::move(its_cells)), starts(marks), count(last ? last->count + 1 : 1), before(std::move(last)) {}
  Row(const Row&) = delete;
  Row& operator=(const Row&) = delete;
  /// Without recursion, which a long sequence would take past the stack.
  ~Row() {
    while (before.use_count() == 1) before = std::exchange(before->before, nullptr);
  }
};

Observer::Observer(Model model, const std::map<std::string, double>& params) : model_(std::move(model)) {
  const ModelInfo& info = model_.info();
  if (!info.separate_by.empty()) {
    throw Error(
        fmt::format("the model '{}' has 'separate by', so it cannot be stepped; take that out, and keep an "
                    "observer for each value",
                    info.name));
  }
  for (const ParamInfo& param : info.params) params_.push_back(param.value);
  std::vector<std::optional<double>> given(params_.size());
  // A vector's name sorts before its entries', so an entry that is named too has the last word.
  for (const auto& [name, value] : params) {
    bool known = false;
    for (std::size_t i = 0; i < params_.size(); ++i) {
      const ParamInfo& param = info.params[i];
      if (name != param.name && name != param.declared) continue;
      if (!std::isfinite(value) || value < param.lower || value > param.upper) {
        throw Error(fmt::format("'{}' lies in [{}, {}], and {} does not", name, param.lower, param.upper, value));
      }
      given[i] = params_[i] = value;
      known = true;
    }
    if (!known) throw Error(fmt::format("the model '{}' has no parameter '{}'", info.name, name));
  }
  if (const std::string problem = simplex_problem(info, given); !problem.empty()) throw Error(problem);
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

void Observer::choose_computed(const Cells& inputs) {
  const ModelInfo& info = model_.info();
  if (!last_) computed_.clear();
  for (std::size_t i = 0; i < info.inputs.size(); ++i) {
    const InputInfo& input = info.inputs[i];
    const auto is_named = [&](const std::string& name) { return inputs.contains(name); };
    const bool named = input.columns.size() == 1 ? is_named(input.name) : std::ranges::any_of(input.columns, is_named);
    if (!last_) computed_.resize(computed_.size() + input.columns.size(), input.has_formula && !named);
    if (!named || !computed_[info.first_column(i)]) continue;
    throw Error(fmt::format(
        "'{}' is computed, since the first row did not name it; name it there, even if it is missing", input.name));
  }
}

std::optional<std::vector<double>> Observer::advance(Progress& progress, const Row& last, bool ends_episode) const {
  const long rows = last.count - progress.rows;
  std::vector<double> cells(rows * last.cells.size());
  std::vector<unsigned char> marks(rows);
  bool ends = ends_episode;
  for (const Row* row = &last; row != nullptr && row->count > progress.rows; row = row->before.get()) {
    const long at = row->count - progress.rows - 1;
    for (std::size_t column = 0; column < row->cells.size(); ++column) cells[column * rows + at] = row->cells[column];
    marks[at] = row->starts | (std::exchange(ends, row->starts != 0) ? kernel::mark::ends_episode : 0);
  }
  std::vector<const double*> columns(last.cells.size());
  for (std::size_t column = 0; column < columns.size(); ++column) {
    columns[column] = computed_[column] ? nullptr : &cells[column * rows];
  }
  const kernel::Series series{rows, columns.data(), marks.data(), 1};

  progress.carried.resize(model_.entry(Purpose::readouts, progress.lanes).carried_bytes);
  kernel::Checkpoint checkpoint{progress.carried.data(), progress.sequence_rows, progress.episode_rows};
  std::vector<double> line(model_.info().readouts.size() + 1);
  kernel::Run run{.series = &series, .params = params_.data()};
  // Each row overwrites the one before.
  run.lines = {.cells = line.data(), .capacity = 1, .flush = [](void*, long, long) {}};
  if (!model_.info().has_estimate) run.checkpoint = &checkpoint;
  Evaluator(model_, Purpose::readouts, progress.lanes).evaluate({&run, 1});
  if (run.fault.site >= 0) {
    const bool may_be_underflow = run.checkpoint != nullptr && model_.info().sites.at(run.fault.site).underflow;
    if (may_be_underflow && progress.lanes != Lanes::wide) return std::nullopt;
    throw Error(model_.explain(run, "the observer's latest row"));
  }
  for (const unsigned char mark : marks) {
    ++progress.sequence_rows;
    progress.episode_rows = (mark & kernel::mark::starts_episode) != 0 ? 1 : progress.episode_rows + 1;
  }
  progress.rows = last.count;
  return line;
}

Cells Observer::step(const Cells& inputs) {
  const ModelInfo& info = model_.info();
  choose_computed(inputs);
  // Only `estimate` learns across sequences.
  const bool afresh = (next_marks_ & kernel::mark::starts_sequence) != 0 && !info.has_estimate;
  auto row = std::make_shared<const Row>(encode(inputs), next_marks_, afresh ? nullptr : last_);

  // Whether a row ends its episode is known only now that the next has come. So the last row is run for good, and this
  // one on a copy, as if the data ended with it.
  Progress progress = afresh ? Progress{} : progress_;
  const bool needs_whole_episodes =
      model_.entry(Purpose::readouts, Lanes::one).episodes == kernel::Episodes::learned_from;
  const bool settles = row->before && !info.has_estimate && (row->starts != 0 || !needs_whole_episodes);
  const auto attempt = [&]() -> std::optional<std::vector<double>> {
    if (settles && !advance(progress, *row->before, row->starts != 0)) return std::nullopt;
    Progress provisional = progress;
    return advance(provisional, *row, true);
  };
  std::optional<std::vector<double>> line = attempt();
  if (!line) {
    progress = {.lanes = Lanes::wide};
    line = attempt();
  }

  Cells readouts;
  for (std::size_t i = 0; i < info.readouts.size(); ++i)
    readouts[info.readouts[i].name] = decoded_cell(line->at(i), info.readouts[i].levels);
  last_ = std::move(row);
  progress_ = std::move(progress);
  next_marks_ = 0;
  if (++rows_in_episode_ == info.episodes_of) end_episode();
  return readouts;
}

void Observer::end_episode() {
  next_marks_ |= kernel::mark::starts_episode;
  rows_in_episode_ = 0;
}

void Observer::reset() {
  end_episode();
  next_marks_ |= kernel::mark::starts_sequence;
}

}  // namespace hunch
