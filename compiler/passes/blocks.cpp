// A large table that meets each row's data in a sum is read once for a block of rows, and not once for each.
#include <bit>

#include "compiler/ir/program.hpp"

namespace hunch::ir {
namespace {

/// In numbers, each of which may be a pack: a smaller table stays in the nearest cache anyway.
constexpr double large_table = 256;

bool is_large_table(const Graph& graph, const Node& node) {
  return node.stage == Stage::params && node.variation == Variation::by_run &&
         graph.cells(node.axes) * (1 + std::popcount(node.tangents)) >= large_table;
}

}  // namespace

bool form_block(Program& program, NodeId id) {
  const Graph& graph = program.graph;
  Node& node = program.graph.nodes[id];
  if (node.function != &fn::sum || node.stage != Stage::row || !program.placements[id].guards.empty()) return false;
  const Node& product = graph[node.args[0]];
  if (product.function != &fn::multiply || graph.reverses || (program.purposes & kernel::for_gradient) == 0)
    return false;
  for (const int side : {0, 1}) {
    const NodeId table = product.args[side];
    const NodeId data = product.args[1 - side];
    if (!is_large_table(graph, graph[table]) || graph[data].stage != Stage::data) continue;
    node.function = &fn::sum_ahead;
    node.args = {table, data};
    program.placements[id].storage = Storage::block;
    return true;
  }
  return false;
}

}  // namespace hunch::ir
