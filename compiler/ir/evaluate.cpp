#include "compiler/ir/evaluate.hpp"

#include <algorithm>
#include <array>

namespace hunch::ir {
namespace {

/// Moves to the next cell of some axes. False after the last.
bool advance(const Graph& graph, const Axes& axes, Levels& at) {
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    if (++at[*axis] < graph.axes[*axis].size) return true;
    at[*axis] = 0;
  }
  return false;
}

class Evaluator {
 public:
  explicit Evaluator(const Graph& graph) : graph_(graph) {}

  std::optional<double> cell(NodeId id, const Levels& at) {
    const Node& node = graph_[id];
    if (--steps_left_ < 0 || node.stage != Stage::constant) return std::nullopt;
    switch (node.op) {
      case Op::constant: return node.number;
      case Op::axis: return at.at(node.axes[0]);
      case Op::literal: return graph_.literals[node.ref][position_of(graph_, node.axes, at)];
      case Op::map: return apply(node, at);
      case Op::list: return cell(node.args[at.at(node.bound[0])], at);
      case Op::index: return index(node, at);
      case Op::reduce: return reduce(node, at);
      case Op::select: {
        const std::optional<double> holds = cell(node.args[0], at);
        return holds ? cell(node.args[*holds != 0 ? 1 : 2], at) : std::nullopt;
      }
      default: return std::nullopt;
    }
  }

 private:
  std::optional<double> apply(const Node& node, const Levels& at) {
    if (node.function->fold == nullptr || node.ref >= 0) return std::nullopt;
    std::vector<double> numbers;
    for (const NodeId arg : node.args) {
      const std::optional<double> number = cell(arg, at);
      if (!number) return std::nullopt;
      numbers.push_back(*number);
    }
    return node.function->fold(numbers);
  }

  std::optional<double> index(const Node& node, const Levels& at) {
    Levels inner = at;
    for (std::size_t i = 0; i < node.bound.size(); ++i) {
      const std::optional<double> level = cell(node.args[i + 1], at);
      if (!level) return std::nullopt;
      inner[node.bound[i]] = static_cast<int>(*level);
    }
    return cell(node.args[0], inner);
  }

  std::optional<double> reduce(const Node& node, Levels at) {
    if (node.function->fold == nullptr) return std::nullopt;
    for (const AxisId axis : node.bound) at[axis] = 0;
    std::optional<double> result = cell(node.args[0], at);
    while (result && advance(graph_, node.bound, at)) {
      const std::optional<double> next = cell(node.args[0], at);
      result = next ? std::optional(node.function->fold(std::array{*result, *next})) : std::nullopt;
    }
    return result;
  }

  const Graph& graph_;
  long steps_left_ = 20'000;
};

bool positive_within(Term term, int depth) {
  if (holds_of_every_cell(term, [](double number) { return number > 1e-20 && number < HUGE_VAL; })) return true;
  if (depth == 0) return false;
  const auto operand = [&](int i) { return positive_within(term.arg(i), depth - 1); };
  if (term.node().op == Op::index) return operand(0);
  if (term.node().op == Op::select || term.applies(fn::bernoulli::mass)) return operand(1) && operand(2);
  return term.applies(fn::moves::stay) && operand(2) && operand(3);
}

}  // namespace

void for_each_cell(const Graph& graph, const Axes& axes, const std::function<void(const Levels&)>& visit) {
  Levels at;
  for (const AxisId axis : axes) at[axis] = 0;
  do {
    visit(at);
  } while (advance(graph, axes, at));
}

std::size_t position_of(const Graph& graph, const Axes& axes, const Levels& at) {
  std::size_t position = 0;
  for (const AxisId axis : axes) position = position * graph.axes[axis].size + at.at(axis);
  return position;
}

std::optional<double> constant_cell(const Graph& graph, NodeId id, const Levels& at) {
  return Evaluator(graph).cell(id, at);
}

bool holds_of_every_cell(Term term, const std::function<bool(double)>& test) {
  const Node& node = term.node();
  if (node.op == Op::literal) return std::ranges::all_of(term.graph->literals[node.ref], test);
  Evaluator evaluator(*term.graph);
  Levels at;
  for (const AxisId axis : node.axes) at[axis] = 0;
  do {
    const std::optional<double> number = evaluator.cell(term.id, at);
    if (!number || !test(*number)) return false;
  } while (advance(*term.graph, node.axes, at));
  return true;
}

bool surely_false(Term term) {
  return holds_of_every_cell(term, [](double holds) { return holds == 0; });
}

bool surely_positive(Term term) {
  constexpr int search_depth = 8;
  return positive_within(term, search_depth);
}

}  // namespace hunch::ir
