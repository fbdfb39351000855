#include "tests/reference/draws.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "runtime/kernel/random.hpp"
#include "tests/reference/evaluator/density.hpp"
#include "tests/reference/evaluator/interpreter.hpp"

namespace hunch::reference {
namespace {

using kernel::InputSource;
using typed::Op;

constexpr kernel::Bits simulation_key = 2011;

/// A seed gives the same data in every version, so the numbering of the places that draw is fixed: three for each
/// input (its task, the model's story, its response), and then two for each state (its start and its step).
kernel::Stream stream_at(int row, int site, kernel::Bits entry = 0) {
  return {simulation_key, entry << 40U | static_cast<kernel::Bits>(row), static_cast<unsigned>(site)};
}

int level_under(const Vector& weights, Real uniform) {
  int level = 0;
  for (Real left = uniform * sum_of(weights); (left -= weights[level]) >= 0;) ++level;
  return level;
}

/// Nothing for a family that is drawn by rejection or by a search: samples_test.cpp holds those against their
/// densities.
std::optional<Real> number_under(const Density& density, kernel::Stream stream) {
  if (density.arguments.size() != 2) return std::nullopt;
  const Real a = density.arguments[0], b = density.arguments[1];
  if (density.family == "normal") return a + b * stream.normal();
  if (density.family == "lognormal") return std::exp(a + b * stream.normal());
  if (density.family == "beta") return stream.beta(static_cast<double>(a), static_cast<double>(b));
  if (density.family == "gamma") return stream.gamma(static_cast<double>(a)) / b;
  if (density.family == "uniform") return a + (b - a) * stream.uniform();
  return std::nullopt;
}

/// Of a mixture, each number that one of its terms would give. NaN stands for any number.
Vector possible_draws(const Value& distribution, kernel::Stream stream) {
  if (!distribution.cells.empty()) return {static_cast<Real>(level_under(distribution.cells, stream.uniform()))};
  Vector draws;
  for (const Density& term : distribution.densities) {
    const Real x = number_under(term, stream).value_or(NAN) + term.shift;
    if (term.weight > 0) draws.push_back(term.ends ? std::clamp(x, term.ends->first, term.ends->second) : x);
  }
  return draws;
}

class Replay {
 public:
  Replay(const typed::Model& model, const Model& built, const Job& job) : model_(model), built_(built), job_(job) {
    for (const InputInfo& input : built.info().inputs) {
      origins_.push_back(input.has_task         ? InputSource::task
                         : input.drawn_by_model ? InputSource::model
                                                : InputSource::data);
      first_columns_.push_back(first_columns_.back() + static_cast<int>(input.columns.size()));
    }
  }

  std::string check(Lanes lanes, bool may_fail) {
    const kernel::Fault fault = simulate(lanes);
    if (fault.site >= 0 && !may_fail) return "it failed: " + built_.explain({.fault = fault}, "");
    Interpreter observer(model_, drawn_, job_.params);
    const int rows = fault.site < 0 ? static_cast<int>(drawn_.marks.size()) : static_cast<int>(fault.row);
    try {
      for (int row = 0; row < rows && faults_.empty(); ++row) {
        for (int state = 0; state < std::ssize(model_.states); ++state) check_state(observer, state, row);
        for (int input = 0; input < std::ssize(origins_); ++input) check_input(observer, input, row);
      }
    } catch (const Failure& failure) {
      return std::string("it should have failed on ") + failure.what();
    }
    return faults_;
  }

 private:
  [[nodiscard]] const typed::Likelihood* response_to(int input) const {
    const auto found = std::ranges::find(model_.responses, input, [](const auto& r) { return r.subject->ref; });
    return found != model_.responses.end() ? &*found : nullptr;
  }

