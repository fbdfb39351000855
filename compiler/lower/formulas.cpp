#include "compiler/lower/formulas.hpp"

namespace hunch::lower {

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

Value logistic(Term z, Term level) {
  const Term toward_level = map(fn::bernoulli::sign, {level}) * z;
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
