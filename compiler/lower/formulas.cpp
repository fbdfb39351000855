#include "compiler/lower/formulas.hpp"

#include <cmath>
#include <numbers>

namespace hunch::lower {

Term Gaussian::entropy() const { return 0.5 * log(2 * std::numbers::pi * std::numbers::e * variance); }

Term Gaussian::divergence(const Gaussian& other) const {
  const Term ratio = variance / other.variance;
  return 0.5 * (ratio - 1 - log(ratio) + square(mean - other.mean) / other.variance);
}

Term Gaussian::log_density(Term x) const {
  return -0.5 * (log(2 * std::numbers::pi * variance) + square(x - mean) / variance);
}

Gaussian Gaussian::unpacked(Term term, AxisId moments) {
  const auto moment = [&](int which) { return index(term, {{moments, constant(*term.graph, which, Sort::level)}}); };
  return {moment(0), moment(1)};
}

Term expectation(Term p, Term x, AxisId axis) {
  // Most distributions are weights over their total, and one division is enough.
  const Term quotient = push_index(p);
  if (quotient.applies(fn::divide) && !quotient.arg(1).has(axis))
    return sum(quotient.arg(0) * x, {axis}) / quotient.arg(1);
  return sum(p * x, {axis});
}

Term entropy(Term p, AxisId axis) { return 0 - sum(map(fn::xlogy, {p, p}), {axis}); }

Term divergence(Term p, Term q, AxisId axis) { return sum(map(fn::relative_entropy, {p, q}), {axis}); }

Value logistic(Term z, Term level) {
  const Term toward_level = (2 * map(fn::number, {level}) - 1) * z;
  Value p = certain(map(fn::sigmoid, {toward_level}));
  p.log = map(fn::log_sigmoid, {toward_level});
  p.is_distribution = true;
  return p;
}

ir::Substitution first_levels(Term chosen, const Axes& axes) {
  ir::Substitution levels;
  for (auto axis = axes.begin(); axis != axes.end(); ++axis) {
    const Term level = reduce(fn::first_where, any_of(chosen, Axes(axis + 1, axes.end())), {*axis});
    levels.emplace_back(*axis, level);
    chosen = index(chosen, {{*axis, level}});
  }
  return levels;
}

}  // namespace hunch::lower
