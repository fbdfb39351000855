// Names, conditionals and the building and taking apart of values. Other operations are handed to their families.
#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/lower/draws.hpp"
#include "compiler/lower/hgf.hpp"
#include "compiler/lower/lowering.hpp"
#include "compiler/lower/recursion.hpp"
#include "compiler/lower/tables.hpp"
#include "compiler/model/types.hpp"

namespace hunch::lower {
namespace {

bool within(Op op, Op first, Op last) { return op >= first && op <= last; }

/// Whether an expression changes from row to row by itself, and not through its arguments.
bool has_own_history(Op op) {
  return op == Op::time || op == Op::input || op == Op::memory || op == Op::memory_before || op == Op::prev ||
         within(op, Op::forecast_states, Op::score);
}

bool may_be_missing_by_itself(Op op) { return op == Op::missing || has_own_history(op); }

}  // namespace

Value Lowering::value(const Expr& expr, const Context& context) {
  Value result = context.lagged && has_own_history(expr.op) ? delayed(expr, 1, context) : lower(expr, context);
  if (may_be_missing_by_itself(expr.op) && result.gaps.empty() && !result.known.is(1) && result.known.axes().empty()) {
    result.gaps = {{&expr, result.known, result.known.id}};
  }
  if (state_graph.reads_faint_values(expr)) result.may_be_faint = true;
  return result;
}

Value Lowering::lower(const Expr& expr, const Context& context) {
  const Op op = expr.op;
  const auto placed = [&](Value outermost) { return move_to(std::move(outermost), expr.type, 0, context.depth); };
  const auto operand = [&] { return value(*expr.args[0], context); };
  if (within(op, Op::negate, Op::clamp)) return lower_arithmetic(*this, expr, context);
  if (within(op, Op::equal, Op::greater_equal)) return lower_comparison(*this, expr, context);
  if (within(op, Op::sum, Op::kl)) return lower_reduction(*this, expr, context);
  if (within(op, Op::normalize, Op::walk)) return lower_distribution(*this, expr, context);
  if (within(op, Op::forecast_states, Op::score)) return lower_reading(*this, expr, context);
  if (within(op, Op::total, Op::slope)) return lower_aggregate(*this, expr, context);
  switch (op) {
    case Op::number: return certain(real(expr.number));
    case Op::level: return certain(level(expr.ref));
    case Op::missing: return missing(expr);
    case Op::time: return certain(ir::context(graph, fn::io::time, Stage::data));
    case Op::input:
      return placed(draws != nullptr && !context.recorded ? draws->input(expr.ref) : recorded_input(expr.ref));
    case Op::param: return param(expr, context);
    case Op::state: return state(expr, context);
    case Op::memory: return placed(memory_after(expr.ref));
    case Op::memory_before: return placed(memory_before(expr.ref));
    case Op::let: return call_let(expr, context);
    case Op::table:
    case Op::counts: return tables().look_up(expr, context);
    case Op::conditional: return conditional(expr, context);
    case Op::tuple: return tuple(expr, context);
    case Op::list:
    case Op::comprehension: return vector(expr, context);
    case Op::index: return entry(expr, context);
    case Op::local: {
      const Binding* binding = context.locals;
      while (binding->local != expr.ref) binding = binding->outer;
      return move_to(binding->value, expr.type, binding->depth, context.depth);
    }
    case Op::number_of: {
      const Value a = operand();
      return derived(number_of(a.term, expr.args[0]->type.domains[0]), {&a});
    }
    case Op::level_of: return computed_level(expr, context);
    case Op::fill: {
      const Value a = operand();
      return derived(a.term, {&a});
    }
    case Op::logical_not: {
      const Value a = operand();
      return derived(as_level(!as_flag(a.term)), {&a});
    }
    case Op::known: {
      Value a = operand();
      checks.reject_nan(a, Value(a), *expr.args[0], dimensions(expr.args[0]->type, context.depth));
      return {.term = as_level(a.known), .known = flag(true), .faults = a.faults};
    }
    case Op::prev: return previous(expr, context);
    case Op::after: {
      Context learned = context;
      learned.view = View::learned;
      return value(*expr.args[0], learned);
    }
    default: throw std::logic_error("a density is not a value");
  }
}

Value Lowering::previous(const Expr& expr, const Context& context) {
  const Expr& inner = *expr.args[0];
  const Mentions& mentioned = state_graph.mentions(inner);
  if (context.truth && mentioned.real.empty() && inner.op == Op::state)
    return certain(draws->previous_state(inner.ref));
  if (!mentioned.any_state() || (context.truth && mentioned.real.empty())) return delayed(inner, expr.ref, context);
  Context back = context;
  back.lagged = true;
  return value(inner, back);
}

Value Lowering::computed_level(const Expr& expr, const Context& context) {
  const Value x = value(*expr.args[0], context);
  const typed::DomainId domain = expr.type.domains[0];
  const std::vector<double>& numbers = model.domains[domain].numbers;
  const auto size = static_cast<int>(numbers.size());
  const double step = size > 1 ? (numbers.back() - numbers.front()) / (size - 1) : 1;
  bool evenly_spaced = true;
  for (int i = 0; i < size; ++i) evenly_spaced = evenly_spaced && std::abs((numbers[i] - numbers[0]) / step - i) < 1e-3;
  evenly_spaced = evenly_spaced && std::abs(step) > 10 * check::level_tolerance;

  Term nearest;
  if (evenly_spaced) {
    nearest = map(fn::nearest_level, {(primal(x.term) - numbers[0]) / real(step), level(size)});
  } else {
    const AxisId candidates = axis(domain, context.depth);
    const Term gap = map(fn::abs, {number_of(level_at(graph, candidates), domain) - primal(x.term)});
    nearest = along(fn::argmax, {candidates}, {-gap});
  }
  Value result = derived(nearest, {&x});
  const int site =
      sites.error("no_such_level", expr.span,
                  fmt::format("{} is {{}}, which is not the number of a level of {}", quote(expr.span),
                              check::domain_title(model, domain)),
                  "guard it with an `if`, keep it in range with `min` and `max`, or give the domain more levels");
  result.fail_if(site, map(fn::no_such_level, {x.term, number_of(nearest, domain)}));
  return result;
}

Value Lowering::condition(const typed::ExprPtr& when, const Context& context) {
  if (!when) return certain(flag(true));
  const Value holds = value(*when, context);
  return {.term = holds.known && as_flag(holds.term), .known = flag(true), .faults = holds.faults};
}

Value Lowering::distribution(const Expr& expr, AxisId onto, const Context& context) {
  Value p = value(expr, context);
  const AxisId own = axis(expr.type.domains[0], context.depth);
  checks.expect_distribution(p, expr.span, own);
  p.substitute({{own, level_at(graph, onto)}});
  p.close_over(p.known.axes());
  return p;
}

Value Lowering::missing(const Expr& expr) {
  return {.term = constant(graph, 0, sort_of(expr.type)), .known = flag(false)};
}

Value Lowering::recorded_input(int input) {
  if (const auto found = inputs_read.find(input); found != inputs_read.end()) return found->second;
  const typed::Input& declared = model.inputs[input];
  const InDeclaration scope(*this, declared);
  const Axes axes = dimensions(declared.type, 0);
  const bool is_level = sort_of(declared.type) == Sort::level;
  scope.is_plain();
  const Term cell = read(graph, {fn::io::read, axes, {column_of(input)}, Stage::data, Variation::by_data});
  const Term known = named(all_of(map(fn::is_known, {cell}), axes), declared.name + "_known");
  graph.nodes[cell.id].never_nan = true;
  if (is_level) labelled(cell, declared.name + "_cell");
  Value result{named(is_level ? map(fn::as_level, {cell}) : cell, declared.name + (declared.formula ? "_column" : "")),
               known};
  if (declared.formula) {
    const InDeclaration computing(*this, declared);
    Value computed = value(*declared.formula, {.recorded = true});
    checks.reject_nan(computed, Value(computed), *declared.formula, axes);
    const Value either = choose(has_column(input), result, computed);
    checks.raise(either.faults);
    result = {named(either.term, declared.name), either.known};
  }
  return inputs_read[input] = result;
}

Term Lowering::has_column(int input) {
  return context(graph, fn::io::has_column, Stage::data, Variation::uniform, {column_of(input)});
}

Value Lowering::param(const Expr& expr, const Context& context) {
  const typed::Param& declared = model.params[expr.ref];
  const InDeclaration scope(*this, declared);
  int first = 0;
  for (int i = 0; i < expr.ref; ++i) first += static_cast<int>(model.params[i].value.size());
  ir::Tangents tangents = 0;
  for (int i = first; i < first + std::ssize(declared.value); ++i) {
    if (info.params[i].free) tangents |= ir::Tangents{1} << (i % ir::tangents_per_pass);
  }
  scope.is_plain();
  const Axes axes = dimensions(declared.type, 0);
  const Terms at{symbol(graph, Listing::param, first, declared.name)};
  // An estimator's lanes share their parameters; what varies is their tables.
  const Term term = role == Role::estimator
                        ? read(graph, {fn::io::parameter, axes, at, Stage::constant})
                        : read(graph, {fn::io::parameter, axes, at, Stage::params, Variation::by_run, tangents});
  return move_to(certain(named(term, declared.name)), declared.type, 0, context.depth);
}

Value Lowering::state(const Expr& expr, const Context& context) {
  const auto placed = [&](Term term) { return move_to(certain(term), expr.type, 0, context.depth); };
  if (context.truth) return placed(context.lagged ? draws->previous_state(expr.ref) : draws->state(expr.ref));
  if (check::is_real(model.states[expr.ref])) return placed(hgf().mention(expr.ref, context.lagged));
  return certain(level_at(graph, context.lagged ? before[expr.ref] : now[expr.ref]));
}

Value Lowering::call_let(const Expr& expr, const Context& context) {
  std::vector<Value> arguments;
  arguments.reserve(expr.args.size());
  for (const auto& arg : expr.args) arguments.push_back(value(*arg, context));
  return model.lets[expr.ref].is_recursive ? recursions_->call(expr, arguments, context)
                                           : let(expr.ref, arguments, context);
}

Value Lowering::let(int index, const std::vector<Value>& arguments, const Context& context) {
  const typed::Let& declared = model.lets[index];
  Context inner = context.outermost();
  if (!arguments.empty()) inner.depth = context.depth;

  std::vector<ir::NodeId> signature;
  for (const Value& argument : arguments) {
    signature.insert(signature.end(), {argument.term.id, argument.known.id, argument.is_distribution ? -2 : -1,
                                       argument.may_be_faint ? -2 : -1});
    for (const auto& [site, fault] : argument.faults)
      signature.insert(signature.end(), {site, fault.flaw.id, fault.when.id});
  }
  const auto key = std::tuple(index, signature, inner.depth, inner.mode());
  auto found = lets_.find(key);
  if (found == lets_.end()) {
    const InDeclaration scope(*this, declared);
    std::vector<Binding> bindings(arguments.size());
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      bindings[i] = {declared.arguments[i], arguments[i], inner.depth, inner.locals};
      inner.locals = &bindings[i];
    }
    Value result = value(*declared.body, inner);
    const bool is_bool =
        result.term.node().op == ir::Op::select && result.term.arg(1).is(1) && result.term.arg(2).is(0);
    named(is_bool ? result.term.arg(0) : result.term, declared.name);
    found = lets_.emplace(key, std::move(result)).first;
  }
  return move_to(found->second, declared.type, inner.depth, context.depth);
}

