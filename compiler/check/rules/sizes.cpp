// The limits on how many numbers a model holds at once.
#include <algorithm>
#include <map>

#include "compiler/check/rules/rules.hpp"
#include "compiler/diagnostics/limits.hpp"
#include "compiler/model/mentions.hpp"

namespace hunch::check {
namespace {

/// A value is computed for every level of each `for` variable and parent that it mentions.
class CellCounter {
 public:
  CellCounter(const typed::Model& model, Diagnostics& diagnostics) : model_(model), diagnostics_(diagnostics) {
    for (const typed::Let& let : model.lets) arguments_.insert(let.arguments.begin(), let.arguments.end());
  }

  /// Gives the most cells in a part that mentions an argument, since each call computes those anew.
  double clause(const ExprPtr& root) {
    if (const auto [known, is_new] = per_call_.try_emplace(root.get(), 1); !is_new || !root) return known->second;
    double per_call = 1;
    free_locals(*root, per_call);
    return per_call_[root.get()] = per_call;
  }

 private:
  std::set<int> free_locals(const Expr& expr, double& per_call) {
    std::set<int> locals;
    if (expr.op == Op::local) locals.insert(expr.ref);
    for (const ExprPtr& arg : expr.args) locals.merge(free_locals(*arg, per_call));
    if (expr.op == Op::comprehension || expr.op == Op::mixture_for) locals.erase(expr.ref);
    double cells = cells_of(model_, expr.type);
    if (expr.op == Op::let && !expr.args.empty()) cells = std::max(cells, clause(model_.lets[expr.ref].body));
    bool of_argument = false;
    for (const int local : locals) {
      of_argument = of_argument || arguments_.contains(local);
      if (!arguments_.contains(local)) cells *= model_.domains[model_.locals[local].type.domains[0]].size();
    }
    if (of_argument) per_call = std::max(per_call, cells);
    if (cells > limits::cells && !reported_) {
      diagnostics_.error(Code::limit, expr.span, "this has {} cells in all, past the limit of 2^24", cells);
      reported_ = true;
    }
    return locals;
  }

  const typed::Model& model_;
  Diagnostics& diagnostics_;
  std::set<int> arguments_;
  std::map<const Expr*, double> per_call_;
  bool reported_ = false;
};

double levels_of_state(const typed::Model& model, const typed::State& state) {
  return state.kind == typed::State::Kind::real ? 1 : model.domains[state.domain].size();
}

void limit_joint(const typed::Model& model, Diagnostics& diagnostics) {
  double joint = 1;
  std::vector<std::string> factors;
  for (const typed::State& state : model.states) {
    if (state.kind != typed::State::Kind::carried) continue;
    joint *= levels_of_state(model, state);
    factors.push_back(fmt::format("'{}' ({})", state.name, levels_of_state(model, state)));
    if (joint <= limits::joint_states) continue;
    diagnostics
        .error(Code::limit, state.span, "{} make {} joint states, past the limit of 2^20 (1048576)",
               spoken_list(factors), joint)
        .hint("use coarser domains; a state that is drawn afresh with `~` does not count");
    return;
  }
}

void limit_right_side(const typed::Model& model, const ExprPtr& side, Diagnostics& diagnostics) {
  if (!side) return;
  double cells = cells_of(model, side->type);
  for (const auto& [state, row_before] : states_mentioned(model, side))
    cells *= levels_of_state(model, model.states[state]);
  if (cells <= limits::cells) return;
  diagnostics
      .error(Code::limit, side->span,
             "over the states that it mentions, this has {} cells, past the limit of 2^24 (16777216)", cells)
      .hint("use coarser domains");
}

}  // namespace

void check_sizes(const typed::Model& model, Diagnostics& diagnostics) {
  limit_joint(model, diagnostics);
  for (const typed::State& state : model.states) {
    limit_right_side(model, state.start, diagnostics);
    limit_right_side(model, state.step, diagnostics);
  }
  for (const typed::Likelihood& observation : model.observations)
    limit_right_side(model, observation.distribution, diagnostics);
  CellCounter counter(model, diagnostics);
  for (const ExprPtr& root : clauses_of(model)) counter.clause(root);
}

}  // namespace hunch::check
