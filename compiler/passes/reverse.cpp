// Nodes are visited from the last to the first, and each hands its adjoint back to its operands. Across rows it goes in
// slots, and what reaches the parameters' own stage is summed over the rows first. The later passes then decide what is
// kept on the tape.
//
// An episode's sweep runs against the rows, so its adjoints run with them. They start from those of its counts, which
// are found first, from what the episode's last row does with them.
#include "compiler/passes/reverse.hpp"

#include <algorithm>
#include <map>

#include "compiler/ir/program.hpp"
#include "compiler/lower/affine.hpp"
#include "compiler/lower/formulas.hpp"
#include "compiler/passes/adjoint_rules.hpp"

namespace hunch::ir {
namespace {

/// Keeps a long chain of conditions from taking quadratic time.
constexpr std::size_t most_conditions = 6;

/// Whether all the cells of an adjoint are zero unless one flag holds.
bool is_conditional(Term adjoint) {
  return adjoint.node().op == Op::select && adjoint.arg(0).axes().empty() && adjoint.arg(2).is(0);
}

Term plus(Term a, Term b) {
  const bool are_due_together = is_conditional(a) && is_conditional(b) && a.arg(0).id == b.arg(0).id;
  return are_due_together ? select(a.arg(0), plus(a.arg(1), b.arg(1)), 0) : a + b;
}

bool is_score(const Node& node) { return node.op == Op::call && node.function->family == "score"; }

class Reverser {
 public:
  explicit Reverser(Graph& graph)
      : graph_(graph),
        size_(static_cast<NodeId>(graph.nodes.size())),
        active_(size_),
        follows_sweep_(size_),
        adjoints_(size_) {}

  bool run() {
    if (!find_active()) return false;
    row_stage_ = slots_.empty() ? Stage::row : Stage::reverse_row;
    starts_sums_ = slots_.empty() ? context(graph_, fn::io::starts_subject, Stage::data)
                                  : context(graph_, fn::io::starts_sweep, Stage::reverse_row);
    for (auto& [slot, adjoint] : slots_) adjoint = slot_for_adjoint(at(slot));
    if (graph_.sweep >= 0 && !(reverse(Stage::reverse_end) && reverse(Stage::reverse_sweep))) return false;
    if (!reverse(row_stage_)) return false;
    for (Node& node : graph_.nodes) node.tangents = 0;
    graph_.reverses = true;
    return true;
  }

 private:
  /// Also makes what follows be put down to its declaration.
  Term at(NodeId id) {
    graph_.origin = graph_[id].origin;
    return {&graph_, id};
  }

  /// The tape has room only for what rows compute.
  void do_episodes_work_on_each_row() {
    for (Node& node : graph_.nodes) {
      if (node.stage != Stage::episode) continue;
      node.stage = Stage::row;
      if (node.op != Op::final) continue;
      node.op = Op::map;
      node.function = &fn::copy;
    }
  }

  /// Those that lead from a parameter to a score. False if the gradient needs a stage that cannot be reversed.
  bool find_active() {
    do_episodes_work_on_each_row();
    Program program{std::move(graph_), kernel::for_gradient};
    infer(program.graph);
    find_purposes(program);
    const bool sweeps = program.users_of(Stage::backward) != 0;
    const bool waits_for_sweep = program.users_of(Stage::after_sweep) != 0;
    graph_ = std::move(program.graph);
    if (waits_for_sweep) return false;
    graph_.ends_episode = -1;
    if (!sweeps) graph_.sweep = -1;
    for (NodeId id = 0; id < size_; ++id) {
      follows_sweep_[id] =
          id == graph_.sweep || std::ranges::any_of(graph_[id].args, [&](NodeId arg) { return follows_sweep_[arg]; });
    }
    std::vector<NodeId> waiting;
    std::ranges::copy_if(graph_.roots, std::back_inserter(waiting),
                         [&](NodeId root) { return is_score(graph_[root]); });
    while (!waiting.empty()) {
      const NodeId id = waiting.back();
      waiting.pop_back();
      const Node& node = graph_[id];
      if (active_[id] || node.tangents == 0) continue;
      const bool is_opaque = node.sort == Sort::record && node.function != &fn::gamma_terms;
      const bool is_count = node.op == Op::accumulate || node.op == Op::final;
      if (is_opaque || (is_count && !(is_swept(node.args[0]) && is_counted(node.args[0])))) return false;
      active_[id] = true;
      std::ranges::copy_if(node.args, std::back_inserter(waiting), [&](NodeId arg) {
        return node.function != &fn::dirichlet::divergence || arg != node.args[1];
      });
      if (node.op != Op::carried) continue;
      slots_[id] = {};
      waiting.insert(waiting.end(), graph_.slots[node.ref].effects.begin(), graph_.slots[node.ref].effects.end());
    }
    return true;
  }

