#include "tests/reference/draws.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/kernel/random.hpp"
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

Real number_under(const Density& density, kernel::Stream stream) {
  const Real a = density.first, b = density.second;
  if (density.family == "normal") return a + b * stream.normal();
  if (density.family == "lognormal") return std::exp(a + b * stream.normal());
  if (density.family == "beta") return stream.beta(static_cast<double>(a), static_cast<double>(b));
  if (density.family == "gamma") return stream.gamma(static_cast<double>(a)) / b;
  if (density.family == "uniform") return a + (b - a) * stream.uniform();
  throw std::logic_error("the reference evaluator cannot draw from " + std::string(density.family));
}

/// Of a mixture, each number that one of its parts would give.
Vector possible_draws(const Value& distribution, kernel::Stream stream) {
  if (!distribution.cells.empty()) return {static_cast<Real>(level_under(distribution.cells, stream.uniform()))};
  Vector draws;
  for (const Density& density : distribution.densities) {
    if (density.weight > 0) draws.push_back(number_under(density, stream));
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
        check_states(observer, row);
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
    const std::size_t rows = drawn_.marks.size(), width = columns.size() + model_.states.size();
    const kernel::Series series{static_cast<long>(rows), columns.data(), drawn_.marks.data(), 1};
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
    const auto matches = [&](Real x) { return std::abs(drawn - x) <= 1e-9 * (1 + std::abs(x)); };
    if (possible.empty() ? std::isnan(drawn) : std::ranges::any_of(possible, matches)) return;
    faults_ += fmt::format("{} on row {} is drawn as {}, not {}\n", name, row + 1, drawn,
                           possible.empty() ? NAN : possible[0]);
  }

  void check_states(Interpreter& observer, int row) {
    for (int s = 0; s < std::ssize(model_.states) && std::ranges::count(origins_, InputSource::model) > 0; ++s) {
      const typed::State& state = model_.states[s];
      const int site = 3 * static_cast<int>(origins_.size()) + 2 * s;
      const bool starts =
          state.kind == typed::State::Kind::fresh || (drawn_.marks[row] & kernel::mark::starts_episode) != 0;
      const auto draw = [&](const typed::Expr& clause, int at) {
        const Value distribution = observer.evaluate(clause, in_truth(row));
        if (distribution.missing()) throw Failure("a state whose distribution is missing");
        return possible_draws(distribution, stream_at(row, at)).at(0);
      };
      Real level = starts ? draw(*state.start, site) : states_[row - 1][s];
      if (state.step && state.kind == typed::State::Kind::real) {
        level +=
            std::exp(observer.evaluate(*state.step, in_truth(row)).number() / 2) * stream_at(row, site + 1).normal();
      } else if (state.step && !starts) {
        level = draw(*state.step, site + 1);
      }
      expect(state.name, row, states_[row][s], {level});
    }
  }

  void check_input(Interpreter& observer, int input, int row) {
    const typed::Input& declared = model_.inputs[input];
    const typed::Likelihood* const response = response_to(input);
    Value distribution;
    int site = 3 * input;
    if (response != nullptr && observer.holds(response->when, row)) {
      distribution = observer.evaluate(*response->distribution, {row});
      site += 2;
    } else if (origins_[input] == InputSource::task) {
      distribution = observer.evaluate(*declared.distribution, {row});
    } else if (origins_[input] == InputSource::model) {
      const auto story = std::ranges::find(model_.observations, declared.name, &typed::Likelihood::name);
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