Value Lowering::conditional(const Expr& expr, const Context& context) {
  const Value test = value(*expr.args[0], context);
  const Term holds = as_flag(test.term);
  // A branch that is never taken is not lowered, which is what ends a recursion.
  Value yes = holds.is(0) ? Value{} : value(*expr.args[1], context);
  return branch(test, std::move(yes), holds.is(1) ? Value{} : value(*expr.args[2], context));
}

Value Lowering::tuple(const Expr& expr, const Context& context) {
  Value result = value(*expr.args[0], context);
  for (std::size_t i = 1; i < expr.args.size(); ++i) {
    const Value part = value(*expr.args[i], context);
    const Term size = level(model.domains[expr.args[i]->type.domains[0]].size());
    result = derived(map(fn::pair, {result.term, part.term, size}), {&result, &part});
  }
  return result;
}

Value Lowering::vector(const Expr& expr, const Context& context) {
  const AxisId outer = axis(expr.type.domains[0], context.depth);
  Context inner = context.deeper();
  if (expr.op == Op::comprehension) {
    const Binding variable{expr.ref, certain(level_at(graph, outer)), inner.depth, context.locals};
    inner.locals = &variable;
    const Value body = value(*expr.args[0], inner);
    Value result = derived(body.term, {&body});
    result.close_over({outer});
    return result;
  }
  Value result = certain(real(0));
  Terms entries;
  for (const auto& arg : expr.args) {
    const Value part = value(*arg, inner);
    result.known = result.known && part.known;
    result.inherit(part);
    entries.push_back(part.term);
  }
  result.term = list(outer, entries);
  return result;
}

Value Lowering::entry(const Expr& expr, const Context& context) {
  const Value whole = value(*expr.args[0], context);
  const Value at = value(*expr.args[1], context);
  const Axes from = dimensions(expr.args[0]->type, context.depth);
  const Axes to = dimensions(expr.type, context.depth);
  ir::Substitution levels{{from[0], at.term}};
  for (std::size_t i = 0; i < to.size(); ++i) levels.emplace_back(from[i + 1], level_at(graph, to[i]));
  return derived(index(whole.term, levels), {&whole, &at});
}

}  // namespace hunch::lower
