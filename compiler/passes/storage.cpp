// A node is stored if writing it out where it is used would compute a cell twice, or later than it could be.
#include <algorithm>
#include <bit>

#include "compiler/ir/program.hpp"

namespace hunch::ir {
namespace {

/// Up to this many numbers, an array costs nothing to store: it stays in registers or the nearest cache.
constexpr double small_array = 40;
/// In numbers, each of which may be a pack.
constexpr double largest_local = 40;
constexpr double largest_skipped_local = 8;
constexpr double largest_frame = 2048;
/// In nodes: longer expressions are hard to read, and much longer ones to compile.
constexpr int long_expression = 20;
constexpr int longest_expression = 80;
constexpr int not_free = 1000;

unsigned bit_of(Stage stage) { return 1U << static_cast<unsigned>(stage); }

/// What a node's users would ask of it, were it written out in each.
struct Demand {
  int sites = 0;
  double evaluations = 0;
  unsigned stages = 0;
  bool must_store = false;
};

class StorageChooser {
 public:
  explicit StorageChooser(Program& program)
      : program_(program),
        graph_(program.graph),
        demands_(graph_.nodes.size()),
        free_cost_(graph_.nodes.size()),
        redo_cost_(graph_.nodes.size()) {}

  void choose() {
    for (NodeId id = 0; id < program_.size(); ++id) {
      free_cost_[id] = cost_from_nothing(graph_[id]);
      redo_cost_[id] = cost_from_digest(graph_[id]);
      for (const Guard guard : program_.placements[id].guards) {
        for (const Test test : guard.tests()) {
          demands_[test.flag].must_store = true;
          demands_[test.flag].stages |= bit_of(graph_[id].stage);
        }
      }
    }
    for (NodeId id = program_.size() - 1; id >= 0; --id) {
      if (!program_.is_live(id)) continue;
      if (!graph_[id].is_effect() && needs_storage(id)) store(id);
      pass_to_operands(id);
    }
    break_long_expressions();
    for (NodeId id = 0; id < program_.size(); ++id) {
      if (program_.is_live(id) && graph_[id].op == Op::assign) protect_assignment(graph_[id]);
    }
  }

 private:
  /// The cost of a node that reads no memory; too high to be free otherwise.
  [[nodiscard]] int cost_from_nothing(const Node& node) const {
    if (node.op == Op::constant || node.op == Op::axis || node.op == Op::context) return 0;
    if (node.op != Op::map && node.op != Op::select) return not_free;
    int cost = node.function != nullptr ? node.function->cost : 1;
    for (const NodeId arg : node.args) cost += free_cost_[arg];
    return std::min(cost, not_free);
  }

  /// The cost of a node that a later stage can compute again without the tape; too high to be free otherwise.
  [[nodiscard]] int cost_from_digest(const Node& node) const {
    if (node.stage < Stage::row || node.op == Op::context) return 0;
    if (node.stage > Stage::row || (node.op != Op::map && node.op != Op::select && node.op != Op::index))
      return not_free;
    constexpr double quick_look_up = 16;
    if (node.op == Op::index && graph_.cells(node.bound) > quick_look_up * graph_.cells(node.axes)) return not_free;
    int cost = node.function != nullptr ? node.function->cost : 1;
    for (const NodeId arg : node.args) cost += redo_cost_[arg];
    return std::min(cost, not_free);
  }

  [[nodiscard]] double numbers_in(const Node& node) const {
    return graph_.cells(node.axes) * (1 + std::popcount(node.tangents));
  }

  /// Whether it is as cheap to repeat as to load.
  [[nodiscard]] bool is_free(NodeId id) const {
    constexpr int free = 4;
    const Node& node = graph_[id];
    if (free_cost_[id] <= free) return true;
    if (node.op == Op::map) return node.function->cost == 0 || node.function == &fn::logical_not;
    if (node.op != Op::index) return false;
    const auto is_fixed = [&](NodeId level) { return graph_[level].stage == Stage::constant; };
    return !node.axes.empty() || std::all_of(node.args.begin() + 1, node.args.end(), is_fixed);
  }

  [[nodiscard]] bool needs_storage(NodeId id) const {
    const Node& node = graph_[id];
    const Demand& demand = demands_[id];
    if (node.op == Op::constant || node.op == Op::axis || node.op == Op::context) return false;
    const bool crosses_stages = (demand.stages & ~bit_of(node.stage)) != 0;
    if (node.op == Op::final) return crosses_stages;
    if (node.op != Op::map && node.op != Op::select && node.op != Op::index) return true;
    const double cells = graph_.cells(node.axes);
    constexpr int cheaper_than_the_tape = 3;
    if (crosses_stages && node.stage == Stage::row && redo_cost_[id] <= cheaper_than_the_tape &&
        (node.axes.empty() || demand.evaluations <= cheaper_than_the_tape * cells))
      return false;
    if (demand.must_store && node.function != &fn::logical_not) return true;
    if (is_free(id)) return false;
    if (crosses_stages || demand.sites > 1 || demand.evaluations > cells) return true;
    if (demand.evaluations == cells && is_whole_array_function(graph_, node)) return true;
    return !node.name.empty() && demand.evaluations == cells && numbers_in(node) <= small_array;
  }

