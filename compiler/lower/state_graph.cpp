#include "compiler/lower/state_graph.hpp"

#include <algorithm>

#include "compiler/ir/graph.hpp"

namespace hunch::lower {

using ir::unite;
using ir::without;
using typed::State;

StateGraph::StateGraph(const typed::Model& model) : model_(model) {
  for (int s = 0; s < std::ssize(model.states); ++s) {
    if (model.states[s].kind != State::Kind::carried) continue;
    carried.push_back(s);
    if (model.states[s].step) moving.push_back(s);
  }
  upstream = without(ancestors(carried), carried);
  for (int o = 0; o < std::ssize(model.observations); ++o) observed = unite(observed, observed_by(o));

  States reached = core(observed);
  for (States last; last != reached;) {
    last = reached;
    for (const int s : last) {
      const State& state = model.states[s];
      const auto& clause = state.kind == State::Kind::fresh ? state.start : state.step;
      if (clause) reached = unite(unite(reached, mentions(*clause).now), mentions(*clause).before);
    }
  }
  informative = without(reached, upstream);
}

const Mentions& StateGraph::mentions(const typed::Expr& expr) const {
  // The entry is made first, so a let that reaches itself through `prev` finds it empty.
  const auto [found, added] = mentions_.try_emplace(&expr);
  if (added) found->second = find_mentions(expr);
  return found->second;
}

Mentions StateGraph::find_mentions(const typed::Expr& expr) const {
  if (expr.op == typed::Op::state)
    return model_.states[expr.ref].kind == State::Kind::real ? Mentions{.real = {expr.ref}}
                                                             : Mentions{.now = {expr.ref}};
  Mentions all;
  if (expr.op == typed::Op::let) all = mentions(*model_.lets[expr.ref].body);
  for (const auto& arg : expr.args) {
    const Mentions& part = mentions(*arg);
    all = {unite(all.now, part.now), unite(all.before, part.before), unite(all.real, part.real),
           std::max(all.lag, part.lag)};
  }
  if (expr.op == typed::Op::prev)
    return {.before = unite(all.before, all.now), .real = all.real, .lag = all.lag + expr.ref};
  return all;
}

bool StateGraph::reads_faint_values(const typed::Expr& expr) const {
  using typed::Op;
  const auto [found, added] = faint_.try_emplace(&expr, false);
  if (!added) return found->second;
  const auto reads = [&](const typed::ExprPtr& part) { return reads_faint_values(*part); };
  switch (expr.op) {
    case Op::belief:
    case Op::smoothed:
    case Op::forecast_states:
    case Op::forecast_observation: return found->second = expr.type.kind == typed::Type::Kind::real;
    case Op::table:
    case Op::counts: return found->second = model_.tables[expr.ref].retain && model_.tables[expr.ref].toward;
    case Op::memory:
    case Op::memory_before: return found->second = reads(model_.memories[expr.ref].step);
    default:
      return found->second =
                 expr.type.kind == typed::Type::Kind::real &&
                 ((expr.op == Op::let && reads(model_.lets[expr.ref].body)) || std::ranges::any_of(expr.args, reads));
  }
}

const States& StateGraph::observed_by(int observation) const {
  return mentions(*model_.observations[observation].distribution).now;
}

States StateGraph::parents(int state, Rows rows) const {
  const State& declared = model_.states[state];
  const bool starts = rows != Rows::later || declared.kind == State::Kind::fresh;
  const bool steps = rows != Rows::first && declared.step;
  return unite(starts ? mentions(*declared.start).now : States{}, steps ? mentions(*declared.step).now : States{});
}

States StateGraph::ancestors(States states, Rows rows) const {
  for (States last; last != states;) {
    last = states;
    for (const int state : last) states = unite(states, parents(state, rows));
  }
  return states;
}

States StateGraph::leaves(const States& states) const { return without(without(ancestors(states), carried), upstream); }

States StateGraph::core(const States& states) const {
  const States summed = leaves(states);
  States reached = unite(states, {});
  for (const int leaf : summed) reached = unite(reached, parents(leaf));
  return without(reached, summed);
}

}  // namespace hunch::lower
