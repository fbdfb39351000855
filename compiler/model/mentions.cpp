#include "compiler/model/mentions.hpp"

#include <algorithm>

namespace hunch::check {

void Mentions::walk(const ExprPtr& root, const Visitor& visit) {
  if (root) waiting_.push_back({root.get()});
  while (!waiting_.empty()) {
    const Mention next = waiting_.back();
    waiting_.pop_back();
    descend(next, visit);
  }
}

void Mentions::descend(const Mention& mention, const Visitor& visit) {
  if (!visit(mention)) return;
  const Expr& expr = *mention.expr;
  Mention inner = mention;
  if (expr.op == Op::prev) inner.lag = std::min(mention.lag + expr.ref, 2);
  if (is_aggregate(expr.op)) inner.in_aggregate = true;
  for (const ExprPtr& arg : expr.args) {
    inner.expr = arg.get();
    descend(inner, visit);
  }
  if (expr.op == Op::let) enter(model_.lets[expr.ref].body, mention, mention.lag);
  if (through_ == Through::lets_and_memories && (expr.op == Op::memory || expr.op == Op::memory_before)) {
    enter(model_.memories[expr.ref].start, mention, mention.lag);
    enter(model_.memories[expr.ref].step, mention, std::min(mention.lag + (expr.op == Op::memory ? 0 : 1), 2));
  }
}

void Mentions::enter(const ExprPtr& body, const Mention& name, int lag) {
  const bool in_memory = name.in_memory || name.expr->op != Op::let;
  if (!body || !entered_.emplace(body.get(), lag, in_memory, name.in_aggregate).second) return;
  waiting_.push_back({body.get(), lag, in_memory, name.in_aggregate, static_cast<int>(names_.size())});
  names_.push_back(name);
}

void Mentions::trace(const Mention& mention, Diagnostic& diagnostic) const {
  constexpr int most_notes = 6;
  int notes = 0;
  for (int step = mention.trail; step >= 0; step = names_[step].trail) {
    const Span& span = names_[step].expr->span;
    if (++notes < most_notes || names_[step].trail < 0) diagnostic.note(span, "it is reached through {}", quote(span));
  }
}

const typed::Table* learned_table(const typed::Model& model, const Expr& expr) {
  const bool names_table = expr.op == Op::table || expr.op == Op::counts || expr.op == Op::table_bayesian_surprise ||
                           expr.op == Op::table_corrected_surprise;
  return names_table && model.tables[expr.ref].kind != typed::Table::Kind::fixed ? &model.tables[expr.ref] : nullptr;
}

std::set<std::pair<int, bool>> states_mentioned(const typed::Model& model, const ExprPtr& expr) {
  std::set<std::pair<int, bool>> states;
  Mentions(model).walk(expr, [&](const Mention& mention) {
    if (mention.expr->op == Op::state) states.emplace(mention.expr->ref, mention.lag > 0);
    return true;
  });
  return states;
}

std::vector<int> states_in(const typed::Model& model, const ExprPtr& expr) {
  std::vector<int> states;
  for (const auto& [state, row_before] : states_mentioned(model, expr)) {
    if (states.empty() || states.back() != state) states.push_back(state);
  }
  return states;
}

void for_each_part(const ExprPtr& expr, const std::function<void(const Expr&)>& visit) {
  if (!expr) return;
  visit(*expr);
  for (const ExprPtr& arg : expr->args) for_each_part(arg, visit);
}

std::vector<ExprPtr> clauses_of(const typed::Model& model) {
  std::vector<ExprPtr> all;
  for (const typed::Input& input : model.inputs) all.insert(all.end(), {input.distribution, input.formula});
  for (const typed::Let& let : model.lets) all.push_back(let.body);
  for (const typed::Table& table : model.tables)
    all.insert(all.end(), {table.values, table.rate, table.retain, table.toward});
  for (const typed::State& state : model.states) all.insert(all.end(), {state.start, state.step, state.drift});
  for (const typed::Memory& memory : model.memories) all.insert(all.end(), {memory.start, memory.step});
  for (const auto* list : {&model.observations, &model.responses}) {
    for (const typed::Likelihood& own : *list) {
      if (!is_time_of_pair(own)) all.insert(all.end(), {own.distribution, own.when, own.weight});
    }
  }
  for (const typed::Requirement& requirement : model.requirements) all.push_back(requirement.condition);
  std::erase(all, nullptr);
  return all;
}

}  // namespace hunch::check
