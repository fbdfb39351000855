// Forecasts and updates. runtime/kernel/inference/hgf.hpp has the formulas.
#include "compiler/lower/hgf.hpp"

#include <fmt/format.h>

#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/lower/density.hpp"
#include "compiler/model/types.hpp"

namespace hunch::lower {
namespace {

constexpr const char* missing_hint = "say what happens then, with `if known(...) then ... else ...`";

}  // namespace

void Hgf::run() {
  for (int state = 0; state < std::ssize(model_.states); ++state) {
    if (check::is_real(model_.states[state])) update(state);
  }
}

Axes Hgf::naming(int state, int set) {
  const auto [found, is_new] = namings_.try_emplace({state, set});
  for (const AxisId own : is_new ? entries(state) : Axes{}) {
    const ir::Axis like = lowering_.graph.axes[own];
    found->second.push_back(lowering_.graph.add_axis(like.name, like.size, like.domain));
  }
  return found->second;
}

Term Hgf::mention(int state, bool row_before) {
  return map(fn::state_mean, {row_before || !model_.states[state].drift ? previous(state).mean : forecast(state).mean});
}

Slope Hgf::slope(Term term, int state) {
  return slope_of(term, {mention(state, false), mention(state, true)}, entries(state), naming(state));
}

bool Hgf::mentions(const typed::ExprPtr& clause, int state) const {
  return clause && ir::contains(lowering_.state_graph.mentions(*clause).real, state);
}

void Hgf::forbid(Term flag, const Span& span, const std::string& problem, const std::string& hint) {
  flag = any_of(flag, flag.axes());
  if (holds_of_every_cell(flag, [](double holds) { return holds != 0; }))
    Diagnostic(Code::real_state, span, "{}", problem).hint("{}", hint).raise();
  lowering_.checks.raise(lowering_.sites.error("not_allowed", span, problem, hint), flag);
}

Gaussian Hgf::previous(int state) {
  if (const auto found = previous_.find(state); found != previous_.end()) return found->second;
  const typed::State& declared = model_.states[state];
  const InDeclaration scope(lowering_, declared);
  const Term starts = lowering_.row.starts_sequence;
  const Member start = lower_member(lowering_, *declared.start);
  lowering_.checks.require(start.status, declared.start->span,
                           fmt::format("the start of the state '{}'", declared.name), missing_hint, {starts});
  const auto slot = [&](const char* role, Term value) {
    return carry(lowering_.graph, declared.name + role, Sort::real, entries(state), Stage::data, starts, value);
  };
  const Gaussian slots{slot("_mean", start.arguments[0]), slot("_variance", square(start.arguments[1]))};
  lowering_.later([=, this] {
    assign(slots.mean, belief(state).mean);
    assign(slots.variance, belief(state).variance);
  });
  return previous_[state] = slots;
}

/// An argument of the state's `diffuse`, checked.
Term Hgf::clause(int state, const Expr& expr) {
  if (const auto found = clauses_.find(&expr); found != clauses_.end()) return found->second;
  Value v = lowering_.value(expr);
  lowering_.checks.reject_nan(v, Value(v), expr, entries(state));
  lowering_.checks.require(v, expr.span, fmt::format("the step of the state '{}'", model_.states[state].name),
                           missing_hint, {});
  return clauses_[&expr] = v.term;
}

Gaussian Hgf::forecast(int state) {
  if (const auto found = forecasts_.find(state); found != forecasts_.end()) return found->second;
  const typed::State& declared = model_.states[state];
  Gaussian expected = previous(state);
  if (!declared.step) return expected;
  const InDeclaration scope(lowering_, declared);
  const Term diffusion = named(exp(clause(state, *declared.step)), declared.name + "_diffusion");
  expected.variance =
      named(map(fn::hgf::forecast_variance, {expected.variance, diffusion}), declared.name + "_forecast_variance");
  if (!declared.drift) return forecasts_[state] = expected;

  const Term drift = labelled(clause(state, *declared.drift), declared.name + "_drift");
  const Term last = mention(state, true);
  const auto reaches = [&](Term term) { return slope_of(term, {last}, entries(state), naming(state)).reached; };
  forbid(reaches(drift) && !reaches(last), declared.drift->span,
         fmt::format("the drift of an entry of '{}' mentions another of its entries", declared.name),
         "the entries are independent states; give those that drive the others a state of their own");
  expected.mean = named(expected.mean + drift, declared.name + "_forecast_mean");
  return forecasts_[state] = expected;
}

/// The mean is that of the classic rule, unless it is given.
Gaussian Hgf::updated_by(int state, const Message& all, Term mean) {
  const typed::State& declared = model_.states[state];
  const Gaussian expected = forecast(state);
  const Term shrinkage = named(map(fn::hgf::shrinkage, {expected.variance, all.gain}), declared.name + "_shrinkage");
  const Term variance = named(expected.variance / shrinkage, declared.name + "_variance");
  const int site = lowering_.sites.error(
      "bad_precision", declared.span,
      fmt::format("the precision of the state '{}' is {{}}, which is not positive and finite", declared.name),
      "the Gaussian approximation fails when the volatility is too high; lower it, narrow its parameter's bounds, or "
      "declare `update enhanced`");
  lowering_.checks.raise(site, map(fn::hgf::bad_precision, {shrinkage, expected.variance}));
  return {mean.exists() ? mean : map(fn::hgf::updated_mean, {expected.mean, variance, all.error}), variance};
}

Gaussian Hgf::enhanced(int state, const std::vector<Child>& children) {
  const Gaussian expected = forecast(state);
  Term error = lowering_.real(0);
  for (const Child& child : children) error = error + send(state, child).error;
  const Term move = named(expected.variance * error, model_.states[state].name + "_move");
  Term gain = lowering_.real(0);
  for (const Child& child : children) {
    const Term odds = child.odds + child.kappa * as_named(state, move);
    const Term own =
        map(fn::hgf::child_gain, {child.kappa, map(fn::sigmoid, {odds}), map(fn::hgf::error_at, {odds, child.ratio})});
    gain = gain + gathered(state, child.sends, map(fn::max, {own, own.real(0)}), child.axes);
  }
  return updated_by(state, {gain}, expected.mean + move);
}

Gaussian Hgf::unbounded(int state, const std::vector<Child>& children) {
  const typed::State& declared = model_.states[state];
  const auto label = [&](Term term, const char* role) { return named(term, declared.name + "_" + role); };
  const auto of_child = [&](const auto& part_of) {
    Term total = lowering_.real(0);
    for (const Child& child : children) total = total + gathered(state, child.sends, part_of(child), child.axes);
    return total;
  };
  const Term count = of_child([&](const Child&) { return lowering_.real(1); });
  if (children.size() > 1 || !children[0].axes.empty()) {
    lowering_.checks.raise(
        lowering_.sites.error(
            "two_children", declared.span,
            fmt::format("two children of the volatility parent '{}' are updated on this row", declared.name),
            "`update unbounded` has a formula for one; use `update enhanced`"),
        1 < count);
  }
  const Term kappa = of_child([](const Child& child) { return child.kappa; });
  const Term odds = label(of_child([](const Child& child) { return child.odds; }), "odds");
  const Term ratio = label(of_child([](const Child& child) { return child.ratio; }), "ratio");
  const Term delta = of_child([](const Child& child) { return child.delta; });
  const Gaussian expected = forecast(state);
  const Term s = expected.variance;

  const Term w = map(fn::sigmoid, {odds});
  const Term first_precision = label(map(fn::hgf::concave_precision, {s, kappa, w}), "first_precision");
  const Term first_move = label(map(fn::hgf::child_error, {kappa, w, delta}) / first_precision, "first_move");

  const Term mode = label(map(fn::hgf::lambert_mode, {s, kappa, odds, ratio}), "move_to_mode");
  const Term w_there = label(map(fn::sigmoid, {odds + kappa * mode}), "weight_at_mode");
  const Term delta_there = label(map(fn::hgf::error_at, {odds + kappa * mode, ratio}), "error_at_mode");
  const Term curvature = 1 / s + map(fn::hgf::child_gain, {kappa, w_there, delta_there});
  const Term second_precision =
      label(select(0 < curvature, curvature, map(fn::hgf::concave_precision, {s, kappa, w_there})), "second_precision");
  const Term second_move = label(
      mode + (map(fn::hgf::child_error, {kappa, w_there, delta_there}) - mode / s) / second_precision, "second_move");

  const auto energy = [&](Term move) { return map(fn::hgf::energy, {odds + kappa * move, ratio, move, s}); };
  const Term share = label(map(fn::sigmoid, {energy(second_move) - energy(first_move)}), "second_share");
  const Term gap = second_move - first_move;
  const Term has_second = is_finite(second_move) && is_finite(second_precision);
  const Term move = select(has_second, first_move + share * gap, first_move);
  const Term variance = select(
      has_second, map(fn::hgf::mixed_variance, {share, first_precision, second_precision, gap}), 1 / first_precision);
  const Gaussian belief{expected.mean + select(0 < count, move, 0), label(select(0 < count, variance, s), "variance")};
  lowering_.checks.raise(
      lowering_.sites.error("bad_variance", declared.span,
                            fmt::format("the variance of the state '{}' is {{}}", declared.name),
                            "the filter has run away; lower the volatility, or narrow its parameter's bounds"),
      flaw(!(0 < belief.variance && belief.variance < infinity), belief.variance));
  return belief;
}

Hgf::Update Hgf::update(int state) {
  if (const auto found = updates_.find(state); found != updates_.end()) return found->second;
  const typed::State& declared = model_.states[state];
  forecast(state);
  std::vector<Message> messages = other_messages(state);
  std::vector<Child> children;
  for (int child = 0; child < std::ssize(model_.states); ++child) {
    if (!mentions(model_.states[child].step, state)) continue;
    children.push_back(volatility_child(state, child));
    const InDeclaration scope(lowering_, model_.states[child]);
    messages.push_back(send(state, children.back()));
  }

  const InDeclaration scope(lowering_, declared);
  Message all{lowering_.real(0), lowering_.real(0), lowering_.flag(false)};
  for (const Message& message : messages)
    all = {all.gain + message.gain, all.error + message.error, all.sent || message.sent};
  using Rule = typed::Update::Rule;
  const Rule rule = children.empty() ? Rule::classic : model_.update.rule;
  const Gaussian belief = rule == Rule::classic    ? updated_by(state, all)
                          : rule == Rule::enhanced ? enhanced(state, children)
                                                   : unbounded(state, children);
  named(belief.mean, declared.name + "_mean");
  lowering_.checks.raise(
      lowering_.sites.error(
          "bad_mean", declared.span, fmt::format("the mean of the state '{}' is {{}}", declared.name),
          "the filter has run away; lower the volatility or the drift, or narrow their parameters' bounds"),
      flaw(!is_finite(belief.mean), belief.mean));
  return updates_[state] = {belief, all.sent};
}

}  // namespace hunch::lower
