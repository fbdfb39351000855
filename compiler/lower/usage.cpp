// How often each cell of a table was used, in expectation.
#include <algorithm>

#include "compiler/lower/filter.hpp"
#include "compiler/lower/tables.hpp"

namespace hunch::lower {
namespace {

/// A place where a table is the whole right side.
struct Use {
  enum class Kind : std::uint8_t { every_row, start, step };
  Kind kind = Kind::every_row;
  int state = -1;  ///< Whose clause it is, if it is a state's.
  Terms levels;    ///< Of the parents, and then of the target.
  Term active;
  Term guard;  ///< The same, even past the end of a lane, which makes it cheaper to test.

  [[nodiscard]] Axes hidden() const {
    Axes axes;
    for (const Term level : levels) axes = ir::unite(axes, level.axes());
    return axes;
  }
};

std::vector<Use> uses_of(Lowering& lowering, int table) {
  std::vector<Use> uses;
  const auto is_use = [&](const typed::ExprPtr& right) {
    return right && right->op == Op::table && right->ref == table;
  };
  const auto add = [&](const Expr& call, Use use, Term target) {
    for (const auto& parent : call.args) use.levels.push_back(lowering.value(*parent).term);
    use.levels.push_back(target);
    use.guard = use.active;
    use.active = use.active && lowering.row.live;
    uses.push_back(use);
  };
  for (int o = 0; o < std::ssize(lowering.model.observations); ++o) {
    if (!is_use(lowering.model.observations[o].distribution)) continue;
    const Evidence evidence = lowering.filter().evidence(o);
    add(*lowering.model.observations[o].distribution, {.active = evidence.seen}, evidence.subject);
  }
  const Term starts = lowering.row.starts_episode;
  for (int s = 0; s < std::ssize(lowering.model.states); ++s) {
    const typed::State& state = lowering.model.states[s];
    const bool fresh = state.kind == typed::State::Kind::fresh;
    if (is_use(state.start)) {
      add(*state.start, {fresh ? Use::Kind::every_row : Use::Kind::start, s, {}, fresh ? lowering.flag(true) : starts},
          level_at(lowering.graph, lowering.now[s]));
    }
    if (is_use(state.step))
      add(*state.step, {Use::Kind::step, s, {}, !starts}, level_at(lowering.graph, lowering.now[s]));
  }
  return uses;
}

/// Σ over `hidden` of `weight`, put at `levels` of the axes `onto`, and only where `active`.
Term scatter(Term weight, Axes hidden, Terms levels, const Axes& onto, Term active) {
  ir::Graph& graph = *weight.graph;
  Term matches = constant(graph, 1, Sort::flag);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const Term cell = level_at(graph, onto[i]);
    if (levels[i].node().op != ir::Op::axis || !ir::contains(hidden, levels[i].axes()[0])) {
      (levels[i].axes().empty() ? active : matches) =
          (levels[i].axes().empty() ? active : matches) && equal(levels[i], cell);
      continue;
    }
    // The level is a state itself, which becomes this axis of the table.
    const ir::Substitution renamed{{levels[i].axes()[0], cell}};
    hidden = ir::without(hidden, {renamed[0].first});
    weight = index(weight, renamed);
    matches = index(matches, renamed);
    for (Term& level : levels) level = index(level, renamed);
  }
  return select(active, sum(select(matches, weight, 0), hidden), 0);
}

class Counter {
 public:
  Counter(Lowering& lowering, int table)
      : lowering_(lowering),
        filter_(lowering.filter()),
        table_(table),
        declared_(lowering.model.tables[table]),
        axes_(lowering.tables().axes_of(table)),
        estimating_(lowering.role == Role::estimator) {}

  Usage count() {
    const std::vector<Use> uses = uses_of(lowering_, table_);
    const InDeclaration scope(lowering_, declared_);
    Usage usage{lowering_.model.episodes || estimating_ ? over_episode(uses) : on_this_row(uses)};
    labelled(usage.cells, declared_.name + "_uses");
    if (uses.size() == 1 && uses[0].hidden().empty() && !lowering_.model.episodes) {
      const Terms parents(uses[0].levels.begin(), uses[0].levels.end() - 1);
      usage.rows = scatter(lowering_.real(1), {}, parents, axes_, uses[0].active);
    }
    return usage;
  }

 private:
  Term weight_of(const Use& use, Term ending) {
    return use.kind == Use::Kind::step ? filter_.movement(use.hidden(), ending)
                                       : filter_.occupancy(use.hidden(), ending);
  }

  Term spread(const Use& use, Term weight) { return spread(use, weight, axes_); }

