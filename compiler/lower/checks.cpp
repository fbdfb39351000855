#include "compiler/lower/checks.hpp"

#include <fmt/format.h>

#include "compiler/diagnostics/diagnostics.hpp"

namespace hunch::lower {

int Sites::add(const Span& span, std::string problem, std::string hint, bool underflow) {
  const auto [found, added] = ids_.emplace(std::tuple(span.source.get(), span.begin, span.end, problem), sites_.size());
  if (added) sites_.push_back({span.location(), span.excerpt(), std::move(problem), std::move(hint), underflow});
  return found->second;
}

void Checks::raise(int site, Fault fault, const Sink& sink) {
  if (only_underflow_ && !sites_.list()[site].underflow) return;
  fault = anywhere(fault, ir::unite(fault.bad.axes(), fault.quoted.exists() ? fault.quoted.axes() : Axes{}));
  const Term bad = sink.when.exists() ? sink.when && fault.bad : fault.bad;
  if (bad.is(0) || !raised_.emplace(site, bad.id, sink.purposes, sink.owner.id).second) return;
  if (bad.node().name.empty()) named(bad, graph_.origins[graph_.origin].name + "_fails");

  ir::Call check{.text = "io.fail",
                 .args = {constant(graph_, site, Sort::level), bad},
                 // A fault belongs to a run, so it cannot be found before there is one.
                 .stage = bad.node().stage == Stage::constant ? Stage::params : Stage::constant,
                 .purposes = sink.purposes,
                 .guards = {bad},
                 .owner = sink.owner};
  // What is settled before the rows is the quickest to test.
  const auto is_early = [](Term flag) { return available(flag.node().stage, Stage::params) || flag.node().rare; };
  if (!is_early(bad)) {
    Term first = bad;
    while (first.applies(fn::both)) first = first.arg(0);
    if (is_early(fault.bad) || is_early(first))
      check.guards.insert(check.guards.begin(), is_early(fault.bad) ? fault.bad : first);
  }
  if (fault.quoted.exists()) check.args.push_back(fault.quoted);
  call(graph_, check);
}

void Checks::raise(const Faults& faults, const Sink& sink) {
  for (const auto& [site, fault] : faults) raise(site, fault, sink);
}

void Checks::require(const Value& value, const Span& span, const std::string& what, const std::string& hint,
                     Sink sink) {
  raise(value.faults, sink);
  const Term missing = !all_of(value.known, value.known.axes());
  sink.when = sink.when.exists() ? sink.when && missing : missing;
  for (const Gap& gap : value.gaps) {
    const std::string problem = fmt::format("{} is missing, because {} is", what, quote(gap.expr->span));
    raise(sites_.error(gap.expr->span, problem, hint), {!gap.known}, sink);
    if (gap.known.id == value.known.id) return;
  }
  raise(sites_.error(span, what + " is missing", hint), {missing}, sink);
}

void Checks::reject_nan(Value& result, const Value& operand, const Expr& expr, const Axes& dimensions) const {
  if (operand.term.node().tame) return;
  std::vector<std::string> suspects;
  for (const Expr* suspect : operand.suspects) suspects.push_back(quote(suspect->span));
  std::string hint = "0 / 0, inf - inf, 0 * inf and the log or root of a negative number have no value";
  if (!suspects.empty()) hint += "; look at " + spoken_list(suspects);
  const int site = sites_.unless_underflow(expr.span, quote(expr.span) + " is not a number (NaN)", hint);
  result.fail_if(site, is_nan(operand.term), dimensions);
}

void Checks::expect_distribution(Value& value, const Span& span, AxisId axis) const {
  if (value.is_distribution) return;
  constexpr double tolerance = 1e-6;
  const Term p = primal(value.term);
  const Term total = sum(p, {axis});
  const std::string subject = quote(span) + " is not a distribution: ";
  value.fail_if(sites_.error(span, subject + "it has the entry {}", "a probability is never negative"), p < 0, {axis},
                p);
  value.fail_if(
      sites_.unless_underflow(span, subject + "it sums to {}", "make it sum to 1, or write normalize(...) around it"),
      !(map(fn::abs, {total - 1}) <= tolerance), {}, total);
  value.is_distribution = true;
}

Term Checks::in_doubles() const { return context(graph_, "Setup::can_underflow", Sort::flag, Stage::constant); }

}  // namespace hunch::lower
