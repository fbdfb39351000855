// A node's guards are those that all of its uses share. A use is guarded by the branch of a select that it is in, and
// by the left side of an `and`.
#include <algorithm>
#include <map>
#include <optional>

#include "compiler/ir/program.hpp"

namespace hunch::ir {
namespace {

using Guards = std::vector<Guard>;

/// Less work than this, in multiplications, is done sooner than a branch around it.
constexpr double worth_skipping = 23;
/// Keeps a long chain of conditions from taking quadratic time.
constexpr std::size_t most_guards = 12;
constexpr Purposes fitting = only(kernel::Purpose::loglik) | only(kernel::Purpose::gradient);

bool has_guard(const Guards& guards, Guard guard) { return std::ranges::find(guards, guard) != guards.end(); }

bool ensures(const Guards& guards, Guard guard) {
  return has_guard(guards, guard) || has_guard(guards, {guard.test}) || has_guard(guards, {guard.or_else});
}

Guard guard_on(const Graph& graph, NodeId flag, bool holds) {
  return {graph[flag].function == &fn::logical_not ? Test{graph[flag].args[0], !holds} : Test{flag, holds}};
}

/// The guards that one implies: a conjunction implies its parts.
Guards parts_of(const Graph& graph, Guard guard) {
  const Node& flag = graph[guard.test.flag];
  if (!guard.is_simple() || !guard.test.holds || flag.function != &fn::both) return {};
  return {guard_on(graph, flag.args[0], true), guard_on(graph, flag.args[1], true)};
}

Guards without_implied(const Graph& graph, Guards guards) {
  Guards implied;
  for (const Guard guard : guards) {
    for (const Guard part : parts_of(graph, guard)) implied.push_back(part);
  }
  std::erase_if(guards, [&](Guard guard) { return has_guard(implied, guard); });
  return guards;
}

Guards with_guard(const Graph& graph, Guards guards, NodeId flag, bool holds) {
  if (!graph[flag].axes.empty()) return guards;
  Guards added{guard_on(graph, flag, holds)};
  for (std::size_t i = 0; i < added.size() && added.size() < most_guards; ++i) {
    for (const Guard part : parts_of(graph, added[i])) added.push_back(part);
  }
  // Some lane always has the row. In an estimator nearly all do, so there the rest of a condition is tested alone.
  const auto is_live = [&](NodeId id) { return graph[id].function == &fn::io::live; };
  std::erase_if(added, [&](Guard guard) {
    const Node& node = graph[guard.test.flag];
    const bool has_live = graph.estimates && node.function == &fn::both && std::ranges::any_of(node.args, is_live);
    return guard.test.holds && (has_live || is_live(guard.test.flag));
  });
  for (auto guard = added.rbegin(); guard != added.rend() && guards.size() < most_guards; ++guard) {
    if (!has_guard(guards, *guard)) guards.push_back(*guard);
  }
  return guards;
}

/// Whether a guard is settled before the row's work begins, so that nothing in that work can lead to it.
bool is_about_the_data(const Graph& graph, Guard guard) { return graph[guard.test.flag].stage == Stage::data; }

/// Finds the guards of the uses that some purposes make.
class GuardFinder {
 public:
  GuardFinder(const Program& program, Purposes purposes)
      : graph_(program.graph), shared_(graph_.nodes.size()), found_(graph_.nodes.size()) {
    for (NodeId id = program.size() - 1; id >= 0; --id) {
      if ((program.placements[id].purposes & purposes) != 0) pass_to_operands(id);
    }
  }

  const Guards& operator[](NodeId id) const { return found_[id]; }

 private:
  /// The outermost guard about the data that one use has and another lacks.
  [[nodiscard]] std::optional<Guard> distinction(const Guards& own, const Guards& other) const {
    for (const Guard guard : without_implied(graph_, own)) {
      if (is_about_the_data(graph_, guard) && !ensures(other, guard)) return guard;
    }
    return std::nullopt;
  }

