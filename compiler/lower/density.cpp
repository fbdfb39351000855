#include "compiler/lower/density.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/lower/filter.hpp"
#include "compiler/lower/formulas.hpp"
#include "compiler/lower/hgf.hpp"

namespace hunch::lower {
namespace {

Term log_normal(Term x, Term mean, Term sd) {
  const Term log_height = -0.5 * std::log(2 * std::numbers::pi) - log(sd);
  return log_height - 0.5 * square((x - mean) * (1 / sd));
}

Term log_gamma_function(Term x) { return map(fn::lgamma, {x}); }
Term times_log(Term factor, Term x) { return map(fn::xlogy, {factor, x}); }

Term log_of_family(Op family, Term a, Term b, Term x) {
  switch (family) {
    case Op::normal: return log_normal(x, a, b);
    case Op::lognormal: return select(0 < x, log_normal(log(x), a, b) - log(x), -infinity);
    case Op::beta: {
      const Term log_height = log_gamma_function(a + b) - log_gamma_function(a) - log_gamma_function(b);
      return select(0 <= x && x <= 1, log_height + times_log(a - 1, x) + times_log(b - 1, 1 - x), -infinity);
    }
    case Op::gamma: return select(0 <= x, a * log(b) - log_gamma_function(a) + times_log(a - 1, x) - b * x, -infinity);
    default: return select(a <= x && x <= b, 0 - log(b - a), -infinity);
  }
}

Term mean_of_family(Op family, Term a, Term b) {
  switch (family) {
    case Op::normal: return a;
    case Op::lognormal: return exp(a + 0.5 * square(b));
    case Op::beta: return a / (a + b);
    case Op::gamma: return a / b;
    default: return 0.5 * (a + b);
  }
}

void check_arguments(Density& density, Sites& sites, const Expr& expr) {
  const auto require = [&](int i, Term holds, const char* rule) {
    const Term x = i == 0 ? density.first : density.second;
    const Span& span = expr.args[i]->span;
    density.status.fail_if(sites.unless_underflow(span, quote(span) + " is {}", rule), !(is_finite(x) && holds), {}, x);
  };
  const Term a = density.first;
  const Term b = density.second;
  const Term anything = constant(*a.graph, 1, Sort::flag);
  if (expr.op == Op::normal || expr.op == Op::lognormal) {
    require(0, anything, "a mean must be a finite number");
    require(1, 0 < b, "a standard deviation must be positive and finite; give the parameter a lower bound above 0");
  } else if (expr.op == Op::uniform_density) {
    require(0, anything, "the limits of uniform(lo, hi) must be finite");
    require(1, a < b, "in uniform(lo, hi), hi must be finite and above lo");
  } else {
    const char* rule = "both arguments of beta(...) and gamma(...) must be positive and finite";
    require(0, 0 < a, rule);
    require(1, 0 < b, rule);
  }
}

Density forecast_density(Lowering& lowering, const Expr& expr) {
  const typed::Likelihood& observation = lowering.model.observations[expr.ref];
  Density density = lower_density(lowering, *observation.distribution);
  if (observation.real_state >= 0) {
    density.second = map(fn::sqrt, {lowering.hgf().forecast(observation.real_state).variance + square(density.second)});
    return density;
  }
  const States& states = lowering.structure.observed_by(expr.ref);
  if (states.empty()) return density;
  density.mixed = lowering.axes_of(states);
  density.weights = lowering.filter().forecast(states, expr.given);
  density.status.close_over(density.mixed);
  return density;
}

}  // namespace

Term Density::log_at(Term x) const {
  const Term each = log_of_family(family, first, second, x);
  if (mixed.empty()) return each;
  const Term possible = select(0 < weights, each, -infinity);
  const Term top = largest(primal(possible), mixed);
  const Term shift = select(is_finite(top), top, 0);
  return shift + log(sum(weights * exp(possible - shift), mixed));
}

Term Density::mean() const {
  const Term each = mean_of_family(family, first, second);
  return mixed.empty() ? each : sum(weights * each, mixed);
}

Density lower_density(Lowering& lowering, const Expr& expr, const Context& context) {
  if (expr.op == Op::forecast_observation) return forecast_density(lowering, expr);
  const Value a = lowering.value(*expr.args[0], context);
  const Value b = lowering.value(*expr.args[1], context);
  Density density{expr.op, a.term, b.term, derived(a.term, {&a, &b})};
  check_arguments(density, lowering.sites, expr);
  density.status.known = all_of(density.status.known, density.status.known.axes());
  return density;
}

int infinite_density_site(Sites& sites, const Expr& expr) {
  return sites.error(
      expr.span, "the density " + quote(expr.span) + " is not finite at {}",
      "a beta or gamma density with a shape below 1 is infinite at its edge; move such values inside it");
}

}  // namespace hunch::lower
