// Real states: the Hierarchical Gaussian Filter (Mathys et al. 2011, 2014).
#include <cmath>

#include "runtime/kernel/interface.hpp"
#include "tests/reference/evaluator/interpreter.hpp"

namespace hunch::reference {

bool Interpreter::has_real_states() const {
  return !model_.states.empty() && model_.states[0].kind == typed::State::Kind::real;
}

Vector Interpreter::level_before(int state, int row) {
  if (first_row(row, kernel::mark::starts_sequence) < row) return levels(row - 1)[state].belief;
  const Value start = evaluate(*model_.states[state].start, {row});
  if (start.missing()) throw Failure("a state whose distribution is missing");
  if (!(start.densities[0].second > 0)) throw Failure("invalid density");
  return {start.densities[0].first, start.densities[0].second * start.densities[0].second};
}

/// The v of diffuse(v), with the parent this far above its previous mean.
Real Interpreter::log_volatility(int state, int row, Real parent_offset) {
  const typed::State& level = model_.states[state];
  if (!level.step) return std::log(0.0L);
  const Vector states(model_.states.size(), level.parent < 0 ? 0 : level_before(level.parent, row)[0] + parent_offset);
  const Value v = evaluate(*level.step, {row, &states});
  if (v.missing()) throw Failure("a state whose distribution is missing");
  return v.number();
}

std::vector<Level> Interpreter::level_forecasts(int row) {
  std::vector<Level> all;
  for (int state = 0; state < std::ssize(model_.states); ++state) {
    Vector forecast = level_before(state, row);
    forecast[1] += std::exp(log_volatility(state, row, 0));
    all.push_back({forecast, forecast});
  }
  return all;
}

/// The right side at the state's forecast mean; a density may be widened by the forecast's variance.
Value Interpreter::level_observation(int observation, int row, bool with_uncertainty) {
  const typed::Likelihood& likelihood = model_.observations[observation];
  const Vector forecast = level_forecasts(row)[likelihood.real_state].forecast,
               states(model_.states.size(), forecast[0]);
  Value value = evaluate(*likelihood.distribution, {row, &states});
  for (Density& density : value.densities) {
    if (with_uncertainty) density.second = std::sqrt(density.second * density.second + forecast[1]);
  }
  return value;
}

/// Of the observations of real states. The real ones of one state are jointly Gaussian: for any x, and here for its
/// forecast mean, p(y) = p(y | x) p(x) / p(x | y).
Real Interpreter::log_level_evidence(int row, const Filter& seen) {
  Real total = 0;
  for (int state = 0; state < std::ssize(model_.states); ++state) {
    const Vector forecast = level_forecasts(row)[state].forecast;
    Real precision = 1 / forecast[1], pull = 0;
    for (int i = 0; i < std::ssize(model_.observations); ++i) {
      if (model_.observations[i].real_state != state || !seen(i) || !observed(i, row)) continue;
      const Real y = evaluate(*model_.observations[i].subject, {row}).number();
      const Value given_mean = level_observation(i, row, false);
      total += log_probability(given_mean, y);
      for (const Density& density : given_mean.densities) {
        precision += std::pow(density.second, -2);
        pull += (y - forecast[0]) * std::pow(density.second, -2);
      }
    }
    total += (pull * pull / precision - std::log(forecast[1] * precision)) / 2;
  }
  return total;
}

const std::vector<Level>& Interpreter::levels(int row) {
  return remembered(levels_, row, [&] {
    std::vector<Level> all = level_forecasts(row);
    // Updates a state after its children, and says whether it received anything.
    const std::function<bool(int)> update = [&](int state) {
      Vector gains, errors;
      const Real mean = all[state].forecast[0];
      for (int i = 0; i < std::ssize(model_.observations); ++i) {
        if (model_.observations[i].real_state != state || !observed(i, row)) continue;
        const Real y = evaluate(*model_.observations[i].subject, {row}).number();
        const Value d = level_observation(i, row, false);
        gains.push_back(d.densities.empty() ? d.cells[0] * d.cells[1] : std::pow(d.densities[0].second, -2));
        errors.push_back(d.densities.empty() ? y - d.cells[1] : (y - mean) * gains.back());
      }
      for (int child = 0; child < std::ssize(all); ++child) {
        if (model_.states[child].parent != state || !update(child)) continue;
        const auto& [forecast, belief] = all[child];
        const Real v = log_volatility(child, row, 0), kappa = log_volatility(child, row, 1) - v,
                   w = std::exp(v) / forecast[1];
        const Real delta = (belief[1] + std::pow(belief[0] - forecast[0], 2)) / forecast[1] - 1;
        gains.push_back(kappa * kappa * w * (w + (2 * w - 1) * delta) / 2);
        errors.push_back(kappa * w * delta / 2);
      }
      if (gains.empty()) return false;
      const Real precision = 1 / all[state].forecast[1] + sum_of(gains);
      if (!(precision > 0)) throw Failure("a precision that is not positive");
      all[state].belief = {mean + sum_of(errors) / precision, 1 / precision};
      return true;
    };
    for (int state = 0; state < std::ssize(all); ++state) {
      if (model_.states[state].parent < 0) update(state);
    }
    return all;
  });
}

}  // namespace hunch::reference