  kernel::Fault simulate(Lanes lanes) {
    std::vector<const double*> columns;
    for (int input = 0; input < std::ssize(origins_); ++input) {
      const bool drawn = origins_[input] != InputSource::data || response_to(input) != nullptr;
      for (int column = first_columns_[input]; column < first_columns_[input + 1]; ++column) {
        columns.push_back(drawn ? nullptr : job_.rows->columns[column].data());
      }
    }
    drawn_ = *job_.rows;
    const std::size_t rows = drawn_.marks.size(), width = columns.size() + built_.info().states.size();
    const kernel::Series series{static_cast<long>(rows), columns.data(), drawn_.marks.data(), 1};
    for (std::vector<double>& column : drawn_.columns) column.resize(rows);
    std::vector<double> lines(rows * width);
    std::array runs{kernel::Run{.series = &series,
                                .params = job_.params.data(),
                                .origins = origins_.data(),
                                .key = simulation_key,
                                .lines = {lines.data(), series.rows}}};
    Evaluator(built_, Purpose::simulate, lanes).evaluate(runs);
    for (std::size_t row = 0; row < rows; ++row) {
      const double* const line = lines.data() + row * width;
      for (std::size_t column = 0; column < columns.size(); ++column) drawn_.columns[column][row] = line[column];
      states_.emplace_back(line + columns.size(), line + width);
    }
    return runs[0].fault;
  }

  [[nodiscard]] Place in_truth(int row) const { return {row, &states_[row], row > 0 ? &states_[row - 1] : nullptr}; }

  void expect(const std::string& name, int row, Real drawn, const Vector& possible) {
    const auto matches = [&](Real x) {
      return std::isnan(x) ? std::isfinite(drawn) : std::abs(drawn - x) <= 1e-9 * (1 + std::abs(x));
    };
    if (possible.empty() ? std::isnan(drawn) : std::ranges::any_of(possible, matches)) return;
    faults_ += fmt::format("{} on row {} is drawn as {}, not one of {{{}}}\n", name, row + 1, drawn,
                           fmt::join(possible, ", "));
  }

  void check_state(Interpreter& observer, int index, int row) {
    if (std::ranges::count(origins_, InputSource::model) == 0) return;
    const typed::State& state = model_.states[index];
    const int cell = observer.first_cell(index);
    const bool starts = state.kind == typed::State::Kind::fresh || starts_episode(row);
    if (state.kind == typed::State::Kind::real) return check_real_state(observer, index, row);
    const typed::ExprPtr& clause = starts ? state.start : state.step;
    expect(state.name, row, states_[row][cell],
           clause ? possible_draws(required(observer, *clause, in_truth(row)), stream_at(row, site_of(index, !starts)))
                  : Vector{states_[row - 1][cell]});
  }

  void check_real_state(Interpreter& observer, int index, int row) {
    const typed::State& state = model_.states[index];
    const Vector before = starts_episode(row) ? first_values(observer, row) : states_[row - 1];
    const auto of = [&](const typed::ExprPtr& clause, int entry) {
      return required(observer, *clause, {row, &states_[row], &before}).cells[entry];
    };
    for (int entry = 0, cell = observer.first_cell(index); cell < observer.first_cell(index + 1); ++entry, ++cell) {
      Real x = before[cell] + (state.drift ? of(state.drift, entry) : 0);
      if (state.step) x += std::exp(of(state.step, entry) / 2) * stream_at(row, site_of(index, true), entry).normal();
      expect(state.name, row, states_[row][cell], {x});
    }
  }

  /// Of the real states, before a sequence's first row.
  Vector first_values(Interpreter& observer, int row) const {
    Vector values(states_[row].size());
    for (int index = 0; index < std::ssize(model_.states); ++index) {
      if (model_.states[index].kind != typed::State::Kind::real) continue;
      const std::vector<typed::ExprPtr>& args = model_.states[index].start->args;
      const Vector means = required(observer, *args[0], {row}).cells, sds = required(observer, *args[1], {row}).cells;
      for (std::size_t i = 0; i < means.size(); ++i)
        values[observer.first_cell(index) + i] = means[i] + sds[i] * stream_at(row, site_of(index, false), i).normal();
    }
    return values;
  }

