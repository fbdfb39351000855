// Real states must have the shape for which the Hierarchical Gaussian Filter has updates (Mathys et al. 2011, 2014).
#include <algorithm>
#include <map>

#include "compiler/check/rules/rules.hpp"
#include "compiler/model/mentions.hpp"
#include "compiler/model/scoped.hpp"

namespace hunch::check {
namespace {

bool is_real_state(const typed::State& state) { return state.kind == typed::State::Kind::real; }

/// Finds where an expression stops being affine in the states.
class Affinity {
 public:
  explicit Affinity(const typed::Model& model) : model_(model) {}

  /// Null if it is affine.
  const Expr* fault_in(const Expr& expr) {
    varies(expr);
    return fault_;
  }

 private:
  bool varies(const Expr& expr) {
    if (expr.op == Op::state) return true;
    if (expr.op == Op::prev) return false;
    if (expr.op == Op::local) return varying_.contains(expr.ref);
    std::vector<bool> args;
    args.reserve(expr.args.size());
    for (const ExprPtr& arg : expr.args) args.push_back(varies(*arg));
    if (expr.op == Op::let) return let_varies(expr, args);
    if (std::count(args.begin(), args.end(), true) == 0) return false;
    const bool affine = expr.op == Op::negate || expr.op == Op::add || expr.op == Op::subtract ||
                        (expr.op == Op::multiply && args[0] != args[1]) || (expr.op == Op::divide && !args[1]) ||
                        (expr.op == Op::conditional && !args[0]);
    if (!affine && fault_ == nullptr) fault_ = &expr;
    return true;
  }

  bool let_varies(const Expr& mention, const std::vector<bool>& args) {
    const typed::Let& let = model_.lets[mention.ref];
    if (!let.body) return false;
    const std::pair key(mention.ref, args);
    if (const auto known = lets_.find(key); known != lets_.end()) return known->second;
    const Scoped inside(varying_, {});
    for (std::size_t i = 0; i < args.size(); ++i) {
      if (args[i]) varying_.insert(let.arguments[i]);
    }
    const bool result = varies(*let.body);
    return lets_[key] = result;
  }

  const typed::Model& model_;
  std::set<int> varying_;
  std::map<std::pair<int, std::vector<bool>>, bool> lets_;
  const Expr* fault_ = nullptr;
};

const Expr& behind_names(const typed::Model& model, const Expr& expr) {
  const Expr* inner = &expr;
  while (inner->op == Op::let && inner->args.empty() && model.lets[inner->ref].body)
    inner = model.lets[inner->ref].body.get();
  return *inner;
}

/// The x of bernoulli(sigmoid(x)) or normal(x, sd); negative for any other form.
int observed_state(const typed::Model& model, const Expr& distribution) {
  const Expr* inner = &behind_names(model, distribution);
  if (inner->op == Op::bernoulli) {
    inner = &behind_names(model, *inner->args[0]);
    if (inner->op != Op::sigmoid) return -1;
  } else if (inner->family() == nullptr || inner->family()->name != "normal" ||
             !states_mentioned(model, inner->args[1]).empty()) {
    return -1;
  }
  inner = &behind_names(model, *inner->args[0]);
  return inner->op == Op::state ? inner->ref : -1;
}

void check_level(const typed::Model& model, typed::State& state, Diagnostics& diagnostics) {
  if (!states_mentioned(model, state.start).empty()) {
    diagnostics.error(Code::real_state, state.start->span, "the `start` of a real state cannot mention a state");
  }
  std::vector<std::string> parents;
  for (const auto& [parent, row_before] : states_mentioned(model, state.step)) {
    if (row_before) continue;
    parents.push_back(fmt::format("'{}'", model.states[parent].name));
    state.parent = parent;
  }
  if (parents.empty()) return;
  if (parents.size() > 1) {
    diagnostics.error(Code::real_state, state.step->span, "a real state has at most one parent, but this mentions {}",
                      spoken_list(parents));
  } else if (const Expr* fault = Affinity(model).fault_in(*state.step)) {
    diagnostics.error(Code::real_state, fault->span, "{} is not affine in {}", quote(fault->span), parents[0])
        .hint("write `diffuse(kappa * {} + omega)`; the variance is the exponential of that",
              model.states[state.parent].name);
  }
}

void reject_given(const Expr& expr, Diagnostics& diagnostics) {
  if (!expr.given.empty()) diagnostics.error(Code::real_state, expr.span, "a model with real states has no `given`");
  for (const ExprPtr& arg : expr.args) reject_given(*arg, diagnostics);
}

}  // namespace

void check_real_states(typed::Model& model, Diagnostics& diagnostics) {
  const auto real = std::ranges::find_if(model.states, is_real_state);
  if (real == model.states.end()) return;
  // A state without a start has an error of its own.
  const auto finite = std::ranges::find_if(
      model.states, [](const typed::State& state) { return state.start && !is_real_state(state); });
  if (finite != model.states.end()) {
    diagnostics
        .error(Code::real_state, finite->span, "a model's states are all finite or all real, and '{}' is finite",
               finite->name)
        .note(real->span, "'{}' is real", real->name)
        .hint("a `grid` makes a real state finite");
    return;
  }
  if (model.episodes)
    diagnostics.error(Code::real_state, model.episodes->span, "a model with real states has no `episodes`");
  for (const ExprPtr& root : clauses_of(model)) reject_given(*root, diagnostics);
  for (typed::State& state : model.states) check_level(model, state, diagnostics);
  for (typed::Likelihood& observation : model.observations) {
    if (states_mentioned(model, observation.distribution).empty()) continue;
    observation.real_state = observed_state(model, *observation.distribution);
    if (observation.real_state >= 0) continue;
    diagnostics
        .error(Code::real_state, observation.distribution->span,
               "the filter has no update for this way of observing a real state")
        .hint("write `bernoulli(sigmoid(x))` or `normal(x, sd)`, where x is the state alone and sd mentions no state");
  }
}

}  // namespace hunch::check