  void store(NodeId id) {
    const Node& node = graph_[id];
    Placement& placement = program_.placements[id];
    const bool crosses_stages = (demands_[id].stages & ~bit_of(node.stage)) != 0;
    Storage kept = Storage::member;
    if (node.stage == Stage::data) kept = Storage::digest;
    if (node.stage == Stage::row || node.stage == Stage::backward) kept = Storage::tape;

    if (node.op == Op::carried || node.op == Op::literal) {
      placement.storage = Storage::member;
      if (node.op == Op::carried && crosses_stages) placement.copy = kept;
      return;
    }
    const double numbers = numbers_in(node);
    // A local that may be skipped has to be cleared on every row, and a member does not.
    const double most = placement.guards.empty() ? largest_local : largest_skipped_local;
    double& frame = frames_.at(static_cast<int>(node.stage));
    const bool fits = node.axes.empty() || (numbers <= most && frame + numbers <= largest_frame);
    placement.storage = crosses_stages ? kept : fits ? Storage::local : Storage::member;
    if (placement.storage == Storage::local) frame += numbers;
  }

  /// Whether `operand` could be skipped by a test of the lanes that `user` does not make.
  [[nodiscard]] bool has_own_lane_guard(NodeId operand, NodeId user) const {
    const std::vector<Guard>& outer = program_.placements[user].guards;
    return std::ranges::any_of(program_.placements[operand].guards, [&](Guard guard) {
      return (graph_[guard.test.flag].variation != Variation::uniform || !guard.is_simple()) &&
             std::ranges::find(outer, guard) == outer.end();
    });
  }

  void pass_to_operands(NodeId id) {
    const Node& node = graph_[id];
    // It reads the slot itself, not a copy of an earlier row's.
    if (node.op == Op::final) return;
    const Demand own = program_.is_inline(id) ? demands_[id] : Demand{1, graph_.cells(node.axes), bit_of(node.stage)};
    for (std::size_t i = 0; i < node.args.size(); ++i) {
      const NodeId arg = node.args[i];
      Demand& demand = demands_[arg];
      const bool repeated = node.op == Op::others || (node.op == Op::index && i > 0) || node.function == &fn::pick;
      double times = own.evaluations;
      if (node.op == Op::reduce) times *= graph_.cells(node.bound);
      if (node.op == Op::list) times /= graph_.cells(node.bound);
      if (node.op == Op::carried && i == 0) times = graph_[arg].variation == Variation::uniform ? 1 : times;
      demand.sites = std::min(demand.sites + own.sites * (repeated ? 2 : 1), 2);
      demand.evaluations += times;
      demand.stages |= own.stages;
      if (!node.is_effect() && !is_free(arg) && has_own_lane_guard(arg, id) && times >= graph_.cells(graph_[arg].axes))
        demand.must_store = true;
    }
  }

  void break_long_expressions() {
    std::vector<int> lengths(graph_.nodes.size(), 1);
    for (NodeId id = 0; id < program_.size(); ++id) {
      if (!program_.is_live(id) || !program_.is_inline(id)) continue;
      const Node& node = graph_[id];
      int length = 1;
      for (const NodeId arg : node.args) length += lengths[arg];
      const double cells = graph_.cells(node.axes);
      const bool costs_nothing = numbers_in(node) <= small_array && demands_[id].evaluations >= cells;
      if (!is_free(id) && length > (costs_nothing ? long_expression : longest_expression)) {
        store(id);
      } else {
        lengths[id] = std::min(length, longest_expression);
      }
    }
  }

  /// Slots change one after another, so a new value may read no slot but its own, and that only cell by cell.
  [[nodiscard]] bool reads_slots(NodeId id, NodeId own) const {
    const Node& node = graph_[id];
    if (node.op == Op::carried) return id != own;
    if (!program_.is_inline(id)) return false;
    if (node.op == Op::final) return true;
    return std::ranges::any_of(node.args,
                               [&](NodeId arg) { return reads_slots(arg, node.op == Op::index ? -1 : own); });
  }

  void protect_assignment(const Node& assignment) {
    const NodeId next = assignment.args[1];
    if (program_.is_inline(next) && reads_slots(next, assignment.args[0])) store(next);
  }

  Program& program_;
  const Graph& graph_;
  std::vector<Demand> demands_;
  std::vector<int> free_cost_, redo_cost_;
  std::array<double, stage_count> frames_{};
};

}  // namespace

void choose_storage(Program& program) { StorageChooser(program).choose(); }

}  // namespace hunch::ir
