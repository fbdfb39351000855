#include "compiler/lower/likelihood.hpp"

#include <fmt/format.h>

#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/lower/density.hpp"
#include "compiler/lower/formulas.hpp"

namespace hunch::lower {

namespace {

/// One cell of a distribution's logarithm. Of a logistic one, no other is computed.
Term log_at(Term log, AxisId axis, Term level, const std::string& name) {
  const Term cell = index(log, {{axis, level}});
  const Term pushed = push_index(cell);
  return pushed.applies(fn::log_sigmoid)
             ? map(fn::log_sigmoid, {labelled(push_index(pushed.arg(0)), name + "_own_log_odds")})
             : cell;
}

}  // namespace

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
    if (const std::string_view hint = density.family->where_infinite; !hint.empty()) {
      // It would win any comparison.
      const Term infinite = outcome.subject.known && !(outcome.log < infinity);
      const int site =
          lowering.sites.error("infinite_density", right.span,
                               "the density " + quote(right.span) + " is not finite at {}", std::string(hint));
      outcome.law.fail_if(site, flaw(infinite, y), infinite.axes());
    }
    return outcome;
  }
  const typed::DomainId domain = right.type.domains[0];
  const AxisId axis = lowering.axis(domain, 0);
  outcome.law = lowering.distribution(right, axis, context);
  labelled(outcome.law.term, "p_" + declared.name);
  outcome.probability = index(outcome.law.term, {{axis, y}});
  outcome.exact_log = outcome.law.log.exists();
  outcome.log = outcome.exact_log ? log_at(outcome.law.log, axis, y, declared.name) : log(outcome.probability);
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
    if (observation < 0 ? lowering.state_graph.observed_by(o).empty() : o != observation) continue;
    if (first == nullptr) first = &lowering.model.observations[o];
    names.push_back("'" + lowering.model.observations[o].name + "'");
  }
  const std::string problem =
      fmt::format("the observation of {} on this row is impossible: it has probability zero", spoken_list(names));
  return lowering.sites.unless_underflow(
      "impossible", first != nullptr ? first->span : lowering.model.states.front().span, problem,
      lowering.model.estimate
          ? "an estimated table gives zero to what it has not yet seen, unless `estimate` has a `pseudocount`"
          : "check the row in the data, or let the observer allow for it, as in 0.99 * p + 0.01 * uniform");
}

Evidence lower_evidence(Lowering& lowering, int observation, View view) {
  const typed::Likelihood& declared = lowering.model.observations[observation];
  const InDeclaration scope(lowering, declared);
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

  const States& states = lowering.state_graph.observed_by(observation);
  if (states.empty() || declared.real_state >= 0) {
    evidence.log_factor = select(evidence.seen, outcome.log, 0);
    if (!states.empty()) return evidence;
    const Term impossible = outcome.exact_log ? !is_finite(outcome.log) : vanishes(outcome.probability);
    checks.raise(impossible_site(lowering, observation), impossible, {live && evidence.seen});
    return evidence;
  }
  Term likelihood = outcome.probability;
  evidence.log_factor = lowering.real(0);
  if (!likelihood.exists()) {
    const Term top = largest(primal(outcome.log), outcome.log.axes());
    const Term shift = named(map(fn::filter::log_peak, {top}), declared.name + "_log_peak");
    likelihood = exp(outcome.log - shift);
    evidence.log_factor = select(evidence.seen, shift, 0);
  }
  evidence.likelihood = labelled(select(evidence.seen, likelihood, 1), declared.name + "_likelihood");
  return evidence;
}

Value score_of(Lowering& lowering, int response, const Outcome& outcome) {
  const typed::Likelihood& declared = lowering.model.responses[response];
  Value law = outcome.law;
  law.faults = only_if(law.faults, outcome.subject.known);
  Value score = derived(labelled(outcome.log, declared.name + "_score"), {&outcome.subject, &law});
  if (!outcome.exact_log) {
    const Term lost = lowering.checks.in_doubles() && outcome.probability < near_underflow;
    score.fail_if(lowering.sites.underflow(declared.span), lost);
  }
  return score;
}

}  // namespace hunch::lower
