// The sums over a subject's rows of which summaries are built.
#include "compiler/lower/lowering.hpp"

namespace hunch::lower {
namespace {

/// Running values that start from zero, and change only on the rows that count.
class Running {
 public:
  Running(Lowering& lowering, Term counted, Axes axes)
      : lowering_(lowering), counted_(counted), axes_(std::move(axes)) {}

  Term slot(const std::string& role) {
    ir::Graph& graph = lowering_.graph;
    const Term first_row = context(graph, "io.starts_subject()", Sort::flag, Stage::data);
    return carry(graph, graph.origins[graph.origin].name + "_" + role, Sort::real, axes_, Stage::row, first_row,
                 lowering_.real(0));
  }

  /// The slot's value after the last row.
  [[nodiscard]] Term update(Term slot, Term next) const {
    assign(slot, select(counted_, next, slot));
    return final_value(slot, Stage::summary);
  }

 private:
  Lowering& lowering_;
  Term counted_;
  Axes axes_;
};

/// Welford's updates, which give a constant no spread at all.
Value least_squares_slope(Running& running, Term y, Term x) {
  const Term count = running.slot("count");
  const Term mean_x = running.slot("mean_x");
  const Term mean_y = running.slot("mean_y");
  const Term spread = running.slot("spread");
  const Term covariation = running.slot("covariation");
  const Term rows = count + count.real(1);
  const Term next_x = mean_x + (x - mean_x) / rows;
  const Term next_y = mean_y + (y - mean_y) / rows;
  const Term xx = running.update(spread, spread + (x - mean_x) * (x - next_x));
  const Term xy = running.update(covariation, covariation + (x - mean_x) * (y - next_y));
  const Term size = running.update(count, rows) * square(running.update(mean_x, next_x));
  static_cast<void>(running.update(mean_y, next_y));
  // What differs only by rounding is a constant too.
  constexpr double rounding = 1e-26;
  return {xy / xx, !(xx <= rounding * size)};
}

}  // namespace

Value lower_aggregate(Lowering& lowering, const Expr& expr, const Context& context) {
  Value rows = certain(lowering.real(0));
  Terms operands;
  Axes axes;
  for (const auto& arg : expr.args) {
    Value operand = lowering.value(*arg, context);
    lowering.checks.reject_nan(operand, Value(operand), *arg, {});
    rows = derived(rows.term, {&rows, &operand});
    operands.push_back(operand.term);
    axes = ir::unite(axes, operand.term.axes());
  }
  lowering.checks.raise(rows.faults, {.purposes = ir::only(kernel::Purpose::summaries)});

  Running running(lowering, rows.known, ir::unite(axes, rows.known.axes()));
  if (expr.op == Op::slope) return least_squares_slope(running, operands[0], operands[1]);
  const Term kept = running.slot(expr.op == Op::last ? "last" : "total");
  const Term result = running.update(kept, expr.op == Op::last ? operands[0] : kept + operands[0]);
  if (expr.op == Op::total) return certain(result);
  const Term count = running.slot("count");
  const Term counted = running.update(count, count + count.real(1));
  return {expr.op == Op::last ? result : result / counted, 0 < counted};
}

}  // namespace hunch::lower
