// What each kind of clause may mention. A let is judged by the clauses that use it.
#include <map>

#include "compiler/check/rules/rules.hpp"
#include "compiler/model/mentions.hpp"

namespace hunch::check {
namespace {

enum class Clause : std::uint8_t {
  formula,
  limit,
  table,
  learning,
  start,
  step,
  observe,
  when,
  weight,
  observed,
  memory,
  response,
  requirement,
  task,
  readout,
  summary
};

std::string_view clause_title(Clause clause) {
  constexpr auto titles = std::to_array<std::string_view>(
      {"an input's `=`", "the limits of a clamped density", "a table", "a table's `rate`, `retain` or `toward`",
       "a state's distribution", "a state's `step`", "an `observe`", "the `when` of an `observe`",
       "the `weight` of an `observe`", "what is observed", "a memory", "a response", "a `require`", "an input's `~`",
       "a readout", "a summary"});
  return titles.at(static_cast<std::size_t>(clause));
}

bool is_observers(Clause clause) { return clause >= Clause::start && clause <= Clause::observed; }

struct Problem {
  Code code;
  std::string text;
  std::string hint;
};
using Verdict = std::optional<Problem>;

class Placement {
 public:
  Placement(const typed::Model& model, Diagnostics& diagnostics) : model_(model), diagnostics_(diagnostics) {
    for (const typed::Output& summary : model.summaries) summaries_.insert(summary.let);
  }

  void check(Clause clause, const ExprPtr& root) {
    const auto through = is_observers(clause) || clause <= Clause::limit ? Mentions::Through::lets_and_memories
                                                                         : Mentions::Through::lets;
    Mentions& mentions = walks_.try_emplace(clause, model_, through).first->second;
    mentions.walk(root, [&](const Mention& mention) {
      const Verdict verdict = judge(clause, mention, mention.expr == root.get());
      if (!verdict) return true;
      Diagnostic& error = diagnostics_.error(verdict->code, mention.expr->span, "{}", verdict->text);
      mentions.trace(mention, error.hint("{}", verdict->hint));
      return false;
    });
  }

 private:
  [[nodiscard]] Verdict judge(Clause clause, const Mention& mention, bool whole) const {
    const Expr& expr = *mention.expr;
    const bool over_rows = is_aggregate(expr.op) || (expr.op == Op::let && summaries_.contains(expr.ref));
    if (mention.in_memory && (over_rows || expr.op == Op::state || is_hindsight(expr.op))) return {};
    if (over_rows) return judge_aggregate(clause, mention);
    if (clause <= Clause::limit) return judge_in_data(clause, expr);
    if (clause == Clause::table || clause == Clause::learning) return judge_in_table(clause, expr);
    if (expr.op == Op::state) return judge_state(clause, mention);
    if (clause == Clause::summary && !mention.in_aggregate && varies_by_row(expr)) {
      return Problem{Code::summary,
                     fmt::format("{} has a value on every row, but a summary is one number", quote(expr.span)),
                     "put it inside `total`, `average`, `last`, `lowest`, `highest`, `slope` or `correlation`"};
    }
    if (is_hindsight(expr.op) && clause != Clause::readout && clause != Clause::summary) {
      return Problem{
          Code::hindsight,
          fmt::format("{} knows later rows, so {} cannot depend on it", quote(expr.span), clause_title(clause)),
          "only readouts and summaries can; `belief` knows the rows so far"};
    }
    return is_observers(clause) ? judge_in_observer(clause, mention, whole) : Verdict();
  }

  static bool is_hindsight(Op op) { return op == Op::smoothed || op == Op::viterbi; }

  static bool is_data(Op op) { return op == Op::input || op == Op::time || op == Op::prev; }

  [[nodiscard]] bool varies_by_row(const Expr& expr) const {
    return is_data(expr.op) || is_reading(expr.op) || expr.op == Op::state || expr.op == Op::memory ||
           expr.op == Op::memory_before || learned_table(model_, expr) != nullptr;
  }

  static Verdict judge_aggregate(Clause clause, const Mention& mention) {
    if (clause == Clause::summary && !mention.in_aggregate) return {};
    return Problem{
        Code::summary,
        fmt::format("{} is known only after a subject's last row, so {} cannot use it", quote(mention.expr->span),
                    clause == Clause::summary ? "a value on each row" : clause_title(clause)),
        clause == Clause::summary ? "combine whole summaries, as in `average(x * x) - average(x) ^ 2`"
                                  : "declare a `summary`, or keep a running value in a `memory`"};
  }

  static Verdict judge_in_data(Clause clause, const Expr& expr) {
    if (expr.op != Op::param && expr.op != Op::state && expr.op != Op::table && !is_reading(expr.op)) return {};
    return Problem{Code::not_constant, fmt::format("{} cannot depend on {}", clause_title(clause), quote(expr.span)),
                   clause == Clause::formula
                       ? "an input is data, so it may mention only other inputs and constants; use a `let`"
                       : "they belong to the task, so they may mention only inputs and constants"};
  }

  [[nodiscard]] Verdict judge_in_table(Clause clause, const Expr& expr) const {
    if (!varies_by_row(expr) || (clause == Clause::learning && is_data(expr.op))) return {};
    return Problem{
        Code::table_mention, fmt::format("{} cannot mention {}", clause_title(clause), quote(expr.span)),
        clause == Clause::table
            ? "it may mention its parents, parameters, constants and fixed tables; give it a parent for what varies"
            : "it may mention the table's parents, inputs, parameters, constants and fixed tables"};
  }

