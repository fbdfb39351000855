#include "compiler/lower/density.hpp"

#include <map>

#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/lower/filter.hpp"
#include "compiler/lower/formulas.hpp"
#include "compiler/lower/hgf.hpp"

namespace hunch::lower {
namespace {

/// Applies one of a family's kernels.
Term apply_kernel(const typed::Family& family, const std::string& name, int cost, const Terms& operands,
                  Sort sort = Sort::real) {
  return map(operands[0].graph->adopt({.family = family.name, .cost = cost, .sort = sort}, name), operands);
}

void check_arguments(Density& density, Sites& sites, const Expr& expr) {
  const typed::Family& family = *density.family;
  for (std::size_t i = 0; i < family.arguments.size(); ++i) {
    const typed::Family::Argument& argument = family.arguments[i];
    Terms operands{density.arguments[i]};
    for (const std::string_view other : argument.compared_with)
      operands.push_back(density.arguments[family.index_of(other)]);
    std::vector<double> constants;
    for (const Term operand : operands) {
      if (operand.constant()) constants.push_back(*operand.constant());
    }
    if (constants.size() == operands.size() && argument.is_valid(constants)) continue;
    const std::string name(argument.name);
    const Span& span = expr.args[i]->span;
    density.status.fail_if(
        sites.unless_underflow("bad_" + name, span, quote(span) + " is {}", std::string(argument.hint)),
        flaw(!apply_kernel(family, "valid_" + name, 2, operands, Sort::flag), operands[0]));
  }
}

Density forecast_density(Lowering& lowering, const Expr& expr) {
  const typed::Likelihood& observation = lowering.model.observations[expr.ref];
  Density density = lower_density(lowering, *observation.distribution);
  if (observation.real_state >= 0) {
    Term& sd = density.arguments[1];
    sd = map(fn::sqrt, {lowering.hgf().forecast(observation.real_state).variance + square(sd)});
    return density;
  }
  const States& states = lowering.state_graph.observed_by(expr.ref);
  if (states.empty()) return density;
  density.mixed = lowering.axes_of(states);
  density.weights = lowering.filter().forecast(states, expr.given);
  density.status.close_over(density.mixed);
  return density;
}

}  // namespace

Term Density::log_at(Term x) const {
  std::map<std::string_view, Term> known{{"x", x}};
  for (std::size_t i = 0; i < arguments.size(); ++i) known[family->arguments[i].name] = arguments[i];
  const std::string subject = x.graph->origins[x.graph->origin].name;
  Term each;
  for (const typed::Family::Formula& formula : family->formulas) {
    Terms operands;
    for (const std::string_view operand : formula.operands) operands.push_back(known.at(operand));
    const std::string name(formula.name);
    each = known[formula.name] = labelled(apply_kernel(*family, name, formula.cost, operands), subject + "_" + name);
  }
  if (mixed.empty()) return each;
  const Term possible = select(0 < weights, each, -infinity);
  const Term top = largest(primal(possible), mixed);
  const Term shift = map(fn::filter::log_peak, {top});
  return shift + log(sum(weights * exp(possible - shift), mixed));
}

Term Density::mean() const {
  const Term each = apply_kernel(*family, "mean", 5, arguments);
  return mixed.empty() ? each : sum(weights * each, mixed);
}

Term Density::draw(Term stream) const {
  Terms operands{stream};
  operands.insert(operands.end(), arguments.begin(), arguments.end());
  constexpr int cost = 100;
  return apply_kernel(*family, "draw", cost, operands);
}

Density lower_density(Lowering& lowering, const Expr& expr, const Context& context) {
  if (expr.op == Op::forecast_observation) return forecast_density(lowering, expr);
  Density density{expr.family(), {}, certain(lowering.real(0))};
  for (const auto& arg : expr.args) {
    const Value argument = lowering.value(*arg, context);
    density.arguments.push_back(argument.term);
    density.status = derived(argument.term, {&density.status, &argument});
  }
  check_arguments(density, lowering.sites, expr);
  density.status.known = all_of(density.status.known, density.status.known.axes());
  return density;
}

}  // namespace hunch::lower
