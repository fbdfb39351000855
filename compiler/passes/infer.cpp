#include <algorithm>
#include <tuple>

#include "compiler/ir/program.hpp"

namespace hunch::ir {
namespace {

bool carries_tangents(const Node& node) {
  if (node.sort == Sort::level || node.sort == Sort::flag || node.sort == Sort::flaw) return false;
  return node.function == nullptr || node.function->has_tangent;
}

/// Makes `node` at least as late and as varied as `source`. True if that changed it.
bool absorb(Node& node, const Node& source) {
  const auto before = std::tuple(node.stage, node.variation, node.tangents);
  if (node.op != Op::final) node.stage = join(node.stage, source.stage);
  if (source.op != Op::call) node.variation = std::max(node.variation, source.variation);
  if (carries_tangents(node)) node.tangents |= source.tangents;
  return before != std::tuple(node.stage, node.variation, node.tangents);
}

}  // namespace

void infer(Graph& graph) {
  for (bool changed = true; changed;) {
    changed = false;
    for (Node& node : graph.nodes) {
      for (const NodeId arg : node.args) absorb(node, graph[arg]);
      for (const NodeId guard : node.guards) node.stage = join(node.stage, graph[guard].stage);
      if (node.op == Op::assign || node.op == Op::accumulate)
        changed = absorb(graph.nodes[node.args[0]], node) || changed;
    }
  }
}

}  // namespace hunch::ir
