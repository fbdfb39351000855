#include "compiler/lower/value.hpp"

#include <algorithm>

namespace hunch::lower {

void add_fault(Faults& faults, int site, Fault fault) {
  if (fault.bad.is(0)) return;
  const auto [found, added] = faults.emplace(site, fault);
  if (added) return;
  Fault& both = found->second;
  if (both.quoted.exists()) both.quoted = select(both.bad, both.quoted, fault.quoted);
  both.bad = both.bad || fault.bad;
}

Faults only_if(Faults faults, Term condition) {
  for (auto& [site, fault] : faults) fault.bad = condition && fault.bad;
  std::erase_if(faults, [](const auto& entry) { return entry.second.bad.is(0); });
  return faults;
}

Fault anywhere(Fault fault, const Axes& axes) {
  const auto varies = [&](AxisId axis) { return fault.quoted.has(axis); };
  if (fault.quoted.exists() && std::ranges::any_of(axes, varies)) {
    fault.quoted = reduce(fn::largest, select(fault.bad, primal(fault.quoted), -infinity), axes);
  }
  fault.bad = any_of(fault.bad, axes);
  return fault;
}

void Value::inherit(const Value& operand) {
  constexpr std::size_t worth_naming = 6;
  may_be_faint = may_be_faint || operand.may_be_faint;
  for (const auto& [site, fault] : operand.faults) add_fault(faults, site, fault);
  for (const Expr* suspect : operand.suspects) {
    if (suspects.size() < worth_naming && std::ranges::count(suspects, suspect) == 0) suspects.push_back(suspect);
  }
  for (const Gap& gap : operand.gaps) {
    if (const auto same = std::ranges::find(gaps, gap.cause, &Gap::cause); same != gaps.end()) {
      same->known = same->known && gap.known;
    } else if (gaps.size() < worth_naming) {
      gaps.push_back(gap);
    }
  }
}

void Value::fail_if(int site, Term bad, const Axes& dimensions, Term quoted) {
  Fault fault = anywhere({bad, quoted}, dimensions);
  fault.bad = known && fault.bad;
  add_fault(faults, site, fault);
}

void Value::close_over(const Axes& axes) {
  known = all_of(known, axes);
  for (auto& [site, fault] : faults) fault = anywhere(fault, axes);
}

void Value::substitute(const ir::Substitution& levels) {
  term = index(term, levels);
  if (log.exists()) log = index(log, levels);
}

Value certain(Term term) { return {.term = term, .known = constant(*term.graph, 1, Sort::flag)}; }

Value derived(Term term, std::initializer_list<const Value*> operands) {
  Value value = certain(term);
  for (const Value* operand : operands) {
    value.known = value.known && operand->known;
    value.inherit(*operand);
  }
  return value;
}

Value choose(Term flag, Value yes, Value no) {
  if (flag.constant()) return flag.is(1) ? yes : no;
  Value value{.term = select(flag, yes.term, no.term),
              .known = select(flag, yes.known, no.known),
              .is_distribution = yes.is_distribution && no.is_distribution};
  if (yes.log.exists() && no.log.exists()) value.log = select(flag, yes.log, no.log);
  yes.faults = only_if(std::move(yes.faults), flag);
  no.faults = only_if(std::move(no.faults), !flag);
  for (Gap& gap : yes.gaps) gap.known = !flag || gap.known;
  for (Gap& gap : no.gaps) gap.known = flag || gap.known;
  value.inherit(yes);
  value.inherit(no);
  return value;
}

namespace {

bool positive_within(Term term, int depth) {
  const auto positive = [](double number) { return number > 1e-20; };
  if (depth == 0) return false;
  switch (term.node().op) {
    case ir::Op::constant: return positive(term.node().number);
    case ir::Op::literal: return std::ranges::all_of(term.graph->literals[term.node().ref], positive);
    case ir::Op::index: return positive_within(term.arg(0), depth - 1);
    case ir::Op::select: return positive_within(term.arg(1), depth - 1) && positive_within(term.arg(2), depth - 1);
    default: return false;
  }
}

}  // namespace

bool surely_positive(Term term) {
  constexpr int search_depth = 8;
  return positive_within(term, search_depth);
}

}  // namespace hunch::lower
