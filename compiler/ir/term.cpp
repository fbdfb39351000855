#include "compiler/ir/term.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace hunch::ir {
namespace {

/// Adds `args` and their axes to a node.
Node applied(Node node, const Terms& args) {
  for (const Term arg : args) {
    node.args.push_back(arg.id);
    if (!arg.node().is_effect()) node.axes = unite(std::move(node.axes), arg.node().axes);
  }
  return node;
}

Term make(Graph& graph, Node node) { return {&graph, graph.intern(std::move(node))}; }

bool are_never_nan(const Terms& args) {
  return std::ranges::all_of(args, [](Term arg) { return arg.node().never_nan; });
}

/// Folds constants, but leaves to run time what doubles would lose: wide numbers may be asked to redo it.
std::optional<Term> fold(const Function& function, const Terms& args) {
  if (function.fold == nullptr) return std::nullopt;
  std::vector<double> numbers;
  for (const Term arg : args) {
    const auto number = arg.constant();
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  const double result = function.fold(numbers);
  if (std::isnan(result) || (&function == &fn::exp && !std::isnormal(result))) return std::nullopt;
  if (function.sort == Sort::flaw)
    return result == 0 ? std::optional(constant(*args[0].graph, 0, Sort::flag)) : std::nullopt;
  return constant(*args[0].graph, result, *function.sort);
}

/// f(select(c, 1, 2), 3) is select(c, f(1, 3), f(2, 3)).
std::optional<Term> fold_branches(const Function& function, const Terms& args) {
  const auto choice = std::ranges::find_if(args, [](Term arg) { return arg.node().op == Op::select; });
  if (choice == args.end()) return std::nullopt;
  const auto branch = [&](int which) {
    Terms taken = args;
    taken[choice - args.begin()] = choice->arg(which);
    return fold(function, taken);
  };
  const auto yes = branch(1);
  const auto no = branch(2);
  if (!yes || !no) return std::nullopt;
  return select(choice->arg(0), *yes, *no);
}

/// A node of the function's sort.
Node result_of(Op op, const Function& function, const Terms& args) {
  const Node& first = args.front().node();
  Node node{.op = op, .sort = function.sort.value_or(first.sort), .function = &function};
  node.record = function.sort ? function.record : first.record;
  const bool passes_flaws = &function == &fn::both || &function == &fn::either || &function == &fn::any_of;
  if (passes_flaws && args.back().node().sort == Sort::flaw) node.sort = Sort::flaw;
  return applied(std::move(node), args);
}

Term reduce_axes(const Function& function, Term body, const Axes& axes) {
  if (&function == &fn::any_of && body.applies(fn::both)) {
    for (const int flat : {0, 1}) {
      const Axes alone = without(axes, body.arg(flat).axes());
      if (alone.empty()) continue;
      return any_of(any_of(body.arg(0), alone) && any_of(body.arg(1), alone), without(axes, alone));
    }
  }
  return along(function, axes, {body});
}

Term reduce_axis(const Function& function, Term body, AxisId axis) {
  if (body.has(axis)) return reduce_axes(function, body, {axis});
  return &function == &fn::sum ? body.graph->axes[axis].size * body : constant(*body.graph, 0, Sort::level);
}

Term effect(Graph& graph, Node node, const Terms& guards, Term owner) {
  for (const Term guard : guards) {
    if (guard.is(0)) return {};
    if (guard.is(1)) continue;
    node.guards.push_back(guard.id);
    node.stage = join(node.stage, guard.node().stage);
  }
  node.sort = Sort::nothing;
  const Term made = make(graph, std::move(node));
  (owner.exists() ? graph.slots[owner.node().ref].effects : graph.roots).push_back(made.id);
  return made;
}

}  // namespace

std::optional<double> Term::constant() const {
  return node().op == Op::constant ? std::optional(node().number) : std::nullopt;
}

Term Term::real(double number) const { return ir::constant(*graph, number); }

Term constant(Graph& graph, double number, Sort sort) {
  return make(graph, {.op = Op::constant, .sort = sort, .number = number, .never_nan = std::isfinite(number)});
}

Term level_at(Graph& graph, AxisId axis) {
  return make(graph, {.op = Op::axis, .sort = Sort::level, .axes = {axis}, .never_nan = true});
}

Term literal(Graph& graph, const Axes& axes, std::vector<double> values) {
  const bool never_nan = std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
  const auto ref = static_cast<int>(std::ranges::find(graph.literals, values) - graph.literals.begin());
  if (ref == std::ssize(graph.literals)) graph.literals.push_back(std::move(values));
  return make(graph, {.op = Op::literal, .axes = axes, .ref = ref, .never_nan = never_nan});
}

Term symbol(Graph& graph, Listing listing, int place, std::string name) {
  return make(graph, {.op = Op::symbol,
                      .sort = Sort::level,
                      .number = static_cast<double>(place),
                      .ref = static_cast<int>(listing),
                      .text = std::move(name)});
}

Term context(Graph& graph, const Function& function, Stage stage, Variation variation, const Terms& args) {
  return make(graph, applied({.op = Op::context,
                              .sort = *function.sort,
                              .function = &function,
                              .stage = stage,
                              .variation = variation,
                              .never_nan = true},
                             args));
}

Term read(Graph& graph, const Read& what) {
  return make(graph, applied({.op = Op::read,
                              .sort = *what.function.sort,
                              .axes = unite(what.axes, {}),
                              .bound = what.axes,
                              .function = &what.function,
                              .record = what.function.record,
                              .stage = what.stage,
                              .variation = what.variation,
                              .tangents = what.tangents,
                              .never_nan = what.function.total},
                             what.args));
}

Term map(const Function& function, const Terms& args, Stage stage) {
  if (const auto folded = fold(function, args)) return *folded;
  if (const auto folded = fold_branches(function, args)) return *folded;
  Node node = result_of(Op::map, function, args);
  // A product of numbers that nobody has seen may overflow, and what is made of infinities may be NaN.
  const bool may_overflow = (&function == &fn::multiply || &function == &fn::square) &&
                            std::ranges::none_of(args, [](Term arg) { return arg.node().stage == Stage::constant; });
  node.never_nan =
      node.sort == Sort::real ? function.total && !may_overflow && are_never_nan(args) : node.sort != Sort::record;
  node.stage = stage;
  return make(*args[0].graph, std::move(node));
}

Term slope_by(Term applied, int operand) {
  const Node& node = applied.node();
  return make(*applied.graph,
              {.op = Op::map, .axes = node.axes, .args = node.args, .function = node.function, .ref = operand});
}

Term select(Term condition, Term yes, Term no) {
  if (const auto holds = condition.constant()) return *holds != 0 ? yes : no;
  if (condition.applies(fn::logical_not)) return select(condition.arg(0), no, yes);
  if (yes.node().op == Op::select && yes.arg(0).id == condition.id) yes = yes.arg(1);
  if (no.node().op == Op::select && no.arg(0).id == condition.id) no = no.arg(2);
  if (yes.id == no.id) return yes;
  const Sort sort = yes.node().sort;
  if (sort == Sort::flag) {
    if (yes.constant()) return yes.is(1) ? condition || no : !condition && no;
    if (no.constant()) return no.is(1) ? !condition || yes : condition && yes;
  }
  return make(*yes.graph,
              applied({.op = Op::select, .sort = sort, .never_nan = are_never_nan({yes, no})}, {condition, yes, no}));
}

Term list(AxisId axis, const Terms& entries) {
  Graph& graph = *entries[0].graph;
  if (std::ranges::all_of(entries, [&](Term entry) { return entry.id == entries[0].id; })) return entries[0];
  if (std::ranges::all_of(entries, [](Term entry) { return entry.constant().has_value(); })) {
    std::vector<double> values;
    for (const Term entry : entries) values.push_back(entry.node().number);
    return literal(graph, {axis}, std::move(values));
  }
  const Axes inner = entries[0].axes();
  const auto is_row = [&](Term entry) { return entry.node().op == Op::literal && entry.node().axes == inner; };
  if (std::ranges::all_of(entries, is_row) && axis < inner.front()) {
    std::vector<double> values;
    for (const Term entry : entries) {
      const auto& row = graph.literals[entry.node().ref];
      values.insert(values.end(), row.begin(), row.end());
    }
    return literal(graph, unite({axis}, inner), std::move(values));
  }
  return make(graph,
              applied({.op = Op::list, .axes = {axis}, .bound = {axis}, .never_nan = are_never_nan(entries)}, entries));
}

Term reduce(const Function& function, Term body, const Axes& axes) {
  // Where the order does not matter, one loop nest does. Sums go axis by axis, so that their parts can be shared.
  if (&function == &fn::any_of || &function == &fn::largest || &function == &fn::smallest) {
    const Axes present = without(body.axes(), without(body.axes(), axes));
    return present.empty() ? body : reduce_axes(function, body, present);
  }
  for (std::size_t i = axes.size(); i > 0; --i) body = reduce_axis(function, body, axes[i - 1]);
  return body;
}

Term along(const Function& function, const Axes& axes, const Terms& args) {
  Node node = result_of(Op::reduce, function, args);
  node.bound = axes;
  node.axes = without(std::move(node.axes), axes);
  node.never_nan = node.sort != Sort::real || (function.total && are_never_nan(args));
  return make(*args[0].graph, std::move(node));
}

Term whole(const Function& function, AxisId axis, const Terms& args) {
  Node node = result_of(Op::whole, function, args);
  node.bound = {axis};
  node.axes = unite(std::move(node.axes), {axis});
  return make(*args[0].graph, std::move(node));
}

bool depends_on(Term term, Term source) {
  std::set<NodeId> visited;
  std::vector<NodeId> pending{term.id};
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (id == source.id) return true;
    const std::vector<NodeId>& args = term.graph->nodes[id].args;
    if (id > source.id && visited.insert(id).second) pending.insert(pending.end(), args.begin(), args.end());
  }
  return false;
}

