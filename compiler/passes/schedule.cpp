// Each statement comes just before the first that needs it, so that a declaration's statements stay together.
#include <algorithm>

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
      const auto waits = [&](NodeId other) { return after_sweep[other]; };
      after_sweep[id] = id == graph_.sweep || std::ranges::any_of(graph_[id].args, waits) ||
                        std::ranges::any_of(graph_[id].guards, waits);
    }
    for (NodeId id = 0; id < program_.size(); ++id) {
      std::erase_if(program_.placements[id].guards,
                    [&](Guard guard) { return after_sweep[guard.test.flag] && !after_sweep[id]; });
    }
    for (const bool second_half : {false, true}) {
      for (const bool effects : {true, false}) {
        for (NodeId id = 0; id < program_.size(); ++id) {
          if (after_sweep[id] == second_half && graph_[id].is_effect() == effects && is_root(id)) visit(id);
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
    for (const Guard guard : program_.placements[id].guards) visit(guard.test.flag);
    for (const NodeId operand : program_.reads(id)) visit(operand);
    (node.op == Op::assign ? assignments_ : statements_of(id)).push_back(id);
  }

  Program& program_;
  const Graph& graph_;
  std::vector<bool> placed_;
  std::vector<NodeId> assignments_;
};

}  // namespace

void schedule(Program& program) { Scheduler(program).run(); }

}  // namespace hunch::ir
