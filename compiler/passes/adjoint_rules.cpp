#include "compiler/passes/adjoint_rules.hpp"

#include <utility>

#include "compiler/lower/affine.hpp"
#include "compiler/lower/formulas.hpp"

namespace hunch::ir {

Term times(Term adjoint, Term slope) {
  const bool is_plain = slope.constant() && slope.node().never_nan && !slope.is(0);
  return is_plain ? adjoint * slope : map(fn::adjoint::times, {adjoint, slope});
}

Term over(Term adjoint, Term divisor) {
  return divisor.constant() && !divisor.is(0) ? adjoint / divisor : map(fn::adjoint::over, {adjoint, divisor});
}

namespace {

struct AdjointRules {
  Term y, bar;
  std::vector<Share> shares;

  /// The term has a cell for each of y's, and of those that y looks along.
  void give(Term operand, Term term) {
    const Node& node = y.node();
    give_over(node.op == Op::reduce ? unite(node.axes, node.bound) : node.axes, operand, term);
  }

  void give_over(const Axes& axes, Term operand, Term term) { shares.push_back({axes, operand, term}); }

  void cell_by_cell() {
    const Function* function = y.node().function;
    const auto is = [&](const auto&... functions) { return ((function == &functions) || ...); };
    const Term a = y.arg(0);
    if (is(fn::copy, fn::dirichlet::lgamma_of) || fn::is_seal(function)) return give(a, bar);
    if (is(fn::negate)) return give(a, -bar);
    if (is(fn::exp)) return give(a, times(bar, y));
    if (is(fn::sigmoid)) return give(a, times(bar, y * (1 - y)));
    if (is(fn::log)) return give(a, over(bar, a));
    // The adjoint of gamma terms is that of their lgamma. A divergence answers for its own.
    if (is(fn::gamma_terms)) return give(a, times(bar, map(fn::digamma, {a})));
    if (is(fn::square)) return give(a, times(bar, 2 * a));
    if (is(fn::add, fn::subtract)) {
      give(a, bar);
      give(y.arg(1), is(fn::add) ? bar : -bar);
    } else if (is(fn::multiply, fn::filter::condition)) {
      give(a, times(bar, y.arg(1)));
      give(y.arg(1), times(bar, a));
    } else if (is(fn::divide)) {
      give(a, over(bar, y.arg(1)));
      give(y.arg(1), -times(over(bar, y.arg(1)), y));
    } else if (is(fn::pow)) {
      give(a, times(bar, map(fn::adjoint::power_by_base, {a, y.arg(1), y})));
      give(y.arg(1), times(bar, map(fn::adjoint::power_by_exponent, {a, y})));
    } else if (is(fn::dirichlet::divergence)) {
      give(a, times(bar, (a - y.arg(2)) * slope_by(map(fn::digamma, {a}), 0)));
      give(y.arg(2), times(bar, slope_by(y, 2)));
      give(y.arg(3), bar);
    } else if (is(fn::surprise::predictive)) {
      give(a, -over(bar, a));
      give(y.arg(1), over(bar, y.arg(1)));
    } else {
      for (int i = 0; i < std::ssize(y.node().args); ++i) {
        if (y.arg(i).node().tangents != 0) give(y.arg(i), times(bar, slope_by(y, i)));
      }
    }
  }

  /// A step along neighbours is its own transpose.
  void random_walk() {
    const Term p = y.arg(0);
    const AxisId from = y.node().bound[0];
    const AxisId onto = y.arg(1).axes()[0];
    const auto beside = [&](Term x, AxisId axis, AxisId other) {
      return along(fn::filter::neighbours, {axis}, {x, level_at(*y.graph, other)});
    };
    const Axes back = unite(without(y.axes(), {onto}), {from});
    if (y.applies(fn::filter::neighbours)) return give_over(back, p, beside(bar, onto, from));
    give_over(back, p, times(rename(bar, {onto}, {from}), y.arg(2)) + times(beside(bar, onto, from), y.arg(3)));
    give_over(y.axes(), y.arg(2), times(bar, rename(p, {from}, {onto})));
    give_over(y.axes(), y.arg(3), times(bar, beside(p, from, onto)));
  }

  bool along_axes() {
    const Node node = y.node();
    const auto is = [&](const auto&... functions) { return ((node.function == &functions) || ...); };
    const Term a = y.arg(0);
    if (is(fn::sum)) {
      give(a, bar);
    } else if (is(fn::filter::predict, fn::smoother::retrodict)) {
      give(a, times(bar, y.arg(1)));
      give(y.arg(1), times(bar, a));
    } else if (is(fn::filter::walk, fn::filter::neighbours)) {
      random_walk();
    } else if (is(fn::filter::stay_or_leave)) {
      const auto others = [&](Term x) { return whole(fn::filter::others, node.bound[0], {x}); };
      give(a, times(bar, y.arg(1)) + others(times(bar, y.arg(2))));
      give(y.arg(1), times(bar, a));
      give(y.arg(2), times(bar, others(a)));
    } else if (is(fn::filter::others)) {
      give(a, whole(fn::filter::others, node.bound[0], {bar}));
    } else if (is(fn::largest, fn::smallest)) {
      Term is_first = constant(*y.graph, 1, Sort::flag);
      for (const auto& [axis, level] : lower::first_levels(equal(a, y), node.bound))
        is_first = is_first && equal(level_at(*y.graph, axis), level);
      give(a, select(is_first, bar, 0));
    } else if (is(fn::surprise::entropy)) {
      give(a, -times(bar, 1 + log(a)));
    } else if (is(fn::surprise::kl)) {
      give(a, select(0 < a, times(bar, 1 + log(a / y.arg(1))), 0));
      give(y.arg(1), select(0 < a, -times(bar, a / y.arg(1)), 0));
    } else if (is(fn::race::log_any_finishes)) {
      give(a, times(bar, whole(fn::race::alone, node.bound[0], {a})));
    } else if (is(fn::surprise::correction)) {
      const Term share = select(0 < y.arg(1), times(bar, exp(-y)) / y.arg(1), 0);
      give(a, share);
      give(y.arg(1), select(0 < y.arg(1), -times(share, a / y.arg(1)), 0));
    } else if (is(fn::gaussian::closeness)) {
      give(y.arg(1), times(bar, 2 * (a - map(fn::min, {map(fn::max, {y.arg(1), y.arg(2)}), y.arg(3)}))));
    } else {
      return false;
    }
    return true;
  }
};

}  // namespace

std::optional<std::vector<Share>> shares_of(Term y, Term bar) {
  AdjointRules rules{y, bar};
  if (y.node().op == Op::map) {
    rules.cell_by_cell();
  } else if (!rules.along_axes()) {
    return std::nullopt;
  }
  return std::move(rules.shares);
}

}  // namespace hunch::ir