  [[nodiscard]] Verdict judge_state(Clause clause, const Mention& mention) const {
    const typed::State& state = model_.states[mention.expr->ref];
    if (clause != Clause::start && clause != Clause::step && clause != Clause::observe) {
      return Problem{
          Code::misplaced_state,
          fmt::format("the state '{}' is hidden, so {} cannot mention it", state.name, clause_title(clause)),
          is_observers(clause) ? "" : fmt::format("read it with `belief({0})` or `forecast({0})`", state.name)};
    }
    if (mention.lag == 0) return {};
    const auto refusal = [&](std::string_view why, std::string_view hint) {
      return Problem{Code::bad_prev, fmt::format("`prev` cannot look back at '{}' here: {}", state.name, why),
                     std::string(hint)};
    };
    if (is_real(state) && (clause != Clause::step || mention.lag > 1))
      return refusal("it is a real state", "only `diffuse` can look back at one, and by one row");
    if (state.kind == typed::State::Kind::fresh)
      return refusal("it is drawn afresh on every row", "give it a `start` and a `step`");
    const std::string copy = fmt::format("keep its past in another state, with `step point(prev({}))`", state.name);
    if (clause != Clause::step) return refusal("only a `step` can look back at a state", copy);
    return mention.lag > 1 ? Verdict(refusal("a `step` looks back one row only", copy)) : Verdict();
  }

  [[nodiscard]] Verdict judge_in_observer(Clause clause, const Mention& mention, bool whole) const {
    const Expr& expr = *mention.expr;
    const typed::Table* table = learned_table(model_, expr);
    if (table != nullptr && clause <= Clause::observe && !mention.in_memory) {
      if (whole && expr.op == Op::table) return {};
      return Problem{Code::learning,
                     fmt::format("'{}' learns only as a whole right side, and here it is not one", table->name),
                     "to mix it with something else, add a state that chooses between them, and make that a parent"};
    }
    if (table == nullptr && !is_reading(expr.op)) return {};
    const auto refusal = [&](std::string_view how, std::string_view hint) {
      return Problem{Code::misplaced_reading,
                     fmt::format("{} reads the observer, which {} {}", quote(expr.span), clause_title(clause), how),
                     std::string(hint)};
    };
    if (clause == Clause::observed)
      return refusal("cannot do", "the observer sees inputs, and what is computed from them");
    if (model_.estimate) return refusal("cannot do in a model with `estimate`", "");
    return mention.lag == 0
               ? Verdict(refusal("can do only through `prev`", "this row's beliefs are made from this clause"))
               : Verdict();
  }

  const typed::Model& model_;
  Diagnostics& diagnostics_;
  std::set<int> summaries_;
  std::map<Clause, Mentions> walks_;
};

/// Finds each `after` that mentions no table, and so would not do what its author meant.
void reject_idle_after(const typed::Model& model, const ExprPtr& expr, Diagnostics& diagnostics) {
  for (const ExprPtr& arg : expr->args) reject_idle_after(model, arg, diagnostics);
  if (expr->op != Op::after) return;
  bool excused = false;
  Mentions(model).walk(expr, [&](const Mention& mention) {
    const Expr& part = *mention.expr;
    excused =
        excused || part.op == Op::table || part.op == Op::counts || (part.op == Op::let && !model.lets[part.ref].body);
    return !excused;
  });
  if (excused) return;
  diagnostics
      .error(Code::misplaced_reading, expr->span, "`after` changes only how a table is read, and this mentions none")
      .hint("a memory's name and `belief(x)` already stand for their values after the row");
}

}  // namespace

void check_placement(const typed::Model& model, Diagnostics& diagnostics) {
  Placement placement(model, diagnostics);
  for (const typed::Input& input : model.inputs) {
    placement.check(Clause::task, input.distribution);
    placement.check(Clause::formula, input.formula);
  }
  for (const typed::Table& table : model.tables) {
    placement.check(Clause::table, table.values);
    for (const ExprPtr& part : {table.rate, table.retain, table.toward}) placement.check(Clause::learning, part);
  }
  for (const typed::State& state : model.states) {
    placement.check(Clause::start, state.start);
    for (const ExprPtr& part : {state.step, state.drift}) placement.check(Clause::step, part);
  }
  for (const typed::Likelihood& observation : model.observations) {
    placement.check(Clause::observed, observation.subject);
    placement.check(Clause::observe, observation.distribution);
    placement.check(Clause::when, observation.when);
    placement.check(Clause::weight, observation.weight);
  }
  for (const typed::Memory& memory : model.memories) {
    for (const ExprPtr& part : {memory.start, memory.step}) placement.check(Clause::memory, part);
  }
  for (const typed::Likelihood& response : model.responses) {
    for (const ExprPtr& part : {response.distribution, response.when}) placement.check(Clause::response, part);
  }
  for (const typed::Output& readout : model.readouts) placement.check(Clause::readout, model.lets[readout.let].body);
  for (const typed::Output& summary : model.summaries) placement.check(Clause::summary, model.lets[summary.let].body);
  for (const typed::Requirement& requirement : model.requirements)
    placement.check(Clause::requirement, requirement.condition);
  for (const ExprPtr& root : clauses_of(model)) {
    reject_idle_after(model, root, diagnostics);
    for_each_part(root, [&](const Expr& part) {
      for (std::size_t i = 1; part.op == Op::clamped && i < part.args.size(); ++i)
        placement.check(Clause::limit, part.args[i]);
    });
  }
}

}  // namespace hunch::check
