// Each statement comes just before the first that needs it. Then those of one declaration, and those under the same
// conditions, are drawn together.
#include <algorithm>
#include <list>
#include <map>
#include <utility>

#include "compiler/ir/program.hpp"

namespace hunch::ir {
namespace {

class Scheduler {
 public:
  explicit Scheduler(Program& program) : program_(program), graph_(program.graph), placed_(graph_.nodes.size()) {}

  void run() {
    // The backward stage needs what this row leaves on the tape, so whatever can come before the sweep does.
    std::vector<bool> after_sweep(graph_.nodes.size());
    for (NodeId id = 0; id < program_.size(); ++id) {
      const auto is_after = [&](NodeId other) { return after_sweep[other]; };
      after_sweep[id] = id == graph_.sweep || std::ranges::any_of(graph_[id].args, is_after) ||
                        std::ranges::any_of(graph_[id].guards, is_after);
    }
    for (NodeId id = 0; id < program_.size(); ++id) {
      std::erase_if(program_.placements[id].guards,
                    [&](Guard guard) { return after_sweep[guard.test.flag] && !after_sweep[id]; });
    }
    for (NodeId id = 0; id < program_.size(); ++id) {
      if (program_.is_live(id) && program_.is_plain(id) && !after_sweep[id]) visit(id);
    }
    for (const bool second_half : {false, true}) {
      for (const bool effects : {true, false}) {
        for (NodeId id = 0; id < program_.size(); ++id) {
          const bool is_early = graph_[id].is_effect() && !(graph_.estimates && graph_[id].op == Op::assign);
          if (after_sweep[id] == second_half && is_early == effects && is_root(id)) visit(id);
        }
      }
    }
    for (const NodeId id : assignments_) statements_of(id).push_back(id);
  }

 private:
  /// Whether it has a consequence outside its own stage.
  [[nodiscard]] bool is_root(NodeId id) const {
    if (!program_.is_live(id) || program_.is_inline(id)) return false;
    const Placement& placement = program_.placements[id];
    const bool every_row = graph_[id].stage == Stage::data || graph_[id].stage >= Stage::row;
    return graph_[id].is_effect() || graph_[id].op == Op::carried ||
           placement.storage > (every_row ? Storage::block : Storage::local);
  }

  std::vector<NodeId>& statements_of(NodeId id) { return program_.schedule.at(static_cast<int>(graph_[id].stage)); }

  void visit(NodeId id) {
    if (placed_[id] || program_.is_inline(id)) return;
    placed_[id] = true;
    const Node& node = graph_[id];
    if (node.op == Op::literal) return;
    const std::vector<NodeId> needed = program_.needs(id);
    for (const NodeId operand : needed) visit(operand);
    (node.op == Op::assign ? assignments_ : statements_of(id)).push_back(id);
  }

  Program& program_;
  const Graph& graph_;
  std::vector<bool> placed_;
  std::vector<NodeId> assignments_;
};

/// Reorders one stage, as far as its statements' dependence allows.
class Gatherer {
 public:
  Gatherer(const Program& program, const std::vector<NodeId>& statements)
      : program_(program), graph_(program.graph), left_(statements.begin(), statements.end()) {
    std::map<NodeId, std::vector<NodeId>> readers;
    NodeId last_call = -1;
    NodeId last_count = -1;
    std::vector<NodeId> earlier;
    for (const NodeId id : statements) {
      const Node& node = graph_[id];
      if (node.op == Op::assign) {
        for (const NodeId reader : readers[node.args[0]]) must_follow(id, reader);
      }
      for (const NodeId needed : program.needs(id)) {
        must_follow(id, needed);
        readers[needed].push_back(id);
      }
      // The backward stage reads whatever the row has left on the tape.
      if (id == graph_.sweep) {
        for (const NodeId other : earlier) must_follow(id, other);
      }
      // A run keeps its first fault, and sums have a fixed order. Nothing waits for a result, or for its checks.
      const ir::Purposes results = kernel::for_readouts | kernel::for_summaries | kernel::for_predictions;
      if (node.op == Op::call && node.function != &fn::io::write && node.function != &fn::io::summarise) {
        must_follow(id, last_call);
        if ((node.purposes & ~results) != 0) last_call = id;
      }
      // An estimator counts before it steps its message back, so that the registers need not hold two.
      if (graph_.estimates) must_follow(id, last_count);
      if (node.op == Op::accumulate) last_count = id;
      followers_.try_emplace(id);
      earlier.push_back(id);
    }
  }

  std::vector<NodeId> gather() {
    std::vector<NodeId> order;
    while (!left_.empty()) {
      const auto next = choose(order.empty() ? left_.front() : order.back());
      order.push_back(*next);
      for (const NodeId follower : followers_[*next]) --waiting_[follower];
      left_.erase(next);
    }
    return order;
  }

 private:
  /// Nothing follows what is of another stage, or comes later.
  void must_follow(NodeId id, NodeId first) {
    const auto found = followers_.find(first);
    if (found == followers_.end()) return;
    found->second.push_back(id);
    ++waiting_[id];
  }

  [[nodiscard]] bool has_same_comment(NodeId a, NodeId b) const {
    const Origin& first = graph_.origins[graph_[a].origin];
    const Origin& second = graph_.origins[graph_[b].origin];
    if (program_.is_plain(a) || program_.is_plain(b)) return program_.is_plain(a) == program_.is_plain(b);
    return first.span.source == second.span.source && first.span.begin == second.span.begin &&
           first.note == second.note;
  }

  /// How well a statement follows the last: the higher, the better.
  [[nodiscard]] int fit(NodeId id, NodeId last) const {
    const Placement& own = program_.placements[id];
    const Placement& open = program_.placements[last];
    const auto has = [](const Placement& placement, Guard guard) {
      return std::ranges::count(placement.guards, guard) > 0;
    };
    const Guard at_the_end{{graph_.ends_episode}};
    // What happens at an episode's end waits, so that it stays together.
    if (has(own, at_the_end) != has(open, at_the_end)) return has(own, at_the_end) ? -1 : 0;
    const bool stays_inside = (own.purposes & ~open.purposes) == 0 &&
                              std::ranges::all_of(open.guards, [&](Guard guard) { return has(own, guard); });
    const bool is_inside = open.purposes != program_.purposes || !open.guards.empty();
    const bool same_conditions =
        stays_inside && own.purposes == open.purposes && own.guards.size() == open.guards.size();
    if (has_same_comment(id, last)) return same_conditions ? 6 : stays_inside ? 5 : 2;
    return stays_inside && is_inside ? 3 : 1;
  }

  std::list<NodeId>::iterator choose(NodeId last) {
    // Keeps a huge stage from taking quadratic time.
    constexpr int furthest = 150;
    auto best = left_.end();
    int best_fit = 0;
    int seen = 0;
    for (auto id = left_.begin(); id != left_.end() && seen < furthest; ++id, ++seen) {
      if (waiting_[*id] > 0) continue;
      const int own = fit(*id, last);
      if (best != left_.end() && own <= best_fit) continue;
      best = id;
      best_fit = own;
    }
    return best;
  }

  const Program& program_;
  const Graph& graph_;
  std::list<NodeId> left_;
  std::map<NodeId, std::vector<NodeId>> followers_;
  std::map<NodeId, int> waiting_;
};

}  // namespace

void schedule(Program& program) {
  Scheduler(program).run();
  for (std::vector<NodeId>& statements : program.schedule) statements = Gatherer(program, statements).gather();
}

}  // namespace hunch::ir
