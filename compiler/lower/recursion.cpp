// An argument's faults count only where it is used, and calls that differ only in those must be shared. So the body is
// given a probe in their place: a fault that always holds, under a negative site. Where the probe reaches the result,
// the argument was used.
#include "compiler/lower/recursion.hpp"

#include <algorithm>
#include <set>

#include "compiler/diagnostics/limits.hpp"
#include "compiler/model/mentions.hpp"

namespace hunch::lower {
namespace {

int probe_site(int local) { return -1 - local; }

Faults probe(Lowering& lowering, int local) {
  return {{probe_site(local), {lowering.flag(true), lowering.flag(true)}}};
}

/// Flags and levels go through a list as numbers.
Term as_number(Term term) {
  const Sort sort = term.node().sort;
  return sort == Sort::flag ? indicator(term) : sort == Sort::level ? map(fn::number, {term}) : term;
}

Term from_number(Term number, Sort sort) {
  return sort == Sort::flag ? 0 < number : sort == Sort::level ? map(fn::as_level, {number}) : number;
}

}  // namespace

/// A table has no cell for an argument that is missing, which only `known` could tell from one that is not used.
bool Recursions::is_tabulated(int let) {
  const auto [found, is_new] = tabulated_.try_emplace(let, true);
  if (!is_new) return found->second;
  const typed::Model& model = lowering_.model;
  for (const int local : model.lets[let].arguments)
    found->second = found->second && check::is_level(model.locals[local].type);
  check::Mentions(model).walk(model.lets[let].body, [&, &can = found->second](const check::Mention& mention) {
    if (mention.expr->op == Op::known)
      check::for_each_part(mention.expr->args[0], [&](const Expr& part) { can = can && part.op != Op::local; });
    return can;
  });
  return found->second;
}

Recursions::Counter Recursions::counter_of(const Expr& call, Term level, const Context& context) const {
  const int size = lowering_.model.domains[call.args[0]->type.domains[0]].size();
  if (call.number == 0)
    return level.constant() ? Counter{static_cast<int>(*level.constant()), 1, level} : Counter{0, size, level};
  const Binding* own = context.locals;
  while (own->local != lowering_.model.lets[call.ref].arguments[0]) own = own->outer;
  const double next = own->value.term.node().number + call.number;
  return next >= 0 && next < size ? Counter{static_cast<int>(next), 1, level} : Counter{};
}

Value Recursions::call(const Expr& call, const std::vector<Value>& arguments, const Context& context) {
  const Counter counter = counter_of(call, arguments[0].term, context);
  if (counter.count == 0) return derived(constant(lowering_.graph, 0, sort_of(call.type)), {arguments.data()});
  const bool tabulated = is_tabulated(call.ref);
  Value result =
      tabulated ? look_up(call.ref, counter, arguments, context) : write_out(call, counter, arguments, context);

  const std::vector<int>& locals = lowering_.model.lets[call.ref].arguments;
  Term given = arguments[0].known;
  Value used = arguments[0];
  for (std::size_t i = 1; i < locals.size(); ++i) {
    const auto reached = result.faults.extract(probe_site(locals[i]));
    if (reached.empty()) continue;
    const Term is_used = reached.mapped().holds();
    used.inherit({.faults = only_if(arguments[i].faults, is_used)});
    if (tabulated) given = given && (!is_used || arguments[i].known);
  }
  result.known = given && result.known;
  result.faults = only_if(std::move(result.faults), given);
  result.inherit(used);
  return result;
}

const Recursions::Table& Recursions::table(int let, int level, const Context& context) {
  const auto key = std::tuple(let, level, context.mode());
  if (const auto found = tables_.find(key); found != tables_.end()) return found->second;
  const typed::Let& declared = lowering_.model.lets[let];
  Context inner = context.outermost();
  std::vector<Value> arguments{certain(lowering_.level(level))};
  Axes axes;
  for (const int local : std::span(declared.arguments).subspan(1)) {
    axes.push_back(lowering_.axis(lowering_.model.locals[local].type.domains[0], inner.depth++));
    arguments.emplace_back(certain(level_at(lowering_.graph, axes.back()))).faults = probe(lowering_, local);
  }
  const Value cells = lowering_.let(let, arguments, inner);

  const InDeclaration scope(lowering_, declared);
  const auto sealed = [&](Term term, const std::string& name) {
    const bool varies = std::ranges::any_of(axes, [&](AxisId axis) { return term.has(axis); });
    return varies ? map(fn::tabulated, {labelled(term, name)}) : term;
  };
  Table made{sealed(cells.term, declared.name), sealed(cells.known, declared.name + "_known"), {}, cells.may_be_faint};
  for (const auto& [site, fault] : cells.faults) {
    const Term holds = fault.holds();
    if (surely_false(holds)) continue;
    const std::string name = site < 0 ? declared.name + "_uses_argument" : lowering_.sites.name_of(site);
    const bool quotes = fault.flaw.node().sort == Sort::flaw;
    made.faults[site] = {sealed(holds, name),
                         quotes ? sealed(map(fn::quoted_in, {fault.flaw}), name + "_number") : Term{}};
  }
  return tables_[key] = std::move(made);
}

/// What is known before the rows is put in one array. Otherwise a row computes only the levels that it needs.
Term Recursions::pick(int let, const Terms& by_level, Term level, const ir::Substitution& cell) {
  const auto is_early = [](Term term) { return available(term.node().stage, Stage::params); };
  const auto is_first = [&](Term term) { return term.id == by_level[0].id; };
  if (std::ranges::all_of(by_level, is_first)) return index(by_level[0], cell);
  if (std::ranges::all_of(by_level, is_early)) {
    const typed::Let& declared = lowering_.model.lets[let];
    const typed::Local& counter = lowering_.model.locals[declared.arguments[0]];
    const auto [axis, is_new] = counter_axes_.try_emplace(let);
    if (is_new) axis->second = lowering_.graph.add_axis(counter.name, static_cast<int>(by_level.size()));
    Terms numbers(by_level.size());
    std::ranges::transform(by_level, numbers.begin(), as_number);
    ir::Substitution levels = cell;
    levels.emplace_back(axis->second, level);
    const InDeclaration scope(lowering_, declared);
    return from_number(index(list(axis->second, numbers), levels), by_level[0].node().sort);
  }
  Term picked = index(by_level.back(), cell);
  for (int n = static_cast<int>(by_level.size()) - 2; n >= 0; --n)
    picked = select(equal(level, lowering_.level(n)), index(by_level[n], cell), picked);
  return picked;
}

Value Recursions::look_up(int let, const Counter& counter, const std::vector<Value>& arguments,
                          const Context& context) {
  const typed::Let& declared = lowering_.model.lets[let];
  ir::Substitution cell;
  int depth = 0;
  for (std::size_t i = 1; i < arguments.size(); ++i)
    cell.emplace_back(lowering_.axis(lowering_.model.locals[declared.arguments[i]].type.domains[0], depth++),
                      arguments[i].term);
  const Axes from = lowering_.dimensions(declared.type, depth);
  const Axes to = lowering_.dimensions(declared.type, context.depth);
  for (std::size_t i = 0; i < from.size(); ++i) cell.emplace_back(from[i], level_at(lowering_.graph, to[i]));

  std::vector<const Table*> tables;
  std::map<int, bool> quotes;
  for (int n = counter.first; n < counter.first + counter.count; ++n) {
    tables.push_back(&table(let, n, context));
    for (const auto& [site, fault] : tables.back()->faults) quotes[site] |= fault.second.exists();
  }
  const auto picked = [&](const auto& part_of) {
    Terms by_level;
    for (const Table* each : tables) by_level.push_back(part_of(*each));
    return pick(let, by_level, counter.level, cell);
  };
  Value result{picked([](const Table& each) { return each.term; }),
               picked([](const Table& each) { return each.known; })};
  result.may_be_faint = std::ranges::any_of(tables, &Table::may_be_faint);
  for (const auto& entry : quotes) {
    const auto fault_in = [&](const Table& each) {
      const auto found = each.faults.find(entry.first);
      return found != each.faults.end() ? found->second : std::pair(lowering_.flag(false), Term{});
    };
    Term bad = picked([&](const Table& each) { return fault_in(each).first; });
    const auto quoted = [&](const Table& each) {
      return fault_in(each).second.exists() ? fault_in(each).second : lowering_.real(0);
    };
    if (entry.second) bad = flaw(bad, picked(quoted));
    add_fault(result.faults, entry.first, {bad, lowering_.flag(true)});
  }
  return result;
}

Value Recursions::write_out(const Expr& call, const Counter& counter, std::vector<Value> arguments,
                            const Context& context) {
  const typed::Let& declared = lowering_.model.lets[call.ref];
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    if (!arguments[i].faults.empty()) arguments[i].faults = probe(lowering_, declared.arguments[i]);
  }
  Value result;
  for (int n = counter.first; n < counter.first + counter.count; ++n) {
    arguments[0] = certain(lowering_.level(n));
    const std::size_t nodes_before = lowering_.graph.nodes.size();
    const Value own = lowering_.let(call.ref, arguments, context);
    if (lowering_.graph.nodes.size() > nodes_before)
      check::for_each_part(declared.body, [&](const Expr&) { ++written_out_; });
    if (written_out_ > limits::expansion) {
      Diagnostic(Code::limit, call.span, "writing out every call of '{}' is past the limit of 100,000 operations",
                 declared.name)
          .hint("if all its arguments are levels, each combination is computed only once")
          .raise();
    }
    result = n == counter.first ? own : choose(equal(counter.level, lowering_.level(n)), own, result);
  }
  return result;
}

}  // namespace hunch::lower