  void use(NodeId id, const Guards& guards) {
    if (!shared_[id]) shared_[id] = guards;
    Guards& shared = *shared_[id];
    const std::optional<Guard> ours = distinction(shared, guards);
    const std::optional<Guard> theirs = distinction(guards, shared);
    Guards kept;
    for (const Guard guard : shared) {
      if (ensures(guards, guard)) kept.push_back(guard);
    }
    for (const Guard guard : guards) {
      if (ensures(shared, guard) && !has_guard(kept, guard)) kept.push_back(guard);
    }
    if (ours && theirs && ours->is_simple() && theirs->is_simple() && ours->test.flag != theirs->test.flag)
      kept.push_back({std::min(ours->test, theirs->test), std::max(ours->test, theirs->test)});
    shared = std::move(kept);
  }

  void pass_to_operands(NodeId id) {
    const Node& node = graph_[id];
    Guards guards;
    if (node.is_effect()) {
      for (const NodeId flag : node.guards) {
        use(flag, guards);
        guards = with_guard(graph_, guards, flag, true);
        found_[id].push_back(guard_on(graph_, flag, true));
      }
    } else if (node.op != Op::carried && shared_[id]) {
      guards = *shared_[id];
      std::erase_if(guards, [&](Guard guard) {
        return !available(graph_[guard.test.flag].stage, node.stage) || (!guard.is_simple() && node.stage < Stage::row);
      });
      found_[id] = guards;
    }
    const bool branches = node.op == Op::select || node.op == Op::carried || node.function == &fn::both;
    for (std::size_t i = 0; i < node.args.size(); ++i) {
      // A check may lose its guards, and then relies on its condition.
      if (node.function == &fn::check && i == 2) guards.clear();
      use(node.args[i], branches && i > 0 ? with_guard(graph_, guards, node.args[0], i == 1) : guards);
    }
  }

  const Graph& graph_;
  std::vector<std::optional<Guards>> shared_;
  std::vector<Guards> found_;
};

double work_of(const Graph& graph, const Node& node) {
  if (node.op == Op::index || node.op < Op::map) return 0;
  const int cost = (node.function != nullptr ? node.function->cost : 1) + graph.derivatives_of(node);
  return cost * graph.visits(node);
}

void drop_unprofitable_guards(Program& program) {
  const Graph& graph = program.graph;
  std::map<std::pair<Guard, Stage>, double> saved;
  for (NodeId id = 0; id < program.size(); ++id) {
    const double work = work_of(graph, graph[id]);
    for (const Guard guard : program.placements[id].guards) saved[{guard, graph[id].stage}] += work;
  }
  for (NodeId id = 0; id < program.size(); ++id) {
    if (graph[id].is_effect() && graph[id].function != &fn::check) continue;
    Guards& guards = program.placements[id].guards;
    std::erase_if(guards, [&](Guard guard) {
      return saved[{guard, graph[id].stage}] < worth_skipping && !graph[guard.test.flag].rare;
    });
    guards = without_implied(graph, guards);
  }
}

}  // namespace

void find_guards(Program& program) {
  const GuardFinder in_general(program, every_purpose);
  const GuardFinder in_a_fit(program, fitting);
  for (NodeId id = 0; id < program.size(); ++id) {
    Placement& placement = program.placements[id];
    placement.guards = in_general[id];
    if (program.graph[id].stage < Stage::row) continue;
    // What a readout needs on every row, a fit may need only where a response is scored.
    for (Guard guard : without_implied(program.graph, in_a_fit[id])) {
      if (!is_about_the_data(program.graph, guard) || ensures(in_general[id], guard)) continue;
      guard.waived = placement.purposes & ~fitting;
      placement.guards.push_back(guard);
    }
  }
  drop_unprofitable_guards(program);
}

}  // namespace hunch::ir