  Term spread(const Use& use, Term weight, const Axes& onto) {
    if (!declared_.outer || use.hidden().empty()) return scatter(weight, use.hidden(), use.levels, onto, use.active);
    Term product = lowering_.real(1);
    for (std::size_t i = 0; i < onto.size(); ++i) {
      const Axes own = use.levels[i].axes();
      const Term marginal = own.empty() ? lowering_.real(1) : sum(weight, ir::without(use.hidden(), own));
      if (own.size() == 1) labelled(marginal, "posterior_" + lowering_.graph.axes[own[0]].name);
      product = product * scatter(marginal, own, {use.levels[i]}, {onto[i]}, lowering_.flag(true));
    }
    return select(use.active, product, 0);
  }

  Term on_this_row(const std::vector<Use>& uses) {
    Term n = lowering_.real(0);
    for (Use use : uses) {
      if (use.state >= 0) use.active = use.active && filter_.anything_seen();
      n = n + spread(use, use.hidden().empty() ? lowering_.real(1) : weight_of(use, filter_.nothing_ahead()));
    }
    return n;
  }

  Term over_episode(const std::vector<Use>& uses) {
    Term n = lowering_.real(0);
    for (Use use : uses) {
      if (use.kind == Use::Kind::start && filter_.is_static()) {
        // What never moves is known as well on the last row as it would be on the first.
        use.active = lowering_.flag(true);
        n = n + spread(use, weight_of(use, filter_.nothing_ahead()));
      } else {
        n = n + (can_tally(use) ? tallied(use) : swept(use));
      }
    }
    return estimating_ ? n : select(seen_in_episode(), n, 0);
  }

  /// Whether each level is either known on its row, or a fixed function of states that never move.
  [[nodiscard]] bool can_tally(const Use& use) const {
    if (estimating_ || (!use.hidden().empty() && !filter_.is_static())) return false;
    return ir::without(use.hidden(), lowering_.axes_of(lowering_.state_graph.carried)).empty() &&
           std::ranges::all_of(
               use.levels, [](Term level) { return level.axes().empty() || level.node().stage == Stage::constant; });
  }

  /// How often each combination of the known levels came up, times the last posterior of the others.
  Term tallied(const Use& use) {
    Use known{.active = use.active};
    Use hidden{.active = lowering_.flag(true)};
    Axes known_axes, hidden_axes;
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      const bool is_known = use.levels[i].axes().empty();
      (is_known ? known : hidden).levels.push_back(use.levels[i]);
      (is_known ? known_axes : hidden_axes).push_back(axes_[i]);
    }
    const Term so_far = carry(lowering_.graph, declared_.name + "_uses_so_far", Sort::real, known_axes, Stage::data,
                              lowering_.row.starts_episode, lowering_.real(0));
    const Term with_this_row = so_far + spread(known, lowering_.real(1), known_axes);
    assign(so_far, with_this_row);
    if (hidden_axes.empty()) return with_this_row;
    return with_this_row * spread(hidden, weight_of(hidden, filter_.nothing_ahead()), hidden_axes);
  }

  Term swept(const Use& use) {
    const Term sweep = lowering_.sweep();
    // A transition's own factor is the same on every row, so it multiplies the sum and not each term.
    const bool factored = use.kind == Use::Kind::step && !declared_.outer;
    Term weight = lowering_.real(1);
    if (!use.hidden().empty()) {
      const Term future = filter_.rest_of_episode();
      weight = factored ? filter_.movement(use.hidden(), future, use.state) : weight_of(use, future);
    }
    const Term slot = carry(lowering_.graph, declared_.name + "_uses", Sort::real, axes_, Stage::backward,
                            lowering_.row.starts_sweep, lowering_.real(0));
    ir::Substitution cells;
    for (std::size_t i = 0; i < axes_.size(); ++i)
      cells.emplace_back(axes_[i], declared_.outer ? level_at(lowering_.graph, axes_[i]) : use.levels[i]);
    accumulate(slot, declared_.outer ? spread(use, weight) : select(use.active, weight, 0), cells, {use.guard});
    const Term n = estimating_ ? final_value(slot, Stage::summary) : final_value(slot, Stage::row, sweep);
    return factored ? n * lowering_.tables().probabilities(table_, View::current).term : n;
  }

  Term seen_in_episode() {
    Term& seen = lowering_.seen_in_episode;
    if (!seen.exists()) {
      const Term earlier = carry(lowering_.graph, "seen_in_episode", Sort::flag, {}, Stage::data,
                                 lowering_.row.starts_episode, lowering_.flag(false));
      seen = named(earlier || filter_.anything_seen(), "seen_in_episode");
      assign(earlier, seen);
    }
    return seen;
  }

  Lowering& lowering_;
  Filter& filter_;
  int table_;
  const typed::Table& declared_;
  Axes axes_;
  bool estimating_;
};

}  // namespace

Usage lower_usage(Lowering& lowering, int table) { return Counter(lowering, table).count(); }

}  // namespace hunch::lower
