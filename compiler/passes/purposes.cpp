#include <utility>

#include "compiler/ir/program.hpp"

namespace hunch::ir {
namespace {

void demand(Program& program, NodeId root, Purposes purposes) {
  const Graph& graph = program.graph;
  std::vector<std::pair<NodeId, Purposes>> pending{{root, purposes}};
  while (!pending.empty()) {
    const auto [id, wanted] = pending.back();
    pending.pop_back();
    const Purposes added = wanted & ~program.placements[id].purposes;
    if (added == 0) continue;
    program.placements[id].purposes |= added;
    const Node& node = graph[id];
    for (const NodeId arg : node.args) pending.emplace_back(arg, added);
    for (const NodeId guard : node.guards) pending.emplace_back(guard, added);
    if (node.op != Op::carried) continue;
    for (const NodeId effect : graph.slots[node.ref].effects)
      pending.emplace_back(effect, added & graph[effect].purposes);
  }
}

}  // namespace

void find_purposes(Program& program) {
  const Graph& graph = program.graph;
  program.placements.assign(graph.nodes.size(), {});
  for (const NodeId root : graph.roots) demand(program, root, graph[root].purposes & program.purposes);
  if (graph.sweep >= 0) demand(program, graph.sweep, program.users_of(Stage::backward));
}

}  // namespace hunch::ir
