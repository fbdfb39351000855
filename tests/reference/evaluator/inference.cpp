// Finite states, and the readings of the observer.
#include <algorithm>
#include <cmath>

#include "runtime/kernel/interface.hpp"
#include "tests/reference/evaluator/density.hpp"
#include "tests/reference/evaluator/interpreter.hpp"

namespace hunch::reference {

using kernel::mark::starts_episode;
using typed::Op;
using Form = typed::Link::Form;

/// Nothing if the right side is missing for any value of the states.
std::optional<Factor> Interpreter::factor(const typed::Expr& distribution, int row,
                                          const std::function<Real(const Vector&)>& outcome, bool is_linked) {
  const bool learns = distribution.op == Op::table && model_.tables[distribution.ref].kind != typed::Table::Kind::fixed;
  const std::size_t origins = first_row(row, starts_episode) == row ? 1 : joint_states_.size();
  Factor result{.table = learns ? distribution.ref : -1};
  std::vector<Value> rights;
  for (std::size_t origin = 0; origin < origins; ++origin) {
    for (const Vector& states : joint_states_) {
      const Place place = is_linked ? at_forecasts(row) : Place{row, &states, &joint_states_[origin]};
      if (learns) {
        const std::optional<int> offset = parent_offset(distribution, place);
        if (!offset) return std::nullopt;
        result.cells.push_back(*offset + static_cast<int>(outcome(states)));
      } else if (rights.emplace_back(evaluate(distribution, place)).missing()) {
        return std::nullopt;
      }
    }
  }
  bool at_end = false;
  for (const Value& right : rights) at_end = is_at_end(right, outcome(joint_states_[0])) || at_end;
  for (std::size_t i = 0; i < rights.size(); ++i) {
    const Real x = outcome(joint_states_[i % joint_states_.size()]);
    result.weights.push_back(at_end ? log_density(rights[i], x, 0, true) : log_probability(rights[i], x));
  }
  if (!learns && std::isfinite(std::ranges::max(result.weights))) result.log_scale = std::ranges::max(result.weights);
  for (Real& weight : result.weights) weight = std::exp(weight - result.log_scale);
  return result;
}

/// Null if the state keeps its value.
const typed::ExprPtr& Interpreter::clause_on(int state, int row) const {
  const typed::State& declared = model_.states[state];
  const bool starts = declared.kind == typed::State::Kind::fresh || first_row(row, starts_episode) == row;
  return starts ? declared.start : declared.step;
}

const std::vector<Factor>& Interpreter::state_factors(int row) {
  return remembered(state_factors_, row, [&] {
    std::vector<Factor> all;
    for (int state = 0; state < std::ssize(model_.states); ++state) {
      if (is_real(state)) continue;
      const int i = first_cell_[state];
      if (const typed::ExprPtr& clause = clause_on(state, row)) {
        const std::optional<Factor> drawn = factor(
            *clause, row, [i](const Vector& states) { return states[i]; },
            model_.states[state].link.form != Form::none);
        if (!drawn) throw Failure("a state whose distribution is missing");
        all.push_back(*drawn);
        continue;
      }
      Factor& stays = all.emplace_back();
      for (const Vector& origin : joint_states_) {
        for (const Vector& states : joint_states_) stays.weights.push_back(origin[i] == states[i]);
      }
    }
    return all;
  });
}

/// Nothing if the observation is skipped whatever its right side.
std::optional<Real> Interpreter::weight_of(int observation, int row) {
  const typed::Likelihood& likelihood = model_.observations[observation];
  if (!holds(likelihood.when, row) || evaluate(*likelihood.subject, {row}).missing()) return std::nullopt;
  const Value weight = likelihood.weight ? evaluate(*likelihood.weight, {row}) : scalar(1);
  if (weight.missing()) return std::nullopt;
  if (weight.number() < 0 || std::isinf(weight.number())) throw Failure("invalid weight");
  return weight.number();
}

/// Nothing if it is skipped.
const std::optional<Factor>& Interpreter::observation_factor(int observation, int row) {
  return remembered(observation_factors_, {observation, row}, [&]() -> std::optional<Factor> {
    const typed::Likelihood& likelihood = model_.observations[observation];
    if (likelihood.link.form != Form::none || !weight_of(observation, row)) return std::nullopt;
    const Value seen = evaluate(*likelihood.subject, {row});
    std::optional<Factor> result = factor(*likelihood.distribution, row, [&](const Vector&) { return seen.number(); });
    if (result) result->power = *weight_of(observation, row);
    return result;
  });
}

bool Interpreter::observed(int observation, int row) {
  const typed::Likelihood& likelihood = model_.observations[observation];
  if (likelihood.link.form == Form::none) return observation_factor(observation, row).has_value();
  return weight_of(observation, row) && !evaluate(*likelihood.distribution, at_forecasts(row)).missing();
}

bool Interpreter::anything_observed(int first, int last) {
  for (int row = first; row <= last; ++row) {
    for (int i = 0; i < std::ssize(model_.observations); ++i) {
      if (observed(i, row)) return true;
    }
  }
  return false;
}

std::vector<const Factor*> Interpreter::factors(int row, const Filter& seen) {
  std::vector<const Factor*> all;
  for (const Factor& factor : state_factors(row)) all.push_back(&factor);
  for (int i = 0; i < std::ssize(model_.observations); ++i) {
    if (seen(i) && observation_factor(i, row)) all.push_back(&*observation_factor(i, row));
  }
  return all;
}

/// `tables` holds probabilities. Unless they are `weighted`, the weights are to be multiplied by exp(log_scale(row,
/// seen)).
Moves Interpreter::moves(int row, const Tables& tables, const Filter& seen, bool weighted) {
  const int states = static_cast<int>(joint_states_.size());
  Moves result{first_row(row, starts_episode) == row ? 1 : states, states};
  result.weights.assign(result.origins * states, 1);
  for (const Factor* factor : factors(row, seen)) {
    for (std::size_t i = 0; i < result.weights.size(); ++i) {
      const Real weight = factor->table < 0 ? factor->weights[i] : tables[factor->table][factor->cells[i]];
      result.weights[i] *= weighted && factor->power != 1 ? std::pow(weight, factor->power) : weight;
    }
  }
  return result;
}

Real Interpreter::log_scale(int row, const Filter& seen) {
  Real total = 0;
  for (const Factor* factor : factors(row, seen)) total += factor->log_scale;
  return total;
}

/// Under the estimated tables if there are any, and else under those that each row used.
Chain Interpreter::chain(int first, int last, const Tables* estimated) {
  Chain result;
  for (int row = first; row <= last; ++row) {
    result.push_back(moves(row, estimated != nullptr ? *estimated : tables_used(row), every_observation));
  }
  return result;
}

/// Of the rows of the episode so far, given those rows.
const Posterior& Interpreter::posterior(int row) {
  return remembered(posteriors_, row, [&] {
    const Chain so_far = chain(first_row(row, starts_episode), row, model_.estimate ? &estimated(row) : nullptr);
    return posterior_of(so_far, method_for(so_far));
  });
}

/// p(this row's states and the observations that are seen, given the past) / exp(log_scale(row, seen)).
Vector Interpreter::joint_forecast(int row, const Filter& seen, bool weighted) {
  Moves next = moves(row, tables_used(row), seen, weighted);
  const Vector past = first_row(row, starts_episode) == row ? Vector{1} : posterior(row - 1).moves.back().arrivals();
  for (std::size_t i = 0; i < next.weights.size(); ++i) next.weights[i] *= past[i / next.states];
  return next.arrivals();
}

Vector Interpreter::marginal(const Vector& joint, const std::vector<int>& states) const {
  const auto size_of = [&](int state) { return model_.domains[model_.states[state].domain].size(); };
  int size = 1;
  for (const int state : states) size *= size_of(state);
  Vector sums(size);
  for (std::size_t i = 0; i < joint.size(); ++i) {
    int cell = 0;
    for (const int state : states)
      cell = cell * size_of(state) + static_cast<int>(joint_states_[i][first_cell_[state]]);
    sums[cell] += joint[i];
  }
  return sums;
}

Vector Interpreter::belief(int state, int row) {
  return is_real(state) ? gaussians_of(state, real_beliefs(row))
                        : marginal(posterior(row).moves.back().arrivals(), {state});
}

Vector Interpreter::previous_belief(int state, int row) {
  if (first_row(row, starts_episode) < row && model_.states[state].kind != typed::State::Kind::fresh)
    return belief(state, row - 1);
  if (is_real(state)) return gaussians_of(state, real_forecasts(row));
  return normalised(marginal(joint_forecast(row, [](int) { return false; }), {state}));
}

Value Interpreter::forecast_of(int observation, int row, const Filter& seen) {
  if (model_.observations[observation].link.form != Form::none) return real_forecast_of(observation, row);
  const Vector weights = normalised(joint_forecast(row, seen));
  Value mixture;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const Value part = evaluate(*model_.observations[observation].distribution, {row, &joint_states_[i]});
    if (part.missing()) return {};
    mixture.cells.resize(part.cells.size());
    for (std::size_t level = 0; level < part.cells.size(); ++level)
      mixture.cells[level] += weights[i] * part.cells[level];
    for (const Density& density : part.densities) mixture.densities.emplace_back(density).weight *= weights[i];
  }
  return mixture;
}

