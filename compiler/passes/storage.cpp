// A node is stored if writing it out where it is used would compute a cell twice, or later than it could be.
#include <algorithm>
#include <bit>
#include <utility>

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
constexpr int cheaper_than_the_tape = 3;
/// A C++ compiler takes time that is exponential in the depth of a nest of short loops.
constexpr int deepest_nest = 4;

unsigned bit_of(Stage stage) { return 1U << static_cast<unsigned>(stage); }

bool is_leaf(const Node& node) {
  return node.op == Op::constant || node.op == Op::symbol || node.op == Op::axis || node.op == Op::context;
}

/// What a node's users would ask of it, were it written out in each.
struct Demand {
  int sites = 0;
  double evaluations = 0;
  unsigned stages = 0;
  bool must_store = false;
  bool is_read_ahead = false;
  // Where it would stand.
  int loops = 0;           ///< Inside so many.
  bool looked_up = false;  ///< Under an index that does more than rename axes.
};

class StorageChooser {
 public:
  explicit StorageChooser(Program& program)
      : program_(program),
        graph_(program.graph),
        demands_(graph_.nodes.size()),
        free_cost_(graph_.nodes.size()),
        redo_cost_(graph_.nodes.size()),
        users_(graph_.nodes.size()),
        is_read_backward_(graph_.nodes.size()) {}

