// Real states: their forecasts, and what they make of the observations. Each entry of a state is one cell.
#include <algorithm>
#include <cmath>

#include "compiler/model/mentions.hpp"
#include "runtime/kernel/interface.hpp"
#include "tests/reference/evaluator/interpreter.hpp"

namespace hunch::reference {
namespace {

using Form = typed::Link::Form;

/// Of `errors` under a Gaussian of mean 0. Each in turn is scored, and the rest are conditioned on it.
Real log_joint_normal(Vector errors, std::vector<Vector> covariance) {
  Real total = 0;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    total -= (errors[i] * errors[i] / covariance[i][i] + std::log(2 * pi * covariance[i][i])) / 2;
    for (std::size_t j = i + 1; j < errors.size(); ++j) {
      const Real share = covariance[j][i] / covariance[i][i];
      errors[j] -= share * errors[i];
      for (std::size_t k = i + 1; k < errors.size(); ++k) covariance[j][k] -= share * covariance[i][k];
    }
  }
  return total;
}

Real covariance_of(const Affine& a, const Affine& b, const Vector& variances) {
  Real total = 0;
  for (const auto& [cell, slope] : a.slopes)
    total += b.slopes.contains(cell) ? slope * b.slopes.at(cell) * variances[cell] : 0;
  return total;
}

}  // namespace

Vector Interpreter::gaussians_of(int state, const Gaussians& all) const {
  Vector pairs;
  for (int cell = first_cell_[state]; cell < first_cell_[state + 1]; ++cell)
    pairs.insert(pairs.end(), {all.means[cell], all.variances[cell]});
  return pairs;
}

Vector Interpreter::required(const typed::Expr& clause, const Place& place) {
  const Value value = evaluate(clause, place);
  if (value.missing()) throw Failure("a state whose distribution is missing");
  return value.cells;
}

const Gaussians& Interpreter::real_before(int row) {
  if (first_row(row, kernel::mark::starts_sequence) < row) return real_beliefs(row - 1);
  return remembered(real_starts_, row, [&] {
    Gaussians start{Vector(first_cell_.back()), Vector(first_cell_.back())};
    for (const int state : real_states_) {
      const Vector means = required(*model_.states[state].start->args[0], {row});
      const Vector sds = required(*model_.states[state].start->args[1], {row});
      for (std::size_t i = 0; i < means.size(); ++i) {
        if (!(sds[i] > 0) || !std::isfinite(means[i] + sds[i])) throw Failure("invalid density");
        start.means[first_cell_[state] + i] = means[i];
        start.variances[first_cell_[state] + i] = sds[i] * sds[i];
      }
    }
    return start;
  });
}

const Gaussians& Interpreter::real_forecasts(int row) {
  return remembered(real_forecasts_, row, [&] {
    const Gaussians& before = real_before(row);
    Gaussians forecast = before;
    const Place place{row, &forecast.means, &before.means};
    // Each sweep settles one more storey of the hierarchy, from the top.
    for (std::size_t sweep = 0; sweep < real_states_.size(); ++sweep) {
      for (const int state : real_states_) {
        const typed::State& declared = model_.states[state];
        if (!declared.step) continue;
        const Vector v = required(*declared.step, place);
        const Vector drift = declared.drift ? required(*declared.drift, place) : Vector(v.size());
        for (std::size_t i = 0, cell = first_cell_[state]; i < v.size(); ++i, ++cell) {
          forecast.means[cell] = before.means[cell] + drift[i];
          forecast.variances[cell] = before.variances[cell] + std::exp(v[i]);
        }
      }
    }
    forecast.require_finite();
    return forecast;
  });
}

Place Interpreter::at_forecasts(int row) { return {row, &real_forecasts(row).means, &real_before(row).means}; }

/// A cell is reached if a NaN in it spoils the entry.
std::vector<Affine> Interpreter::affine(const typed::Expr& expr, int row) {
  const auto with = [&](int cell, Real x) {
    Vector states(first_cell_.back());
    states[cell] = x;
    return evaluate(expr, {row, &states, &states}).cells;
  };
  const Vector values = evaluate(expr, at_forecasts(row)).cells, offsets = with(0, 0);
  std::vector<Affine> forms;
  for (std::size_t i = 0; i < values.size(); ++i) forms.push_back({values[i], offsets[i]});
  for (int cell = 0; cell < first_cell_.back(); ++cell) {
    const Vector spoilt = with(cell, std::nanl("")), raised = with(cell, 1);
    for (std::size_t i = 0; i < forms.size(); ++i) {
      if (std::isnan(spoilt[i])) forms[i].slopes[cell] = raised[i] - offsets[i];
    }
  }
  return forms;
}

