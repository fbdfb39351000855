#include "compiler/ir/program.hpp"

#include <set>

namespace hunch::ir {

std::vector<NodeId> Program::reads(NodeId statement) const {
  std::vector<NodeId> found;
  std::set<NodeId> visited;
  std::vector<NodeId> pending(graph[statement].args.rbegin(), graph[statement].args.rend());
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (!visited.insert(id).second) continue;
    if (is_inline(id)) {
      pending.insert(pending.end(), graph[id].args.rbegin(), graph[id].args.rend());
    } else {
      found.push_back(id);
    }
  }
  return found;
}

Purposes Program::users_of(Stage stage) const {
  Purposes users = 0;
  for (NodeId id = 0; id < size(); ++id) {
    if (graph[id].stage == stage) users |= placements[id].purposes;
  }
  return users;
}

bool is_whole_array_function(const Graph& graph, const Node& node) {
  constexpr double many = 32;
  const bool is_costly = node.function == &fn::exp || node.function == &fn::log || node.function == &fn::sigmoid;
  return is_costly && node.stage >= Stage::data && node.tangents == 0 && graph.cells(node.axes) >= many;
}

}  // namespace hunch::ir