  static std::string name_for(Term value, const std::string& role = "") {
    return value.node().name.empty() ? "" : "d_" + role + value.node().name;
  }

  [[nodiscard]] bool is_swept(NodeId id) const { return graph_[id].stage == Stage::backward; }

  /// Whether a slot is one of counts, which a sweep only adds to.
  [[nodiscard]] bool is_counted(NodeId slot) const {
    return std::ranges::any_of(graph_.slots[graph_[slot].ref].effects,
                               [&](NodeId effect) { return graph_[effect].op == Op::accumulate; });
  }

  /// Whether the stage at hand finds a node's adjoint.
  [[nodiscard]] bool takes(NodeId id) const {
    if (stage_ == Stage::reverse_end) return active_[id] && follows_sweep_[id];
    return active_[id] && is_swept(id) == (stage_ == Stage::reverse_sweep);
  }

  [[nodiscard]] Term in_stage(Term term) const { return stage_ == Stage::row ? term : map(fn::copy, {term}, stage_); }

  bool reverse(Stage stage) {
    stage_ = stage;
    for (NodeId id = 0; id < size_; ++id) {
      if (follows_sweep_[id]) adjoints_[id] = {};
    }
    due_.clear();
    for (const NodeId root : std::vector(graph_.roots)) {
      if (is_score(graph_[root]) && active_[root]) seed_score(at(root));
    }
    for (const auto& [slot, adjoint] : slots_) seed_slot(at(slot), adjoint);
    // No node of the rows is an operand of one of the parameters' stage.
    for (const bool of_rows : {true, false}) {
      for (NodeId id = size_ - 1; id >= 0; --id) {
        const bool is_due = takes(id) || (is_swept(id) && stage == row_stage_ && graph_[id].op != Op::carried);
        if (!is_due || graph_[id].is_effect() || (graph_[id].stage != Stage::params) != of_rows) continue;
        if (!hand_back(at(id))) return false;
      }
    }
    return true;
  }

  void seed_score(Term score) {
    const Term one = in_stage(indicator(score.arg(0)));
    const Term first = score.arg(1);
    if (score.applies(fn::score::add_log)) return give(score, first, over(one, first));
    if (score.applies(fn::score::add_logistic)) return give(score, first, times(one, map(fn::sigmoid, {-first})));
    give(score, first, one);
    if (score.applies(fn::score::add_share)) give(score, score.arg(2), -over(one, score.arg(2)));
  }

  Term slot_for_adjoint(Term slot) {
    if (is_counted(slot.id)) return carry(graph_, name_for(slot), Sort::real, slot.axes(), Stage::reverse_end);
    const Stage stage = is_swept(slot.id) ? Stage::reverse_sweep : Stage::reverse_row;
    const Term starts = is_swept(slot.id) ? context(graph_, fn::io::starts_episode, stage) : starts_sums_;
    return carry(graph_, name_for(slot, "next_"), Sort::real, slot.axes(), stage, starts, slot.real(0));
  }

