// Real states must have a shape for which the Hierarchical Gaussian Filter has updates (Mathys et al. 2011, 2014). What
// depends on which entries of a vector are meant is checked in the lowering.
#include <algorithm>
#include <map>

#include "compiler/check/rules/affinity.hpp"
#include "compiler/check/rules/rules.hpp"
#include "compiler/model/mentions.hpp"

namespace hunch::check {
namespace {

using Form = typed::Link::Form;

class RealStates {
 public:
  RealStates(typed::Model& model, Diagnostics& diagnostics) : model_(model), diagnostics_(diagnostics) {}

  void check() {
    if (model_.episodes) refuse(model_.episodes->span, "a model with real states has no `episodes`");
    if (model_.estimate && !std::ranges::all_of(model_.states, is_real)) {
      refuse(model_.estimate->span, "a model with both real and finite states has no `estimate`")
          .hint("let the tables learn by `dirichlet`, or fit them as parameters `in simplex`");
    }
    for (const ExprPtr& root : clauses_of(model_)) for_each_part(root, [&](const Expr& part) { reading(part); });
    for (int s = 0; s < std::ssize(model_.states); ++s) {
      if (is_real(model_.states[s])) {
        real_state(s);
      } else {
        finite_state(model_.states[s]);
      }
    }
    for (typed::Likelihood& observation : model_.observations) {
      if (mentions_real(observation.distribution)) observation.link = link_of(observation.distribution, true);
    }
    for (const auto& [child, parents] : parents_) reject_circle(child);
    if (model_.update.rule != typed::Update::Rule::classic) reject_other_evidence();
  }

 private:
  Diagnostic& refuse(const Span& span, const std::string& problem) {
    return diagnostics_.error(Code::real_state, span, "{}", problem);
  }

  [[nodiscard]] bool mentions_real(const ExprPtr& expr) const {
    return std::ranges::any_of(states_in(model_, expr), [&](int state) { return is_real(model_.states[state]); });
  }

  [[nodiscard]] const ExprPtr& behind_names(const ExprPtr& expr) const {
    const bool is_name = expr->op == Op::let && expr->args.empty() && model_.lets[expr->ref].body;
    return is_name ? behind_names(model_.lets[expr->ref].body) : expr;
  }

  void reading(const Expr& part) {
    if (!part.given.empty()) refuse(part.span, "a model with real states has no `given`");
    if (part.op == Op::smoothed || part.op == Op::viterbi || part.op == Op::state_corrected_surprise)
      refuse(part.span, fmt::format("a model with real states has no {}", quote(part.span)));
  }

  /// The states that it mentions, if it is affine in them.
  std::vector<int> affine_in(const ExprPtr& expr) {
    const Expr* fault = expr ? where_not_affine(model_, *expr) : nullptr;
    if (fault == nullptr) return states_in(model_, expr);
    refuse(fault->span, fmt::format("{} is not affine in the real states", quote(fault->span)))
        .hint(
            "write a sum of states, each times a slope, plus an offset, as in `kappa * x + omega`; slopes, offsets, "
            "indices and conditions may mention no state. `diffuse` takes the logarithm of the variance, so it needs "
            "no `exp`");
    return {};
  }

  void allow_one(const std::vector<int>& states, const Span& span, std::string_view role) {
    if (states.size() <= 1) return;
    std::vector<std::string> names;
    for (const int state : states) names.push_back(fmt::format("'{}'", model_.states[state].name));
    refuse(span, fmt::format("there can be only one {} parent, but this mentions {}", role, spoken_list(names)));
  }

  void real_state(int index) {
    const typed::State& state = model_.states[index];
    if (!states_in(model_, state.start).empty())
      refuse(state.start->span, "the `start` of a real state cannot mention a state");
    if (!state.step) return;
    const std::vector<int> volatility = affine_in(state.step);
    allow_one(volatility, state.step->span, "volatility");
    for (const int parent : volatility) {
      parents_[index].emplace(parent, state.step->span);
      volatility_parents_.insert(parent);
    }
    for (const int parent : affine_in(state.drift)) {
      if (parent == index) continue;
      parents_[index].emplace(parent, state.drift->span);
      other_evidence_.emplace(parent, state.drift->span);
    }
  }