  void choose() {
    for (NodeId id = 0; id < program_.size(); ++id) {
      if (!program_.is_live(id) || (graph_[id].stage != Stage::backward && !is_reverse(graph_[id].stage))) continue;
      for (const NodeId arg : graph_[id].args) is_read_backward_[arg] = true;
    }
    for (NodeId id = 0; id < program_.size(); ++id) {
      free_cost_[id] = cost_from_nothing(graph_[id]);
      redo_cost_[id] = cost_without_tape(graph_[id]);
      for (const NodeId arg : graph_[id].args) users_[arg] += program_.is_live(id) ? 1 : 0;
      for (const Guard guard : program_.placements[id].guards) {
        for (const Test test : guard.tests()) {
          demands_[test.flag].must_store |=
              graph_[test.flag].function == nullptr || graph_[test.flag].function->cost > 0;
          demands_[test.flag].stages |= bit_of(graph_[id].stage);
        }
      }
    }
    for (NodeId id = program_.size() - 1; id >= 0; --id) {
      if (!program_.is_live(id)) continue;
      const bool stays_in_its_stage = demands_[id].stages == bit_of(graph_[id].stage);
      if (stays_in_its_stage && form_block(program_, id)) {
        // Its data is read from the rows ahead.
        const NodeId data = graph_[id].args[1];
        demands_[is_renaming(graph_[data], graph_) ? graph_[data].args[0] : data].is_read_ahead = true;
      } else if (!graph_[id].is_effect() && needs_storage(id)) {
        store(id);
        absorb_divisor(id);
      }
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
    if (is_leaf(node)) return 0;
    if (node.op != Op::map && node.op != Op::select) return not_free;
    int cost = node.function != nullptr ? node.function->cost : 1;
    for (const NodeId arg : node.args) cost += free_cost_[arg];
    return std::min(cost, not_free);
  }

  [[nodiscard]] bool is_surely_on_tape(NodeId id) const {
    return is_read_backward_[id] && graph_[id].stage == Stage::row && redo_cost_[id] > cheaper_than_the_tape;
  }

  /// The cost of a node that a later stage can compute again with no more on the tape; too high to be free otherwise.
  [[nodiscard]] int cost_without_tape(const Node& node) const {
    if (node.stage < Stage::row || node.op == Op::context) return 0;
    if (node.stage > Stage::row || (node.op != Op::map && node.op != Op::select && node.op != Op::index))
      return not_free;
    constexpr double quick_look_up = 16;
    if (node.op == Op::index && graph_.cells(node.bound) > quick_look_up * graph_.cells(node.axes)) return not_free;
    int cost = node.function != nullptr ? node.function->cost : 1;
    for (const NodeId arg : node.args) cost += is_surely_on_tape(arg) ? 0 : redo_cost_[arg];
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

  /// Whether a kernel's own loops can stand inside those of its user.
  [[nodiscard]] bool can_nest(const Node& node, const Demand& demand) const {
    return !demand.looked_up && demand.loops + std::ssize(node.bound) <= deepest_nest &&
           !is_summed_in_order(graph_, node);
  }

  [[nodiscard]] bool needs_storage(NodeId id) const {
    const Node& node = graph_[id];
    const Demand& demand = demands_[id];
    if (is_leaf(node)) return false;
    if (demand.is_read_ahead) return true;
    const bool crosses_stages = (demand.stages & ~bit_of(node.stage)) != 0;
    if (node.op == Op::final) return crosses_stages;
    const double cells = graph_.cells(node.axes);
    // A cell of the data is as quick to read again as to keep.
    if (node.function == &fn::io::read && node.axes.empty() && !node.is_shown && !crosses_stages) return false;
    if (node.op == Op::reduce || (node.op == Op::read && node.axes.empty())) {
      const bool is_used_once =
          !crosses_stages && !demand.must_store && demand.sites == 1 && demand.evaluations <= cells;
      return !is_used_once || node.is_shown || !can_nest(node, demand);
    }
    if (node.op != Op::map && node.op != Op::select && node.op != Op::index) return true;
    // Records cannot be gathered lane by lane.
    const auto is_record = [&](NodeId arg) { return graph_[arg].sort == Sort::record; };
    if (demand.looked_up && std::ranges::any_of(node.args, is_record)) return true;
    if (crosses_stages && node.stage == Stage::row && redo_cost_[id] <= cheaper_than_the_tape &&
        (node.axes.empty() || demand.evaluations <= cheaper_than_the_tape * cells))
      return false;
    if (demand.must_store && node.function != &fn::logical_not) return true;
    if (is_free(id)) return false;
    // What is computed only once may as well be repeated a little.
    const double affordable =
        node.stage == Stage::constant && node.op != Op::index ? std::max(cells, small_array) : cells;
    if (crosses_stages || demand.sites > 1 || demand.evaluations > affordable) return true;
    if (demand.evaluations == cells && is_whole_array_function(graph_, node)) return true;
    return node.is_shown && demand.evaluations == cells && numbers_in(node) <= small_array;
  }

  /// An array over its own sums, which nothing else needs, is one kernel.
  void absorb_divisor(NodeId id) {
    Node& node = program_.graph.nodes[id];
    if (node.function != &fn::divide) return;
    const NodeId divisor = node.args[1];
    const Node& total = graph_[divisor];
    if (total.function != &fn::sum || total.args[0] != node.args[0] || users_[divisor] > 1 || total.stage != node.stage)
      return;
    node.op = Op::whole;
    node.function = &fn::categorical::normalized;
    node.bound = total.bound;
    node.args.pop_back();
    program_.placements[divisor] = {};
  }

  void store(NodeId id) {
    const Node& node = graph_[id];
    Placement& placement = program_.placements[id];
    const bool crosses_stages = (demands_[id].stages & ~bit_of(node.stage)) != 0;
    Storage kept = Storage::member;
    if (node.stage == Stage::data) kept = Storage::row_data;
    if (node.stage == Stage::row || node.stage == Stage::backward || node.stage == Stage::reverse_sweep)
      kept = Storage::tape;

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

  /// An operand stands where its user does, and under the user if that is an `index` of it.
  void place_under(Demand& operand, const Demand& user, const Node* index) const {
    operand.loops = std::max(operand.loops, user.loops);
    operand.looked_up = operand.looked_up || user.looked_up || (index != nullptr && !is_renaming(*index, graph_));
  }

  void pass_to_operands(NodeId id) {
    const Node& node = graph_[id];
    // It reads the slot itself, not a copy of an earlier row's.
    if (node.op == Op::final) return;
    Demand own = program_.is_inline(id) ? demands_[id]
                                        : Demand{.sites = 1,
                                                 .evaluations = graph_.cells(node.axes),
                                                 .stages = bit_of(node.stage),
                                                 .loops = static_cast<int>(node.axes.size())};
    const bool looks_along = node.op == Op::reduce || node.op == Op::whole;
    if (node.op == Op::reduce) own.loops += static_cast<int>(node.bound.size());
    for (std::size_t i = 0; i < node.args.size(); ++i) {
      const NodeId arg = node.args[i];
      Demand& demand = demands_[arg];
      const bool is_line = looks_along && (node.function->lines == 0 || std::cmp_less(i, node.function->lines));
      const bool repeated = (is_line && node.function->rereads) || (node.op == Op::index && i > 0);
      double times = own.evaluations;
      if (node.op == Op::reduce && is_line) times *= graph_.visits(node) / graph_.cells(node.axes);
      if (node.op == Op::whole && !is_line) times /= graph_.cells(node.bound);
      // A single number stands outside its user's loops, and no index reaches it.
      if (!graph_[arg].axes.empty()) place_under(demand, own, node.op == Op::index && i == 0 ? &node : nullptr);
      if (node.op == Op::list) times /= graph_.cells(node.bound);
      if (node.op == Op::carried && i == 0) times = graph_[arg].variation == Variation::uniform ? 1 : times;
      demand.sites = std::min(demand.sites + own.sites * (repeated ? 2 : 1), 2);
      // A single number is computed once for a statement, even in a branch that the cells do not take.
      const bool is_number_among_cells = graph_[arg].axes.empty() && own.loops > 0;
      if (is_number_among_cells) times = std::min<double>(times, own.sites);
      if (is_number_among_cells && !is_free(arg) && program_.placements[arg].guards != program_.placements[id].guards)
        demand.must_store = true;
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
      if (!is_free(id) && node.op != Op::final && length > (costs_nothing ? long_expression : longest_expression)) {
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
    const NodeId same_cell = node.op == Op::index || node.op == Op::reduce ? -1 : own;
    return std::ranges::any_of(node.args, [&](NodeId arg) { return reads_slots(arg, same_cell); });
  }

  void protect_assignment(const Node& assignment) {
    const NodeId next = assignment.args[1];
    if (program_.is_inline(next) && reads_slots(next, assignment.args[0])) store(next);
  }

  Program& program_;
  const Graph& graph_;
  std::vector<Demand> demands_;
  std::vector<int> free_cost_, redo_cost_, users_;
  std::vector<bool> is_read_backward_;
  std::array<double, stage_count> frames_{};
};

}  // namespace

void choose_storage(Program& program) { StorageChooser(program).choose(); }

}  // namespace hunch::ir
