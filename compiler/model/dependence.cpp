#include "compiler/model/dependence.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "compiler/model/mentions.hpp"

namespace hunch::check {

Dependence::Dependence(const typed::Model& model) : model_(model) {
  const auto each = [](const auto& list, auto work) {
    for (int i = 0; i < std::ssize(list); ++i) work(i);
  };
  link_inputs();
  each(model.lets, [&](int i) { link({Part::let, i}, model.lets[i].body); });
  each(model.memories, [&](int i) {
    link({Part::memory_start, i}, model.memories[i].start);
    link({Part::memory, i}, model.memories[i].step);
    link({Part::memory, i}, model.memories[i].start);
  });
  each(model.tables, [&](int i) { link_table(i); });
  each(model.states, [&](int i) { link_state(i); });
  each(model.observations, [&](int i) { link_observation(i); });
  each(model.responses, [&](int i) { link({Part::response, i}, model.responses[i].distribution); });
}

void Dependence::link(Node from, const ExprPtr& expr) {
  if (expr) collect(*expr, Rows::same, false, edges(from));
}

void Dependence::link_inputs() {
  const auto inputs = static_cast<int>(model_.inputs.size());
  for (const typed::Input& input : model_.inputs) {
    std::ranges::sort(columns_.emplace_back(entry_names(model_, input.column, input.type)));
  }
  const auto drawn_by = [&](int drawn, Node draw) {
    for (int i = 0; i < inputs; ++i) {
      if (share_column(i, drawn)) edges({Part::input, i}).push_back({.to = draw, .draw = true});
    }
  };
  for (int i = 0; i < inputs; ++i) {
    link({Part::task, i}, model_.inputs[i].distribution);
    if (model_.inputs[i].distribution) drawn_by(i, {Part::task, i});
    Edges sources;
    if (model_.inputs[i].formula) collect(*model_.inputs[i].formula, Rows::same, false, sources);
    for (Edge& edge : sources) edges({Part::input, i}).emplace_back(edge).draw = true;
  }
  for (int i = 0; i < std::ssize(model_.responses); ++i) {
    const typed::Likelihood& response = model_.responses[i];
    if (response.subject && !response.leaks) drawn_by(response.subject->ref, {Part::response, i});
  }
}

bool Dependence::is_computed_from(int input, int source) const {
  std::set<int> seen;
  for (std::vector<int> waiting{input}; !waiting.empty();) {
    const ExprPtr formula = model_.inputs[waiting.back()].formula;
    waiting.pop_back();
    if (!formula) continue;
    for (const int read : indices_of(reach({}, {formula}), Part::input, true)) {
      if (share_column(read, source)) return true;
      if (seen.insert(read).second) waiting.push_back(read);
    }
  }
  return false;
}

bool Dependence::share_column(int input, int other) const {
  if (columns_[input].size() > columns_[other].size()) std::swap(input, other);
  return input == other || std::ranges::any_of(columns_[input], [&](const std::string& column) {
           return !column.empty() && std::ranges::binary_search(columns_[other], column);
         });
}

void Dependence::link_table(int index) {
  const typed::Table& table = model_.tables[index];
  const Node node{Part::table, index};
  link(node, table.values);
  for (const ExprPtr& part : {table.rate, table.retain, table.toward}) link({Part::learning, index}, part);
  edges(node).push_back({{Part::learning, index}, Rows::earlier});
  if (table.kind == typed::Table::Kind::estimated && model_.estimate && !model_.estimate->each_row) {
    edges(node).push_back({{Part::row}, Rows::all});
  }
}

void Dependence::link_state(int index) {
  const typed::State& state = model_.states[index];
  const Node evidence{Part::evidence, index};
  edges(evidence).push_back({{Part::state, index}});
  if (state.kind != typed::State::Kind::fresh) edges({Part::state, index}).push_back({evidence, Rows::earlier});
  // A belief comes from the joint, for which every state must have stepped, even one that nothing observes.
  if (state.kind != typed::State::Kind::fresh) edges({Part::row}).push_back({.to = {Part::state, index}, .draw = true});
  for (const ExprPtr& clause : {state.start, state.step, state.drift}) {
    link({Part::state, index}, clause);
    link_evidence(evidence, clause);
  }
}

void Dependence::link_observation(int index) {
  const typed::Likelihood& observation = model_.observations[index];
  const Node whole{Part::observation, index};
  link({Part::prediction, index}, observation.distribution);
  link(whole, observation.subject);
  link(whole, observation.when);
  link(whole, observation.weight);
  edges(whole).push_back({{Part::prediction, index}});
  edges({Part::row}).push_back({whole});
  link_evidence(whole, observation.distribution);
}

/// Evidence flows both ways between a clause and the states that it mentions, and into the table that learns there.
void Dependence::link_evidence(Node site, const ExprPtr& clause) {
  for (const auto& [state, row_before] : states_mentioned(model_, clause)) {
    edges({Part::evidence, state}).push_back({site});
    edges(site).push_back({{Part::evidence, state}, Rows::earlier});
  }
  if (clause && learned_table(model_, *clause) != nullptr)
    edges({Part::table, clause->ref}).push_back({site, Rows::earlier});
}

void Dependence::collect(const Expr& expr, Rows rows, bool after, Edges& edges) const {
  const auto add = [&](Part part, int index) { edges.push_back({{part, index}, rows, &expr.span, after}); };
  for (const int state : expr.states) add(Part::state, state);
  for (const int observation : expr.given) add(Part::observation, observation);
  switch (expr.op) {
    case Op::input: add(Part::input, expr.ref); break;
    case Op::param: add(Part::param, expr.ref); break;
    case Op::let: add(Part::let, expr.ref); break;
    case Op::memory: add(Part::memory, expr.ref); break;
    case Op::memory_before:
      add(Part::memory_start, expr.ref);
      edges.push_back({{Part::memory, expr.ref}, Rows::earlier, &expr.span});
      break;
    case Op::table:
    case Op::counts: add(Part::table, expr.ref); break;
    case Op::state:
    case Op::commitment: add(Part::state, expr.ref); break;
    case Op::forecast_observation: add(Part::prediction, expr.ref); break;
    case Op::score:
      add(Part::response, expr.ref);
      for (const int scored : {expr.ref, model_.responses[expr.ref].partner}) {
        if (scored >= 0 && model_.responses[scored].subject) add(Part::input, model_.responses[scored].subject->ref);
      }
      break;
    case Op::table_bayesian_surprise:
    case Op::table_corrected_surprise:
      add(Part::row, 0);
      add(Part::table, expr.ref);
      add(Part::learning, expr.ref);
      break;
    case Op::viterbi:
    case Op::state_bayesian_surprise:
    case Op::state_corrected_surprise: add(Part::state, expr.ref); [[fallthrough]];
    case Op::belief:
    case Op::smoothed:
    case Op::predictive_surprise:
    case Op::after: add(Part::row, 0); break;
    default: break;
  }
  for (const ExprPtr& arg : expr.args)
    collect(*arg, expr.op == Op::prev ? Rows::earlier : rows, after || expr.op == Op::after, edges);
}

std::vector<Dependence::Step> Dependence::reach(const std::vector<Node>& nodes, const std::vector<ExprPtr>& exprs,
                                                bool through_draws) const {
  std::vector<Step> steps;
  std::set<std::tuple<Node, Rows, bool>> seen;
  const auto follow = [&](const Edge& edge, const Step& origin, int from) {
    if (edge.draw && (!through_draws || origin.rows == Rows::earlier)) return;
    const bool after = edge.after || (origin.after && origin.node.part == Part::let);
    const Step step{edge.to, std::max(origin.rows, edge.rows), after, edge.mention, from};
    if (seen.emplace(step.node, step.rows, step.after).second) steps.push_back(step);
  };
  Edges first;
  for (const Node node : nodes) first.push_back({node});
  for (const ExprPtr& expr : exprs) {
    if (expr) collect(*expr, Rows::same, false, first);
  }
  for (const Edge& edge : first) follow(edge, {}, -1);
  for (int i = 0; i < std::ssize(steps); ++i) {
    const Step origin = steps[i];
    if (origin.after && origin.node.part == Part::table) follow({{Part::learning, origin.node.index}}, origin, i);
    if (const auto found = edges_.find(origin.node); found != edges_.end()) {
      for (const Edge& edge : found->second) follow(edge, origin, i);
    }
  }
  return steps;
}

std::vector<Dependence::Node> Dependence::observer() const {
  std::vector<Node> nodes = {{Part::row}};
  for (int i = 0; i < std::ssize(model_.states); ++i) nodes.push_back({Part::state, i});
  return nodes;
}

std::vector<bool> Dependence::free_params() const {
  std::vector<Node> responses;
  responses.reserve(model_.responses.size());
  for (int i = 0; i < std::ssize(model_.responses); ++i) responses.push_back({Part::response, i});
  std::vector<bool> free(model_.params.size());
  for (const int param : indices_of(reach(responses), Part::param)) free[param] = true;
  return free;
}

std::vector<int> indices_of(const std::vector<Dependence::Step>& steps, Dependence::Part part, bool same_row_only) {
  std::set<int> indices;
  for (const Dependence::Step& step : steps) {
    if (step.node.part == part && !(same_row_only && step.rows == Dependence::Rows::earlier))
      indices.insert(step.node.index);
  }
  return {indices.begin(), indices.end()};
}

}  // namespace hunch::check