  void finite_state(typed::State& state) {
    for (const ExprPtr& clause : {state.start, state.step}) {
      if (!mentions_real(clause)) continue;
      if (state.kind == typed::State::Kind::fresh) {
        state.link = link_of(clause, false);
      } else {
        refuse(clause->span, fmt::format("'{}' has a `start`, so it cannot mention a real state", state.name))
            .hint("draw a finite state afresh, with `~ bernoulli(sigmoid(x))` or `~ softmax(x)`, and mention that");
      }
    }
  }

  typed::Link link_of(const ExprPtr& right, bool observed) {
    const Expr& whole = *behind_names(right);
    typed::Link link;
    if (whole.op == Op::softmax) link = {Form::softmax, whole.args[0]};
    if (whole.op == Op::bernoulli && behind_names(whole.args[0])->op == Op::sigmoid)
      link = {Form::logistic, behind_names(whole.args[0])->args[0]};
    if (whole.family() == &typed::family_named("normal")) {
      const ExprPtr& sd = behind_names(whole.args[1]);
      const bool is_plain = states_in(model_, sd).empty();
      if (is_plain || sd->op == Op::exp) link = {Form::normal, whole.args[0], is_plain ? nullptr : sd->args[0]};
    }
    if (link.form == Form::none) {
      refuse(right->span, "the filter has no update for this way of depending on a real state")
          .hint("write `bernoulli(sigmoid(a))`{} `softmax(a)`{}, where a is affine in the states",
                observed ? "," : " or", observed ? ", `normal(a, sd)` or `normal(a, exp(h))`" : "");
      return link;
    }
    const std::vector<int> noise = affine_in(link.noise);
    if (link.noise) allow_one(noise, link.noise->span, "noise");
    for (const int parent : noise) other_evidence_.emplace(parent, right->span);
    for (const int state : affine_in(link.affine)) {
      other_evidence_.emplace(state, right->span);
      for (const int parent : noise) parents_[state].emplace(parent, link.noise->span);
    }
    return link;
  }

  void reject_circle(int start) {
    std::set<int> seen;
    for (std::vector<int> waiting{start}; !waiting.empty() && !has_circle_;) {
      const auto found = parents_.find(waiting.back());
      waiting.pop_back();
      if (found == parents_.end()) continue;
      for (const auto& [parent, span] : found->second) {
        if (seen.insert(parent).second) waiting.push_back(parent);
        if (parent != start) continue;
        refuse(span, fmt::format("this makes '{}' its own parent", model_.states[start].name))
            .hint("real states form a hierarchy, in which a vector counts as one state");
        has_circle_ = true;
      }
    }
  }

  void reject_other_evidence() {
    for (const auto& [state, span] : other_evidence_) {
      if (!volatility_parents_.contains(state)) continue;
      refuse(span, fmt::format("'{}' is a volatility parent, so under this rule it can get no other evidence",
                               model_.states[state].name))
          .note(model_.update.span, "the rule is set here")
          .hint("use `update classic`, or a state of its own for each role");
    }
  }

  typed::Model& model_;
  Diagnostics& diagnostics_;
  std::map<int, std::map<int, Span>> parents_;  ///< Of any kind, with where each is mentioned.
  std::set<int> volatility_parents_;
  std::map<int, Span> other_evidence_;
  bool has_circle_ = false;
};

}  // namespace

void check_real_states(typed::Model& model, Diagnostics& diagnostics) {
  const int errors_before = diagnostics.count();
  if (std::ranges::any_of(model.states, is_real)) {
    RealStates(model, diagnostics).check();
  } else if (model.update.span.source) {
    diagnostics.error(Code::real_state, model.update.span, "`update` is for real states, and this model has none");
  }
  for (const typed::Likelihood& seen : model.observations) {
    if (!seen.distribution || seen.distribution->op == Op::missing || !is_vector(seen.subject->type)) continue;
    if (seen.link.form == Form::logistic || diagnostics.count() > errors_before) continue;
    diagnostics
        .error(Code::type_mismatch, seen.subject->span, "'{}' is a vector, which can only observe real states",
               seen.name)
        .hint("observe each entry by itself");
  }
}

}  // namespace hunch::check
