#include "compiler/lower/checks.hpp"

#include <fmt/format.h>

#include "compiler/diagnostics/diagnostics.hpp"

namespace hunch::lower {

namespace {

/// The flags that a conjunction is made of, as far as there is any point in testing each.
void add_conjuncts(Term flag, Terms& conjuncts) {
  constexpr std::size_t worth_testing = 8;
  if (!flag.applies(fn::both) || !flag.node().name.empty() || conjuncts.size() >= worth_testing)
    return conjuncts.push_back(flag);
  add_conjuncts(flag.arg(0), conjuncts);
  add_conjuncts(flag.arg(1), conjuncts);
}

}  // namespace

int Sites::add(std::string_view role, const Span& span, std::string problem, std::string hint, bool underflow) {
  const auto [found, added] =
      list_.ids.emplace(std::tuple(span.source.get(), span.begin, span.end, problem), list_.sites.size());
  if (!added) return found->second;
  list_.sites.push_back({span.location(), span.excerpt(), std::move(problem), std::move(hint), underflow});
  list_.names.push_back(fmt::format("{}_{}", graph_.origins[graph_.origin].name, role));
  return found->second;
}

void Checks::raise(int site, Term flaw, const Raising& raising) {
  raise(site, {flaw, constant(graph_, 1, Sort::flag)}, raising);
}

void Checks::raise(int site, Fault fault, const Raising& raising) {
  if (site < 0) return;  // See recursion.cpp.
  if (only_underflow_ && !sites_[site].underflow) return;
  fault = anywhere(fault, ir::unite(fault.flaw.axes(), fault.when.axes()));
  const Term when = raising.when.exists() ? raising.when && fault.when : fault.when;
  if (surely_false(when) || surely_false(fault.flaw)) return;
  if (!raised_.emplace(site, fault.flaw.id, when.id, raising.purposes, raising.owner.id).second) return;
  labelled(fault.flaw, sites_.name_of(site));

  const bool is_constant = join(fault.flaw.node().stage, when.node().stage) == Stage::constant;
  ir::Call check{.function = fn::check,
                 .args = {symbol(graph_, Listing::site, site, sites_.name_of(site)), fault.flaw},
                 // A fault belongs to a run, so it cannot be found before there is one.
                 .stage = is_constant ? Stage::params : Stage::constant,
                 .purposes = raising.purposes,
                 .owner = raising.owner};
  if (!when.is(1)) check.args.push_back(when);
  add_conjuncts(when, check.guards);
  call(graph_, check);
}

void Checks::raise(const Faults& faults, const Raising& raising) {
  for (const auto& [site, fault] : faults) raise(site, fault, raising);
}

void Checks::require(const Value& value, const Span& span, const std::string& what, const std::string& hint,
                     Raising raising) {
  raise(value.faults, raising);
  const Term missing = !all_of(value.known, value.known.axes());
  if (missing.is(0)) return;
  const auto where = [&](Term flag) {
    return Fault{flag, flag.id == missing.id ? constant(graph_, 1, Sort::flag) : missing};
  };
  for (const Gap& gap : value.gaps) {
    const std::string problem = fmt::format("{} is missing, because {} is", what, quote(gap.expr->span));
    raise(sites_.error("missing", gap.expr->span, problem, hint), where(!gap.known), raising);
    if (gap.known.id == value.known.id) return;
  }
  raise(sites_.error("missing", span, what + " is missing", hint), missing, raising);
}

void Checks::reject_nan(Value& result, const Value& operand, const Expr& expr, const Axes& dimensions) const {
  if (operand.term.node().never_nan) return;
  std::vector<std::string> suspects;
  for (const Expr* suspect : operand.suspects) suspects.push_back(quote(suspect->span));
  std::string hint = "0 / 0, inf - inf, 0 * inf and the log or root of a negative number have no value";
  if (!suspects.empty()) hint += "; look at " + spoken_list(suspects);
  const int site = sites_.unless_underflow("nan", expr.span, quote(expr.span) + " is not a number (NaN)", hint);
  result.fail_if(site, is_nan(operand.term), dimensions);
}

void Checks::expect_distribution(Value& value, const Span& span, AxisId axis) const {
  if (value.is_distribution) return;
  const Term p = primal(value.term);
  const std::string subject = quote(span) + " is not a distribution: ";
  value.fail_if(
      sites_.error("negative_entry", span, subject + "it has the entry {}", "a probability is never negative"),
      map(fn::categorical::negative_weight, {p}), {axis});
  value.fail_if(sites_.unless_underflow("bad_sum", span, subject + "it sums to {}",
                                        "make it sum to 1, or write normalize(...) around it"),
                map(fn::categorical::bad_sum, {sum(p, {axis})}));
  value.is_distribution = true;
}

Term Checks::in_doubles() const { return context(graph_, fn::io::can_underflow, Stage::constant); }

}  // namespace hunch::lower
