// A node's guards are those that all of its uses share. A use is guarded by the branch of a select that it is in, and
// by the left side of an `and`.
#include <algorithm>
#include <map>
#include <optional>

#include "compiler/plan/program.hpp"

namespace hunch::ir {
namespace {

using Guards = std::vector<Guard>;

/// Less work than this, in multiplications, is done sooner than a branch around it.
constexpr double worth_skipping = 24;
/// Keeps a long chain of conditions from taking quadratic time.
constexpr std::size_t most_guards = 12;

bool has_guard(const Guards& guards, Guard guard) { return std::ranges::find(guards, guard) != guards.end(); }

Guard guard_on(const Graph& graph, NodeId flag, bool holds) {
  return graph[flag].function == &fn::logical_not ? Guard{graph[flag].args[0], !holds} : Guard{flag, holds};
}

/// The guards that one implies: a conjunction implies its parts.
Guards parts_of(const Graph& graph, Guard guard) {
  if (!guard.holds || graph[guard.flag].function != &fn::both) return {};
  return {guard_on(graph, graph[guard.flag].args[0], true), guard_on(graph, graph[guard.flag].args[1], true)};
}

Guards with_guard(const Graph& graph, Guards guards, NodeId flag, bool holds) {
  if (!graph[flag].axes.empty()) return guards;
  Guards added{guard_on(graph, flag, holds)};
  for (std::size_t i = 0; i < added.size() && added.size() < most_guards; ++i) {
    for (const Guard part : parts_of(graph, added[i])) added.push_back(part);
  }
  for (auto guard = added.rbegin(); guard != added.rend() && guards.size() < most_guards; ++guard) {
    if (!has_guard(guards, *guard)) guards.push_back(*guard);
  }
  return guards;
}

class GuardFinder {
 public:
  explicit GuardFinder(Program& program) : program_(program), graph_(program.graph), shared_(graph_.nodes.size()) {}

  void find() {
    for (NodeId id = program_.size() - 1; id >= 0; --id) {
      if (program_.is_live(id)) pass_to_operands(id);
    }
    std::map<Guard, double> saved;
    for (NodeId id = 0; id < program_.size(); ++id) {
      for (const Guard guard : program_.placements[id].guards) saved[guard] += work_of(graph_[id]);
    }
    for (NodeId id = 0; id < program_.size(); ++id) {
      if (graph_[id].is_effect()) continue;
      Guards& guards = program_.placements[id].guards;
      std::erase_if(guards, [&](Guard guard) { return saved[guard] < worth_skipping; });
      Guards implied;
      for (const Guard guard : guards) {
        for (const Guard part : parts_of(graph_, guard)) implied.push_back(part);
      }
      std::erase_if(guards, [&](Guard guard) { return has_guard(implied, guard); });
    }
  }

 private:
  [[nodiscard]] double work_of(const Node& node) const {
    if (node.op == Op::index || node.op < Op::map) return 0;
    return (node.function != nullptr ? node.function->cost : 1) * graph_.cells(unite(node.axes, node.bound));
  }

  void use(NodeId id, const Guards& guards) {
    if (!shared_[id]) shared_[id] = guards;
    std::erase_if(*shared_[id], [&](Guard guard) { return !has_guard(guards, guard); });
  }

  void pass_to_operands(NodeId id) {
    const Node& node = graph_[id];
    Guards guards;
    if (node.is_effect()) {
      for (const NodeId flag : node.guards) {
        use(flag, guards);
        guards = with_guard(graph_, guards, flag, true);
        program_.placements[id].guards.push_back(guard_on(graph_, flag, true));
      }
    } else if (node.op != Op::carried && shared_[id]) {
      guards = *shared_[id];
      std::erase_if(guards, [&](Guard guard) { return !available(graph_[guard.flag].stage, node.stage); });
      program_.placements[id].guards = guards;
    }
    const bool branches = node.op == Op::select || node.op == Op::carried || node.function == &fn::both;
    for (std::size_t i = 0; i < node.args.size(); ++i) {
      use(node.args[i], branches && i > 0 ? with_guard(graph_, guards, node.args[0], i == 1) : guards);
    }
  }

  Program& program_;
  const Graph& graph_;
  std::vector<std::optional<Guards>> shared_;
};

}  // namespace

void find_guards(Program& program) { GuardFinder(program).find(); }

}  // namespace hunch::ir
