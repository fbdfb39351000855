// A program as text, for `compile --ir`.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/ir/program.hpp"

namespace hunch::ir {
namespace {

std::string print_axes(const Graph& graph, const Axes& axes) {
  std::vector<std::string> names;
  for (const AxisId axis : axes) names.push_back(graph.axes[axis].name);
  return axes.empty() ? "" : fmt::format("[{}]", fmt::join(names, ", "));
}

std::string print_reference(const Graph& graph, NodeId id) { return fmt::format("{}%{}", graph[id].name, id); }

std::string print_operation(const Program& program, NodeId id) {
  constexpr std::array operations{"constant", "symbol", "axis", "literal", "context",   "read",
                                  "carried",  "final",  "map",  "select",  "index",     "list",
                                  "reduce",   "whole",  "call", "assign",  "accumulate"};
  const Graph& graph = program.graph;
  const Node& node = graph[id];
  if (node.op == Op::constant) return fmt::format("{}", node.number);
  if (node.op == Op::symbol) return node.text;
  if (node.op == Op::axis) return graph.axes[node.axes[0]].name;
  std::string name = operations.at(static_cast<int>(node.op));
  if (node.function != nullptr)
    name = fmt::format("{}{}{}", node.function->family, node.function->family.empty() ? "" : ".", node.function->name);
  std::vector<std::string> operands;
  for (const NodeId arg : node.args)
    operands.push_back(program.is_inline(arg) ? print_operation(program, arg) : print_reference(graph, arg));
  return fmt::format("{}{}({})", name, print_axes(graph, node.bound), fmt::join(operands, ", "));
}

}  // namespace

std::string print(const Program& program) {
  constexpr std::array stages{"constant",    "params",      "data",          "episode",     "row",    "backward",
                              "after_sweep", "reverse_end", "reverse_sweep", "reverse_row", "summary"};
  constexpr std::array storages{"effect", "local", "member", "block", "row_data", "tape"};
  const Graph& graph = program.graph;
  std::string text;
  for (int stage = 0; stage < stage_count; ++stage) {
    if (!program.schedule.at(stage).empty()) text += fmt::format("  {}:\n", stages.at(stage));
    for (const NodeId id : program.schedule.at(stage)) {
      const Placement& placement = program.placements[id];
      text += fmt::format("    {}{} = {}  # {}, tangents {:#b}, purposes {:#b}", print_reference(graph, id),
                          print_axes(graph, graph[id].axes), print_operation(program, id),
                          storages.at(static_cast<int>(placement.storage)), graph[id].tangents, placement.purposes);
      for (const Guard guard : placement.guards) {
        std::vector<std::string> tests;
        for (const Test test : guard.tests())
          tests.push_back((test.holds ? "" : "not ") + print_reference(graph, test.flag));
        text += fmt::format(", if {}", fmt::join(tests, " or "));
      }
      text += '\n';
    }
  }
  return text;
}

}  // namespace hunch::ir