Value Interpreter::real_forecast_of(int observation, int row) {
  const typed::Likelihood& seen = model_.observations[observation];
  Value right = evaluate(*seen.distribution, at_forecasts(row));
  for (Density& normal : right.densities) {
    const Affine a = affine(*seen.link.affine, row)[0];
    Real& sd = normal.arguments[1];
    if (sd > 0) sd = std::sqrt(sd * sd + covariance_of(a, a, real_forecasts(row).variances));
  }
  return right;
}

Real Interpreter::log_real_evidence(int row, const Filter& seen) {
  Real total = 0;
  std::vector<Affine> means;
  Vector errors, noises;
  for (int i = 0; i < std::ssize(model_.observations); ++i) {
    const typed::Likelihood& declared = model_.observations[i];
    if (declared.link.form == Form::none || !seen(i) || !observed(i, row)) continue;
    const Vector y = evaluate(*declared.subject, {row}).cells;
    const Value right = evaluate(*declared.distribution, at_forecasts(row));
    if (declared.link.form == Form::normal) {
      log_probability(right, y[0]);
      means.push_back(affine(*declared.link.affine, row)[0]);
      errors.push_back(y[0] - means.back().value);
      noises.push_back(std::pow(right.densities[0].arguments[1], 2));
    } else if (declared.link.form == Form::softmax) {
      total += log_probability(right, y[0]);
    } else {
      const Vector a = evaluate(*declared.link.affine, at_forecasts(row)).cells;
      for (std::size_t k = 0; k < y.size(); ++k) {
        if (y[k] != 0 && y[k] != 1) throw Failure("an entry that is neither 0 nor 1");
        total += log_of_sigmoid(y[k] == 1 ? a[k] : -a[k]);
      }
    }
  }
  std::vector<Vector> covariance(means.size());
  for (std::size_t i = 0; i < means.size(); ++i) {
    for (const Affine& other : means)
      covariance[i].push_back(covariance_of(means[i], other, real_forecasts(row).variances));
    covariance[i][i] += noises[i];
  }
  return total + log_joint_normal(errors, covariance);
}

/// Whether an observation that was not skipped mentions it, directly or through finite states of this row.
bool Interpreter::is_seen_below(int state, int row) {
  const auto mentions_it = [&](const typed::ExprPtr& clause) {
    return check::states_mentioned(model_, clause).contains({state, false});
  };
  for (int i = 0; i < std::ssize(model_.observations); ++i) {
    if (mentions_it(model_.observations[i].distribution) && observed(i, row)) return true;
  }
  for (int other = 0; other < std::ssize(model_.states); ++other) {
    if (mentions_it(clause_on(other, row)) && is_seen_below(other, row)) return true;
  }
  return false;
}

const Gaussians& Interpreter::real_beliefs(int row) {
  return remembered(real_beliefs_, row, [&] {
    Hierarchy hierarchy{model_.update.rule, real_before(row), real_forecasts(row)};
    for (const int state : real_states_) {
      const typed::State& declared = model_.states[state];
      if (!declared.step) continue;
      const std::vector<Affine> v = affine(*declared.step, row);
      const std::vector<Affine> drift = declared.drift ? affine(*declared.drift, row) : std::vector<Affine>(v.size());
      for (int i = 0; i < std::ssize(v); ++i) hierarchy.steps.push_back({first_cell_[state] + i, v[i], drift[i]});
    }
    for (int state = 0; state < std::ssize(model_.states); ++state) {
      const typed::Link& link = model_.states[state].link;
      if (link.form == Form::none || !is_seen_below(state, row)) continue;
      Vector y = belief(state, row);
      if (link.form == Form::logistic) y = {y[1]};
      hierarchy.outcomes.push_back({link.form, affine(*link.affine, row), y});
    }
    for (int i = 0; i < std::ssize(model_.observations); ++i) {
      const typed::Likelihood& declared = model_.observations[i];
      if (declared.link.form == Form::none || !observed(i, row)) continue;
      const Value seen = evaluate(*declared.subject, {row});
      Hierarchy::Outcome outcome{declared.link.form, affine(*declared.link.affine, row), seen.cells,
                                 *weight_of(i, row)};
      if (outcome.form == Form::softmax) {
        outcome.y.assign(outcome.a.size(), 0);
        outcome.y[seen.level()] = 1;
      } else if (outcome.form == Form::normal) {
        outcome.sd = evaluate(*declared.distribution, at_forecasts(row)).densities[0].arguments[1];
        if (declared.link.noise) outcome.h = affine(*declared.link.noise, row)[0];
      }
      hierarchy.outcomes.push_back(outcome);
    }
    return updated(hierarchy);
  });
}

}  // namespace hunch::reference
