// Operations that make one value of a vector or a Gaussian.
#include "compiler/lower/formulas.hpp"
#include "compiler/lower/lowering.hpp"

namespace hunch::lower {
namespace {

Value reduce_gaussian(Lowering& lowering, const Expr& expr, const Context& context) {
  const Value a = lowering.value(*expr.args[0], context);
  const Gaussian p = Gaussian::unpacked(a.term, lowering.moments);
  if (expr.op != Op::kl)
    return derived(expr.op == Op::mean ? p.mean : expr.op == Op::variance ? p.variance : p.entropy(), {&a});
  const Value b = lowering.value(*expr.args[1], context);
  return derived(p.divergence(Gaussian::unpacked(b.term, lowering.moments)), {&a, &b});
}

Value reduce_distribution(Lowering& lowering, const Expr& expr, const Context& context, AxisId axis) {
  const auto operand = [&](int i) {
    Value p = lowering.value(*expr.args[i], context);
    lowering.checks.expect_distribution(p, expr.args[i]->span, axis);
    return p;
  };
  const Value p = operand(0);
  if (expr.op == Op::entropy) return derived(entropy(p.term, axis), {&p});
  if (expr.op == Op::kl) {
    const Value q = operand(1);
    Value result = derived(divergence(p.term, q.term, axis), {&p, &q});
    const Term lost = 0 < p.term && q.term < near_underflow;
    result.fail_if(lowering.sites.underflow(expr.span), lowering.checks.in_doubles() && lost, {axis});
    return result;
  }
  const Term x = lowering.number_of(level_at(lowering.graph, axis), expr.args[0]->type.domains[0]);
  const Term mean = expectation(p.term, x, axis);
  return derived(expr.op == Op::mean ? mean : expectation(p.term, square(x - mean), axis), {&p});
}

}  // namespace

Value lower_reduction(Lowering& lowering, const Expr& expr, const Context& context) {
  const Expr& arg = *expr.args[0];
  if (arg.type.kind == typed::Type::Kind::gaussian) return reduce_gaussian(lowering, expr, context);
  const AxisId axis = lowering.axis(arg.type.domains[0], context.depth);
  if (expr.op >= Op::mean) return reduce_distribution(lowering, expr, context, axis);

  const Value v = lowering.value(arg, context);
  if (expr.op == Op::sum) return derived(sum(v.term, {axis}), {&v});
  if (expr.op == Op::smallest) return derived(smallest(v.term, {axis}), {&v});
  if (expr.op == Op::largest) return derived(largest(v.term, {axis}), {&v});
  Value result = derived(along(fn::argmax, {axis}, {v.term}), {&v});
  lowering.checks.reject_nan(result, v, arg, {axis});
  return result;
}

}  // namespace hunch::lower
