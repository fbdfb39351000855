#include "compiler/lower/likelihood.hpp"

#include <fmt/format.h>

#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/lower/density.hpp"
#include "compiler/lower/formulas.hpp"

namespace hunch::lower {

Outcome lower_outcome(Lowering& lowering, const typed::Likelihood& declared, const Context& context) {
  Outcome outcome{lowering.value(*declared.subject, context)};
  lowering.checks.reject_nan(outcome.subject, Value(outcome.subject), *declared.subject, {});
  const Term y = outcome.subject.term;
  const Expr& right = *declared.distribution;
  if (right.type.kind == typed::Type::Kind::density) {
    const Density density = lower_density(lowering, right, context);
    outcome.law = density.status;
    outcome.log = density.log_at(y);
    outcome.mean = density.mean();
    if (density.family == Op::beta || density.family == Op::gamma) {
      const Term infinite = outcome.subject.known && !(outcome.log < infinity);
      outcome.law.fail_if(infinite_density_site(lowering.sites, right), infinite, infinite.axes(), y);
    }
    return outcome;
  }
  const typed::DomainId domain = right.type.domains[0];
  const AxisId axis = lowering.axis(domain, 0);
  outcome.law = lowering.distribution(right, axis, context);
  outcome.probability = index(outcome.law.term, {{axis, y}});
  outcome.exact_log = outcome.law.log.exists();
  outcome.log = outcome.exact_log ? index(outcome.law.log, {{axis, y}}) : log(outcome.probability);
  const Term level = level_at(lowering.graph, axis);
  const bool numbered = !lowering.model.domains[domain].numbers.empty();
  outcome.mean =
      expectation(outcome.law.term, numbered ? lowering.number_of(level, domain) : map(fn::number, {level}), axis);
  return outcome;
}

int impossible_site(Lowering& lowering, int observation) {
  std::vector<std::string> names;
  const typed::Likelihood* first = nullptr;
  for (int o = 0; o < std::ssize(lowering.model.observations); ++o) {
    if (observation < 0 ? lowering.structure.observed_by(o).empty() : o != observation) continue;
    if (first == nullptr) first = &lowering.model.observations[o];
    names.push_back("'" + lowering.model.observations[o].name + "'");
  }
  const std::string problem =
      fmt::format("the observation of {} on this row is impossible: it has probability zero", spoken_list(names));
  return lowering.sites.unless_underflow(
      first != nullptr ? first->span : lowering.model.states.front().span, problem,
      lowering.model.estimate
          ? "an estimated table gives zero to what it has not yet seen, unless `estimate` has a `pseudocount`"
          : "check the row in the data, or let the observer allow for it, as in 0.99 * p + 0.01 * uniform");
}

Evidence lower_evidence(Lowering& lowering, int observation, View view) {
  const typed::Likelihood& declared = lowering.model.observations[observation];
  const Working working(lowering, declared);
  const Context context{.view = view};
  const Value when = lowering.condition(declared.when, context);
  const Outcome outcome = lower_outcome(lowering, declared, context);
  const Term offered = when.term && outcome.subject.known;
  Evidence evidence{named(offered && outcome.law.known, declared.name + "_seen"), outcome.subject.term};

  Checks& checks = lowering.checks;
  const Term live = lowering.row.live;
  checks.raise(when.faults, {live});
  checks.raise(outcome.subject.faults, {live && when.term});
  checks.raise(outcome.law.faults, {live && offered});

  const States& states = lowering.structure.observed_by(observation);
  if (states.empty() || declared.real_state >= 0) {
    evidence.log_factor = select(evidence.seen, outcome.log, 0);
    if (!states.empty()) return evidence;
    const Term impossible = outcome.exact_log ? !is_finite(outcome.log) : vanishes(outcome.probability);
    checks.raise(impossible_site(lowering, observation), {impossible}, {live && evidence.seen});
    return evidence;
  }
  Term likelihood = outcome.probability;
  evidence.log_factor = lowering.real(0);
  if (!likelihood.exists()) {
    const Term top = largest(primal(outcome.log), outcome.log.axes());
    const Term shift = named(select(is_finite(top), top, 0), declared.name + "_log_peak");
    likelihood = exp(outcome.log - shift);
    evidence.log_factor = select(evidence.seen, shift, 0);
  }
  evidence.likelihood = named(select(evidence.seen, likelihood, 1), declared.name + "_likelihood");
  return evidence;
}

Value score_of(Lowering& lowering, int response, const Outcome& outcome) {
  const typed::Likelihood& declared = lowering.model.responses[response];
  Value law = outcome.law;
  law.faults = only_if(law.faults, outcome.subject.known);
  Value score = derived(named(outcome.log, declared.name + "_score"), {&outcome.subject, &law});
  if (!outcome.exact_log) {
    const Term lost = lowering.checks.in_doubles() && outcome.probability < near_underflow;
    score.fail_if(lowering.sites.underflow(declared.span), lost);
  }
  return score;
}

}  // namespace hunch::lower