Term labelled(Term term, const std::string& name) {
  if (is_renaming(term.node(), *term.graph)) labelled(term.arg(0), name);
  if (std::string& current = term.graph->nodes[term.id].name; current.empty()) current = name;
  return term;
}

Term named(Term term, const std::string& name) {
  if (is_renaming(term.node(), *term.graph)) named(term.arg(0), name);
  term.graph->nodes[term.id].is_shown = true;
  return labelled(term, name);
}

Term operator+(Term a, Term b) { return a.is(0) ? b : b.is(0) ? a : map(fn::add, {a, b}); }
Term operator-(Term a, Term b) { return b.is(0) ? a : map(fn::subtract, {a, b}); }
Term operator*(Term a, Term b) { return a.is(1) ? b : b.is(1) ? a : map(fn::multiply, {a, b}); }
Term operator/(Term a, Term b) { return b.is(1) ? a : map(fn::divide, {a, b}); }
Term operator-(Term a) { return a.applies(fn::negate) ? a.arg(0) : map(fn::negate, {a}); }
Term operator!(Term a) { return a.applies(fn::logical_not) ? a.arg(0) : map(fn::logical_not, {a}); }

Term operator&&(Term a, Term b) {
  const auto implies = [](Term x, Term y) {
    return x.id == y.id || x.is(0) || y.is(1) || (x.applies(fn::both) && contains(x.node().args, y.id));
  };
  const auto denies = [](Term x, Term y) { return x.applies(fn::logical_not) && x.arg(0).id == y.id; };
  if (denies(a, b) || denies(b, a)) return constant(*a.graph, 0, Sort::flag);
  if (implies(a, b)) return a;
  return implies(b, a) ? b : map(fn::both, {a, b});
}

