// The statistics of a subject's rows of which summaries are built.
#include "compiler/lower/lowering.hpp"

namespace hunch::lower {
namespace {

const ir::Record& statistic_for(Op op) {
  if (op == Op::total) return ir::records::total;
  if (op == Op::average) return ir::records::average;
  if (op == Op::lowest) return ir::records::lowest;
  if (op == Op::highest) return ir::records::highest;
  if (op == Op::correlation) return ir::records::correlation;
  return op == Op::last ? ir::records::last : ir::records::slope;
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

  ir::Graph& graph = lowering.graph;
  const bool by_place = expr.op == Op::last && !lowering.model.separate_by.empty();
  if (by_place) operands.push_back(ir::context(graph, fn::io::place, Stage::row, Variation::by_data));
  const Term slot =
      carry(graph, lowering.subject(), by_place ? ir::records::latest : statistic_for(expr.op),
            ir::unite(axes, rows.known.axes()), Stage::row, ir::context(graph, fn::io::starts_subject, Stage::data));
  const Term counts = rows.known && ir::context(graph, fn::io::live, Stage::row, Variation::by_data);
  operands.insert(operands.begin(), {slot, counts});
  assign(slot, map(fn::summary::add, operands));
  const Term statistic = final_value(slot, Stage::summary);
  const Term result = map(fn::summary::result, {statistic});
  return expr.op == Op::total ? certain(result) : Value{result, map(fn::summary::exists, {statistic})};
}

}  // namespace hunch::lower