  /// Hands the adjoint of what a row leaves in a slot to what the row put there.
  void seed_slot(Term slot, Term adjoint) {
    Term left = adjoint.node().stage == stage_ ? adjoint : in_stage(adjoint);
    if (is_counted(slot.id)) {
      left = final_value(adjoint, stage_);
    } else if (stage_ < adjoint.node().stage) {
      left = select(context(graph_, fn::io::starts_sweep, stage_), 0, final_value(adjoint, stage_));
    }
    Term kept = left;
    for (const NodeId id : std::vector(graph_.slots[slot.node().ref].effects)) {
      const Term effect = at(id);
      Term happens = constant(graph_, 1, Sort::flag);
      for (const NodeId guard : std::vector(effect.node().guards)) happens = happens && Term{&graph_, guard};
      if (effect.node().op == Op::accumulate) {
        Substitution cells;
        for (const AxisId axis : slot.axes()) cells.emplace_back(axis, effect.arg(static_cast<int>(cells.size()) + 2));
        give(effect, effect.arg(1), select(happens, index(left, cells, Indexing::of_the_array), 0));
      } else if (effect.node().op == Op::assign) {
        give(slot, effect.arg(1), select(happens, left, 0));
        kept = select(happens, 0, kept);
      }
    }
    if (!is_counted(slot.id)) give(slot, slot, kept);
  }

  void give(Term user, Term operand, Term term) { give_over(user.axes(), user, operand, term); }

  /// Adds to an operand's adjoint a term that has a cell for each point of `axes`.
  void give_over(const Axes& axes, Term user, Term operand, Term term) {
    if (!takes(operand.id) || term.is(0)) return;
    const Term total = sum(term, without(axes, operand.axes()));
    if (!crosses_stages(user, operand) || operand.axes().empty()) {
      Term& adjoint = crosses_stages(user, operand) ? row_sums_[operand.id] : adjoints_[operand.id];
      adjoint = adjoint.exists() ? plus(adjoint, when_due(total)) : when_due(total);
      return;
    }
    Substitution cells;
    for (const AxisId axis : operand.axes()) cells.emplace_back(axis, level_at(graph_, axis));
    add_over_rows(operand, total, cells);
  }

  /// Restores the conditions that `hand_back` has taken off.
  [[nodiscard]] Term when_due(Term term) const {
    for (auto flag = due_.rbegin(); flag != due_.rend(); ++flag) term = select(*flag, term, 0);
    return term;
  }

  static bool crosses_stages(Term user, Term operand) {
    return operand.node().stage == Stage::params && user.node().stage != Stage::params;
  }

  Term sum_slot(Term value) {
    Term& slot = sum_slots_[value.id];
    if (!slot.exists())
      slot = carry(graph_, name_for(value), Sort::real, value.axes(), row_stage_, starts_sums_, value.real(0));
    return slot;
  }

  void add_over_rows(Term value, Term term, const Substitution& cells) {
    term = when_due(term);
    accumulate(sum_slot(value), term, cells, is_conditional(term) ? Terms{term.arg(0)} : Terms{});
  }

  /// Does not exist if nothing has been given.
  Term adjoint_of(Term value) {
    if (const auto found = row_sums_.find(value.id); found != row_sums_.end())
      assign(sum_slot(value), sum_slot(value) + found->second);
    Term adjoint = adjoints_[value.id];
    if (const auto found = sum_slots_.find(value.id); found != sum_slots_.end()) {
      const Term over_rows = final_value(found->second, Stage::summary);
      adjoint = adjoint.exists() ? adjoint + over_rows : over_rows;
    }
    return adjoint;
  }