Term operator||(Term a, Term b) {
  if (a.id == b.id || a.is(1) || b.is(0)) return a;
  return b.is(1) || a.is(0) ? b : map(fn::either, {a, b});
}

Term equal(Term a, Term b) {
  if (a.id == b.id && a.node().never_nan) return constant(*a.graph, 1, Sort::flag);
  return map(fn::equal, {a, b});
}

Term is_nan(Term a) { return a.node().never_nan ? constant(*a.graph, 0, Sort::flag) : map(fn::is_nan, {a}); }

Term as_flag(Term level) { return equal(level, constant(*level.graph, 1, Sort::level)); }

Term as_level(Term flag) {
  return select(flag, constant(*flag.graph, 1, Sort::level), constant(*flag.graph, 0, Sort::level));
}

Term indicator(Term flag) { return select(flag, flag.real(1), 0); }

Term position(Graph& graph, const Axes& axes) {
  Term flat = constant(graph, 0, Sort::level);
  for (const AxisId axis : axes) {
    const Term level = level_at(graph, axis);
    flat = flat.is(0) ? level : map(fn::pair, {flat, level, constant(graph, graph.axes[axis].size, Sort::level)});
  }
  return flat;
}

Substitution unravel(Term flat, const Axes& axes) {
  Graph& graph = *flat.graph;
  if (axes.size() == 1) return {{axes[0], flat}};
  Substitution levels;
  double stride = graph.cells(axes);
  for (const AxisId axis : axes) {
    const int size = graph.axes[axis].size;
    stride /= size;
    levels.emplace_back(
        axis, map(fn::digit, {flat, constant(graph, stride, Sort::level), constant(graph, size, Sort::level)}));
  }
  return levels;
}

