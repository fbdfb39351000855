// Operations that go entry by entry.
#include <stdexcept>

#include "compiler/lower/lowering.hpp"

namespace hunch::lower {
namespace {

/// That of a normal distribution function is exact in both tails.
Term logarithm(Term x) {
  if (x.node().op == ir::Op::index && push_index(x).applies(fn::probit::cdf)) x = push_index(x);
  return x.applies(fn::probit::cdf) ? map(fn::probit::log_cdf, {x.arg(0)}) : log(x);
}

Term apply_entrywise(Op op, const Terms& x) {
  switch (op) {
    case Op::negate: return -x[0];
    case Op::add: return x[0] + x[1];
    case Op::subtract: return x[0] - x[1];
    case Op::multiply: return x[0] * x[1];
    case Op::divide: return x[0] / x[1];
    case Op::power: return x[1].is(2) ? square(x[0]) : x[1].is(1) ? x[0] : map(fn::pow, x);
    case Op::exp: return map(fn::exp, x);
    case Op::log: return logarithm(x[0]);
    case Op::sqrt: return map(fn::sqrt, x);
    case Op::abs: return map(fn::abs, x);
    case Op::floor: return map(fn::floor, x);
    case Op::round: return map(fn::round, x);
    case Op::sigmoid: return map(fn::sigmoid, x);
    case Op::logit: return map(fn::logit, x);
    case Op::lgamma: return map(fn::lgamma, x);
    case Op::digamma: return map(fn::digamma, x);
    case Op::sin: return map(fn::angle::sin, x);
    case Op::cos: return map(fn::angle::cos, x);
    case Op::normal_cdf: return map(fn::probit::cdf, x);
    case Op::min: return map(fn::min, x);
    case Op::max: return map(fn::max, x);
    case Op::clamp: return map(fn::min, {map(fn::max, {x[0], x[1]}), x[2]});
    default: throw std::logic_error("not an entrywise operation");
  }
}

bool may_give_nan(Op op, const Terms& x) {
  if (op == Op::divide) return !x[1].constant();
  if (op == Op::power) return !x[1].is(2);
  return op == Op::log || op == Op::sqrt || op == Op::logit || op == Op::lgamma || op == Op::digamma || op == Op::sin ||
         op == Op::cos;
}

/// Whether an operation can make a number of ordinary size of an operand that is all but zero.
bool magnifies(Op op, const Terms& x, std::size_t operand) {
  if (op == Op::divide) return operand == 1;
  if (op == Op::power) return operand == 0 && x[1].constant().value_or(0) < 1;
  return op == Op::log || op == Op::logit || op == Op::lgamma || op == Op::digamma;
}

Term compare(Op op, Term a, Term b) {
  switch (op) {
    case Op::equal: return equal(a, b);
    case Op::not_equal: return !equal(a, b);
    case Op::less: return a < b;
    case Op::less_equal: return a <= b;
    case Op::greater: return b < a;
    default: return b <= a;
  }
}

}  // namespace

Value lower_arithmetic(Lowering& lowering, const Expr& expr, const Context& context) {
  Value result = certain(lowering.real(0));
  Terms operands;
  std::vector<std::size_t> faint;
  for (const auto& arg : expr.args) {
    const Value operand = lowering.value(*arg, context);
    result.known = result.known && operand.known;
    result.inherit(operand);
    if (operand.may_be_faint) faint.push_back(operands.size());
    operands.push_back(operand.term);
  }
  result.term = apply_entrywise(expr.op, operands);
  if (may_give_nan(expr.op, operands) && !result.term.node().never_nan) result.inherit({.suspects = {&expr}});
  for (const std::size_t i : faint) {
    if (!magnifies(expr.op, operands, i)) continue;
    const Term lost = map(fn::abs, {primal(operands[i])}) < near_underflow;
    result.fail_if(lowering.sites.underflow(expr.span), lowering.checks.in_doubles() && lost,
                   lowering.dimensions(expr.type, context.depth));
  }
  if (expr.op == Op::clamp) {
    const int site =
        lowering.sites.error("clamp_limits", expr.span, "the lower limit of this clamp, {}, is above its upper limit",
                             "the order is clamp(x, lo, hi)");
    result.fail_if(site, flaw(operands[2] < operands[1], operands[1]), lowering.dimensions(expr.type, context.depth));
  }
  return result;
}

Value lower_comparison(Lowering& lowering, const Expr& expr, const Context& context) {
  const Value a = lowering.value(*expr.args[0], context);
  const Value b = lowering.value(*expr.args[1], context);
  const Term holds = compare(expr.op, a.term, b.term);
  Value result = derived(sort_of(expr.type) == Sort::level ? as_level(holds) : indicator(holds), {&a, &b});
  // A comparison would turn NaN into a plausible false.
  const Axes dimensions = lowering.dimensions(expr.type, context.depth);
  lowering.checks.reject_nan(result, a, *expr.args[0], dimensions);
  lowering.checks.reject_nan(result, b, *expr.args[1], dimensions);
  return result;
}

}  // namespace hunch::lower