  bool hand_back(Term y) {
    const Node node = y.node();
    Term bar = adjoint_of(y);
    if (!bar.exists()) return true;
    // The conditions go on outside each term, so that other rows can skip all the work behind them.
    const std::size_t most = node.op == Op::carried ? 0 : most_conditions;
    for (due_.clear(); due_.size() < most && is_conditional(bar); bar = bar.arg(1)) due_.push_back(bar.arg(0));
    // The sweep's own adjoints are known by now, and go on to what it read of the row.
    if (!takes(y.id)) bar = in_stage(bar);
    if (bar.id >= size_) labelled(bar, name_for(y));
    switch (node.op) {
      case Op::read: call(graph_, {fn::io::write_slope, {y.arg(0), bar}, node.bound, Stage::summary}); return true;
      case Op::carried:
        if (!node.args.empty()) give(y, y.arg(1), select(y.arg(0), bar, 0));
        assign(slots_.at(y.id), node.args.empty() ? bar : select(y.arg(0), 0, bar));
        return true;
      case Op::final:
        if (stage_ == Stage::reverse_end) assign(slots_.at(y.arg(0).id), when_due(bar));
        return true;
      case Op::select:
        give(y, y.arg(1), select(y.arg(0), bar, 0));
        give(y, y.arg(2), select(y.arg(0), 0, bar));
        return true;
      case Op::list:
        for (int i = 0; i < std::ssize(node.args); ++i) {
          give_over(without(node.axes, node.bound), y, y.arg(i),
                    index(bar, {{node.bound[0], constant(graph_, i, Sort::level)}}, Indexing::of_the_array));
        }
        return true;
      case Op::index: scatter(y, bar); return true;
      default: break;
    }
    const auto shares = shares_of(y, bar);
    if (!shares) return false;
    for (const Share& share : *shares) give_over(share.axes, y, share.operand, share.term);
    return true;
  }

  /// Each cell's adjoint goes to the cell that it was read from.
  void scatter(Term y, Term bar) {
    const Node node = y.node();
    const Term array = y.arg(0);
    if (!takes(array.id)) return;
    Substitution cells;
    for (int i = 0; i < std::ssize(node.bound); ++i) cells.emplace_back(node.bound[i], y.arg(i + 1));
    const Axes passing = without(array.axes(), node.bound);
    const Axes own = without(node.axes, passing);
    const auto is_simple = [&](const auto& cell) {
      return cell.second.node().op == Op::axis || without(cell.second.axes(), passing).empty();
    };
    if (!crosses_stages(y, array) && std::ranges::all_of(cells, is_simple)) {
      // Its own axes may be those of the array under other names, so they are first set apart.
      Axes apart;
      for (const AxisId axis : own)
        apart.push_back(graph_.add_axis(graph_.axes[axis].name, graph_.axes[axis].size, graph_.axes[axis].domain));
      Term matches = constant(graph_, 1, Sort::flag);
      for (const auto& [axis, level] : cells)
        matches = matches && equal(rename(level, own, apart), level_at(graph_, axis));
      return give_over(array.axes(), y, array, lower::total_where(matches, rename(bar, own, apart), apart));
    }
    for (const AxisId axis : passing) cells.emplace_back(axis, level_at(graph_, axis));
    if (crosses_stages(y, array)) return add_over_rows(array, bar, cells);
    const Stage stage = node.stage == Stage::params ? Stage::summary : stage_;
    const Term slot =
        carry(graph_, name_for(array), Sort::real, array.axes(), stage, constant(graph_, 1, Sort::flag), y.real(0));
    const Term scattered = accumulate(slot, bar, cells, due_);
    give_over(array.axes(), y, array, map(fn::copy, {final_value(slot, stage, scattered)}));
  }

  Graph& graph_;
  NodeId size_;  ///< Of the forward graph.
  std::vector<bool> active_, follows_sweep_;
  std::vector<Term> adjoints_;    ///< From users of the same stage.
  std::map<NodeId, Term> slots_;  ///< For each active one, the adjoint of what a row leaves in it.
  /// Of a value of the parameters' stage: what a row gives it if it is one number, and the slot that sums over the
  /// rows.
  std::map<NodeId, Term> row_sums_, sum_slots_;
  Stage row_stage_ = Stage::row;  ///< Of the rows' adjoints. With no active slot, nothing has to go back for them.
  Stage stage_ = Stage::row;      ///< The one that is being made.
  Term starts_sums_;
  Terms due_;  ///< The flags without all of which the adjoint at hand is zero.
};

}  // namespace

bool add_adjoints(Graph& graph) { return Reverser(graph).run(); }

}  // namespace hunch::ir