Term carry(Graph& graph, const std::string& name, Sort sort, const Axes& axes, Stage stage, Term reset, Term start) {
  const Node node{.op = Op::carried,
                  .sort = sort,
                  .axes = unite(axes, {}),
                  .ref = static_cast<int>(graph.slots.size()),
                  .stage = stage,
                  .never_nan = sort != Sort::real && sort != Sort::record,
                  .name = name};
  const Term slot = make(graph, reset.exists() ? applied(node, {reset, start}) : node);
  graph.slots.push_back({.node = slot.id});
  return slot;
}

Term carry(Graph& graph, const std::string& name, const Record& record, const Axes& axes, Stage stage, Term reset) {
  const Term slot = carry(graph, name, Sort::record, axes, stage, reset, constant(graph, 0, Sort::record));
  graph.nodes[slot.id].record = &record;
  return slot;
}

Term final_value(Term slot, Stage stage, Term after) {
  Node node =
      applied({.op = Op::final, .sort = slot.node().sort, .record = slot.node().record, .stage = stage}, {slot});
  if (after.exists()) node.args.push_back(after.id);
  return make(*slot.graph, std::move(node));
}

void assign(Term slot, Term next, const Terms& guards) {
  if (next.id == slot.id) return;
  // Slots change together, so one that takes another's value may have to go through a copy.
  if (const Op op = next.node().op; op == Op::carried || op == Op::index || op == Op::final)
    next = map(fn::copy, {next});
  Terms safe_guards;
  for (const Term guard : guards)
    safe_guards.push_back(guard.node().op == Op::carried ? map(fn::copy, {guard}) : guard);
  effect(*slot.graph, applied({.op = Op::assign}, {slot, next}), safe_guards, slot);
}

Term accumulate(Term slot, Term weight, const Substitution& levels, const Terms& guards) {
  Terms args{weight};
  for (const AxisId axis : slot.axes())
    args.push_back(std::ranges::find(levels, axis, &Substitution::value_type::first)->second);
  return effect(*slot.graph, applied({.op = Op::accumulate, .args = {slot.id}}, args), guards, slot);
}

Term call(Graph& graph, const Call& what) {
  return effect(graph,
                applied({.op = Op::call,
                         .axes = unite(what.axes, {}),
                         .bound = what.axes,
                         .function = &what.function,
                         .stage = what.stage,
                         .purposes = what.purposes},
                        what.args),
                what.guards, what.owner);
}

}  // namespace hunch::ir
