// A large table that meets each row's data in a sum is read once for a block of rows, and not once for each.
#include <algorithm>
#include <bit>

#include "compiler/ir/program.hpp"

namespace hunch::ir {
namespace {

/// In numbers, each of which may be a pack: a smaller table stays in the nearest cache anyway.
constexpr double large_table = 256;

/// Whether it can be computed for a later row, from that row's digest.
bool can_look_ahead(const Program& program, NodeId id) {
  const Node& node = program.graph[id];
  if (node.op == Op::context) return node.stage == Stage::constant;
  if (!program.is_inline(id)) return node.stage <= Stage::data;
  return std::ranges::all_of(node.args, [&](NodeId arg) { return can_look_ahead(program, arg); });
}

bool is_large_table(const Graph& graph, const Node& node) {
  return node.stage == Stage::params && node.variation == Variation::by_run &&
         graph.cells(node.axes) * (1 + std::popcount(node.tangents)) >= large_table;
}

}  // namespace

void form_blocks(Program& program) {
  const Graph& graph = program.graph;
  for (NodeId id = 0; id < program.size(); ++id) {
    const Node& node = graph[id];
    Placement& placement = program.placements[id];
    if (node.function != &fn::sum || node.stage != Stage::row || !placement.guards.empty()) continue;
    if (placement.storage != Storage::local && placement.storage != Storage::member) continue;
    if (can_look_ahead(program, node.args[0]) &&
        std::ranges::any_of(program.reads(id), [&](NodeId read) { return is_large_table(graph, graph[read]); }))
      placement.storage = Storage::block;
  }
}

}  // namespace hunch::ir
