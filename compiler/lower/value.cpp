#include "compiler/lower/value.hpp"

#include <algorithm>

namespace hunch::lower {

Term Fault::holds() const { return when && (flaw.node().sort == Sort::flaw ? map(fn::is_flawed, {flaw}) : flaw); }

void add_fault(Faults& faults, int site, Fault fault) {
  if (fault.flaw.is(0) || fault.when.is(0)) return;
  const auto [found, added] = faults.emplace(site, fault);
  if (added) return;
  Fault& first = found->second;
  if (first.flaw.id == fault.flaw.id) {
    first.when = first.when || fault.when;
  } else {
    first = {(first.when && first.flaw) || (fault.when && fault.flaw), constant(*fault.when.graph, 1, Sort::flag)};
  }
}

Faults only_if(Faults faults, Term condition) {
  for (auto& [site, fault] : faults) fault.when = condition && fault.when;
  std::erase_if(faults, [](const auto& entry) { return entry.second.when.is(0); });
  return faults;
}

Fault anywhere(Fault fault, const Axes& axes) {
  const Axes of_the_flaw = ir::without(axes, fault.when.axes());
  const Axes of_the_condition = ir::without(axes, fault.flaw.axes());
  fault = {any_of(fault.flaw, of_the_flaw), any_of(fault.when, of_the_condition)};
  const Axes shared = ir::without(ir::without(axes, of_the_flaw), of_the_condition);
  if (shared.empty()) return fault;
  return {any_of(fault.when && fault.flaw, shared), constant(*fault.when.graph, 1, Sort::flag)};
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

void Value::fail_if(int site, Term flaw, const Axes& dimensions) {
  if (!surely_false(flaw)) add_fault(faults, site, {any_of(flaw, dimensions), known});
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

Value branch(const Value& test, Value yes, Value no) {
  Value result = choose(as_flag(test.term), std::move(yes), std::move(no));
  result.known = test.known && result.known;
  result.faults = only_if(std::move(result.faults), test.known);
  result.inherit(test);
  return result;
}

}  // namespace hunch::lower