/// Of all the row's observations if `observation` is negative.
Value Interpreter::predictive_surprise(int row, int observation) {
  if (observation < 0 ? !anything_observed(row, row) : !observed(observation, row)) return {};
  const Filter seen = [observation](int i) { return observation < 0 || i == observation; };
  const Real finite_part = std::log(sum_of(joint_forecast(row, seen, false))) + log_scale(row, seen);
  return scalar(-finite_part - log_real_evidence(row, seen));
}

void Interpreter::observe(int row) {
  if (std::isinf(std::log(sum_of(joint_forecast(row, every_observation))) + log_real_evidence(row, every_observation)))
    throw Failure("an observation of probability zero");
  real_beliefs(row);
  for (const typed::Requirement& requirement : model_.requirements) {
    if (evaluate(*requirement.condition, {row}).cells == Vector{0}) throw Failure("a requirement that does not hold");
  }
  for (int table = 0; table < std::ssize(model_.tables); ++table) {
    if (model_.tables[table].kind == typed::Table::Kind::dirichlet) table_at(table, row, true);
  }
}

Real Interpreter::log_summed_likelihood(int state, int row) {
  const Vector forecast = normalised(marginal(joint_forecast(row, [](int) { return false; }), {state}));
  const Vector joint = marginal(joint_forecast(row, every_observation), {state});
  Real total = 0;
  for (std::size_t level = 0; level < joint.size(); ++level)
    total += forecast[level] > 0 ? joint[level] / forecast[level] : 0;
  return std::log(total) + log_scale(row, every_observation);
}

