// What a generated simulator draws follows the reference evaluator's density, whose mean is the one that is predicted.
#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "tests/reference/case.hpp"
#include "tests/reference/evaluator/density.hpp"
#include "tests/reference/evaluator/interpreter.hpp"

namespace hunch::reference {
namespace {

constexpr int sample_size = 10000;
/// Kolmogorov's statistic passes it once in 10,000 samples.
const double largest_gap = 2.23 / std::sqrt(sample_size);

/// Each row is a sequence of its own, and all of it is drawn.
Rows simulated(const Case& trial) {
  const ModelInfo& info = trial.built.info();
  std::vector<kernel::InputSource> origins;
  for (const InputInfo& input : info.inputs)
    origins.push_back(input.drawn_by_model ? kernel::InputSource::model : kernel::InputSource::data);
  using namespace kernel::mark;
  Rows rows{Columns(origins.size()),
            std::vector<unsigned char>(sample_size, starts_sequence | starts_episode | ends_episode)};
  const std::vector<const double*> none(origins.size());
  const kernel::Series series{sample_size, none.data(), rows.marks.data(), 1};
  const std::size_t width = origins.size() + info.states.size();
  std::vector<double> lines(sample_size * width);
  std::array runs{kernel::Run{.series = &series,
                              .params = trial.params.data(),
                              .origins = origins.data(),
                              .key = 1978,
                              .lines = {lines.data(), sample_size}}};
  Evaluator(trial.built, Purpose::simulate, Lanes::one).evaluate(runs);
  REQUIRE(runs[0].fault.site < 0);
  for (std::size_t cell = 0; cell < lines.size(); ++cell) {
    if (cell % width < origins.size()) rows.columns[cell % width].push_back(lines[cell]);
  }
  return rows;
}

struct Fit {
  Real gap = 0;  ///< The largest between the distribution function and the sample's.
  Real mass = 0, moment = 0;
};

/// Of the draws of one level, by the midpoint rule. The ends of clamps are among the steps.
Fit fit_of(const Value& right, int level, std::vector<double> draws) {
  constexpr int steps_in_one = 200;
  std::ranges::sort(draws);
  Fit fit;
  const auto add = [&](Real x, Real mass) {
    fit.mass += mass;
    fit.moment += x * mass;
  };
  for (int step = -6 * steps_in_one; step <= 14 * steps_in_one; ++step) {
    const Real x = static_cast<Real>(step) / steps_in_one, middle = x - 0.5L / steps_in_one;
    Value inside;
    for (const Density& term : right.densities) {
      if (!term.ends || (term.ends->first < middle && middle < term.ends->second)) inside.densities.push_back(term);
    }
    if (!inside.missing()) add(middle, std::exp(log_density(inside, middle, level, false)) / steps_in_one);
    add(x, std::exp(log_density(right, x, level, true)));
    const auto below = static_cast<Real>(std::ranges::upper_bound(draws, x + 1e-9) - draws.begin());
    fit.gap = std::max(fit.gap, std::abs(below / sample_size - fit.mass));
  }
  return fit;
}

}  // namespace

TEST_CASE("simulated mixtures, pairs, races and real states follow their densities") {
  const Case trial(R"(
    domain K = 0..2
    input by_finite : real
    input by_real : real
    input finite_forecast : real
    input real_forecast : real
    input mixed : real
    input ends : real
    input a : bool
    input a_time : real
    input b : K
    input b_time : real
    input c : bool
    input c_time : real
    input d : K
    input d_time : real
    param w in [0, 1] = 0.3
    let shares : real[K] = [0.2, 0.5, 0.3]
    state kind : K ~ shares
    state side : bool ~ bernoulli(0.2 + 0.3 * kind)
    state trend : real[K] start normal([0, 1, -0.5], 0.3)
    state x : real[bool][K] start normal(0, [0.3, 0.5]) step diffuse([-3, -2], 0.5)
    observe by_finite ~ w * normal(2 * side, 0.3) + (1 - w) * shifted(gamma(2, 3), kind - 2)
    observe by_real ~ normal(sum(x[true] - x[false] / 2) + sum(trend), 0.2)
    response finite_forecast ~ forecast(by_finite)
    response real_forecast ~ forecast(by_real)
    response mixed ~ w * (0.5 * student(9, -1, 0.2) + 0.5 * exgaussian(0, 0.2, 0.5)) + (1 - w) *
      shifted(sum([shares[j] * sum([shares[k] * beta(2, 2 + j, k, k + j + 1) for k in K]) for j in K]), w)
    response ends ~ w * clamp(normal(0, 2), -1, 2) + 0.2 * uniform(0, 1) + (0.8 - w) * clamp(shifted(lognormal(0, 1), -0.5), 0, 2)
    response a, a_time ~ 0.2 * (bernoulli(0.1), 0.5 * uniform(0, 1) + 0.5 * gamma(9, 4))
      + 0.8 * sum([shares[k] * wiener(1 - k, 1.5, 0.3 + 0.2 * k, w * k) for k in K])
    response b, b_time ~ race([wald(-0.5, 1), ballistic(-0.2, 1, 0.5, 1), wald(-2, 0.5)], w)
    response c, c_time ~ w * wiener(0.5, 2, 0.4, 0.1, 1.5)
      + (1 - w) * race([if k then lognormal(0, 0.5) else wald(1, 1) for k in bool], 0.5)
    response d, d_time ~ sum([shares[j] * race([ballistic(1 + (j == k), 0.5, 0.5, 1 + j) for k in K], 0) for j in K]))",
                   {{0}});
  const Rows drawn = simulated(trial);
  const Rows first{drawn.columns, {drawn.marks[0]}};
  const std::vector<double> predicted =
      run_jobs(trial.built, Purpose::predictions, Lanes::one, {{&first, trial.params}})[0].numbers;
  Interpreter observer(trial.model, drawn, trial.params);
  int means = 0;
  const auto check_mean = [&](std::size_t response, Real expected) {
    if (std::isnan(predicted.at(2 * response + 1))) return;
    ++means;
    CHECK_THAT(predicted[2 * response + 1], WithinAbs(static_cast<double>(expected), 1e-3));
  };
  for (std::size_t r = 0; r < trial.model.responses.size(); ++r) {
    const typed::Likelihood& response = trial.model.responses[r];
    INFO(response.name);
    const Value right = observer.evaluate(*response.distribution, {0});
    const std::vector<double>& column = drawn.columns[response.subject->ref];
    if (response.partner < 0) {
      const Fit fit = fit_of(right, 0, column);
      CHECK(fit.gap < largest_gap);
      check_mean(r, fit.moment);
      // The observer's own story of what is forecast draws the states first.
      if (r < 2) CHECK(fit_of(right, 0, drawn.columns[r]).gap < largest_gap);
      continue;
    }
    Real mean_level = 0, mean_time = 0;
    for (int level = 0; level < trial.model.domains[response.subject->type.domains[0]].size(); ++level) {
      std::vector<double> times;
      for (int row = 0; row < sample_size; ++row) {
        if (column[row] == level) times.push_back(drawn.columns[response.subject->ref + 1][row]);
      }
      const Fit fit = fit_of(right, level, times);
      CHECK(fit.gap < largest_gap);
      mean_level += level * fit.mass;
      mean_time += fit.moment;
    }
    check_mean(r, mean_level);
    check_mean(++r, mean_time);
  }
  CHECK(means == 6);
}

}  // namespace hunch::reference