  static Value required(Interpreter& observer, const typed::Expr& clause, const Place& place) {
    Value value = observer.evaluate(clause, place);
    if (value.missing()) throw Failure("a state whose distribution is missing");
    return value;
  }

  [[nodiscard]] bool starts_episode(int row) const { return (drawn_.marks[row] & kernel::mark::starts_episode) != 0; }

  [[nodiscard]] int site_of(int state, bool step) const {
    return 3 * static_cast<int>(origins_.size()) + 2 * state + (step ? 1 : 0);
  }

  void check_pair(Interpreter& observer, const typed::Likelihood& choice, int row) {
    const int input = choice.subject->ref;
    const Value right = observer.evaluate(*choice.distribution, {row});
    const Real time = drawn_.columns[first_columns_[model_.responses[choice.partner].subject->ref]][row];
    expect(choice.name + "'s time", row, time, possible_draws(right, stream_at(row, 3 * input + 2)));
    const double level = drawn_.columns[first_columns_[input]][row];
    if (std::isnan(level) || log_density(right, time, static_cast<int>(level), is_at_end(right, time)) == never)
      faults_ += fmt::format("{} on row {} is drawn where it cannot be\n", choice.name, row + 1);
  }

  void check_entries(int input, const Value& chances, int row) {
    for (std::size_t i = 0; i < chances.cells.size(); ++i) {
      const bool is_one = stream_at(row, 3 * input + 1, i).uniform() < chances.cells[i];
      expect(model_.inputs[input].name, row, drawn_.columns[first_columns_[input] + i][row], {is_one ? 1.0L : 0});
    }
  }

  void check_input(Interpreter& observer, int input, int row) {
    const typed::Input& declared = model_.inputs[input];
    const typed::Likelihood* const response = response_to(input);
    Value distribution;
    int site = 3 * input;
    // A computed response is empty where its formula is.
    if (response != nullptr && observer.holds(response->when, row) &&
        !(declared.formula && observer.evaluate(*declared.formula, {row}).missing())) {
      if (response->partner >= 0) {
        if (declared.type.kind == typed::Type::Kind::level) check_pair(observer, *response, row);
        return;
      }
      distribution = observer.evaluate(*response->distribution, {row});
      site += 2;
    } else if (origins_[input] == InputSource::task) {
      distribution = observer.evaluate(*declared.distribution, {row});
    } else if (origins_[input] == InputSource::model) {
      const auto story = std::ranges::find(model_.observations, declared.name, &typed::Likelihood::name);
      if (story != model_.observations.end() && !declared.type.domains.empty() &&
          declared.type.kind == typed::Type::Kind::real)
        return check_entries(input, observer.evaluate(*story->distribution->args[0], in_truth(row)), row);
      if (story != model_.observations.end()) distribution = observer.evaluate(*story->distribution, in_truth(row));
      // An observation that depends on earlier ones begins anywhere.
      if (distribution.missing()) return;
      site += 1;
    } else {
      return;
    }
    for (int column = first_columns_[input]; column < first_columns_[input + 1]; ++column) {
      expect(declared.name, row, drawn_.columns[column][row],
             possible_draws(distribution, stream_at(row, site, column - first_columns_[input])));
    }
  }

  const typed::Model& model_;
  const Model& built_;
  const Job& job_;
  std::vector<InputSource> origins_;
  std::vector<int> first_columns_{0};
  Rows drawn_;
  std::vector<Vector> states_;
  std::string faults_;
};

}  // namespace

std::string wrong_draws(const typed::Model& model, const Model& built, Lanes lanes, const Job& job) {
  const auto fails = [&](Purpose purpose) { return !evaluate(model, *job.rows, job.params, purpose).failure.empty(); };
  return Replay(model, built, job).check(lanes, fails(Purpose::loglik));
}

}  // namespace hunch::reference