int Interpreter::most_probable_level(int state, int row) {
  // Each joint state passes its weight to the one whose fresh states are all at their first level.
  std::vector<int> carried_part;
  for (Vector states : joint_states_) {
    for (std::size_t i = 0; i < states.size(); ++i) states[i] *= model_.states[i].kind != typed::State::Kind::fresh;
    carried_part.push_back(static_cast<int>(std::ranges::find(joint_states_, states) - joint_states_.begin()));
  }
  const int first = first_row(row, starts_episode), last = last_of_episode(row);
  Chain episode = chain(first, last, model_.estimate ? &estimated(last) : nullptr);
  for (Moves& step : episode) {
    Vector summed(step.weights.size());
    for (int origin = 0; origin < step.origins; ++origin) {
      for (int to = 0; to < step.states; ++to) summed[origin * step.states + carried_part[to]] += step.at(origin, to);
    }
    step.weights = summed;
  }
  return static_cast<int>(joint_states_[best_path(episode, method_for(episode))[row - first]][state]);
}

Value Interpreter::read(const typed::Expr& expr, int row) {
  const Filter given = [&](int observation) { return std::ranges::count(expr.given, observation) > 0; };
  const bool of_state = expr.op >= Op::state_bayesian_surprise && expr.op <= Op::commitment;
  const bool gaussian = expr.type.kind == typed::Type::Kind::gaussian || (of_state && is_real(expr.ref));
  const auto change = [&] { return kl_between(previous_belief(expr.ref, row), belief(expr.ref, row), gaussian); };
  const auto commitment = [&] { return -entropy_of(previous_belief(expr.ref, row), gaussian); };
  switch (expr.op) {
    case Op::forecast_states:
      if (gaussian) return {gaussians_of(expr.states[0], real_forecasts(row))};
      return {normalised(marginal(joint_forecast(row, given), expr.states))};
    case Op::forecast_observation: return forecast_of(expr.ref, row, given);
    case Op::belief:
      return {gaussian ? belief(expr.states[0], row) : marginal(posterior(row).moves.back().arrivals(), expr.states)};
    case Op::smoothed:
      return {marginal(posterior(last_of_episode(row)).moves[row - first_row(row, starts_episode)].arrivals(),
                       expr.states)};
    case Op::viterbi: return scalar(most_probable_level(expr.ref, row));
    case Op::predictive_surprise: return predictive_surprise(row, expr.ref);
    case Op::commitment: return scalar(commitment());
    default: break;
  }
  if (!anything_observed(row, row)) return {};
  switch (expr.op) {
    case Op::state_bayesian_surprise: return scalar(change());
    case Op::state_corrected_surprise:
      return scalar(predictive_surprise(row, -1).number() + change() + commitment() +
                    log_summed_likelihood(expr.ref, row));
    default: return scalar(table_surprise(expr.ref, row, expr.op == Op::table_corrected_surprise));
  }
}

}  // namespace hunch::reference
