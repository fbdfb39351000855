// The most probable path of the carried states.
#include "compiler/lower/filter.hpp"
#include "compiler/lower/formulas.hpp"

namespace hunch::lower {
namespace {

Term sum_of(const Terms& terms, Term zero) {
  for (const Term term : terms) zero = zero + term;
  return zero;
}

/// The largest sum of `terms` over `axes`, taken one axis at a time.
Term best_sum(Terms terms, const Axes& axes) {
  const Term zero = terms.front().real(0);
  for (const AxisId axis : axes) {
    Terms touched;
    std::erase_if(terms, [&](Term term) {
      if (term.has(axis)) touched.push_back(term);
      return term.has(axis);
    });
    terms.push_back(along(fn::viterbi::best_step, {axis}, {sum_of(touched, zero)}));
  }
  return sum_of(terms, zero);
}

ir::Substitution best_levels(Term score, const Axes& axes) {
  return first_levels(map(fn::viterbi::is_best, {score, largest(score, axes)}), axes);
}

}  // namespace

void Filter::plan_most_probable_path() {
  total();
  const Axes now = carried_axes();
  Axes moved;
  for (const int state : state_graph_.moving) moved.push_back(lowering_.before[state]);
  const States drawn = ir::unite(state_graph_.carried, state_graph_.upstream);
  Factors starts = clauses(drawn, true) + Factors{{likelihood()}};
  Factors steps = clauses(drawn, false) + Factors{{likelihood()}};
  lowering_.sweep();

  const InDeclaration scope(lowering_, "path", {}, "The log probability of the best path to each joint state.");
  if (!state_graph_.upstream.empty()) {
    starts = {{contract(graph_, starts, now)}};
    steps = {{contract(graph_, steps, ir::unite(now, moved))}};
  }
  const Term best = carry(graph_, "path_score", Sort::real, now, Stage::data);
  Terms first;
  Terms later{as_before(best).value};
  for (const Factor& factor : starts) first.push_back(log(ir::primal(factor.value)));
  for (const Factor& factor : steps) later.push_back(log(ir::primal(factor.value)));
  const Term zero = lowering_.real(0);
  const Term score =
      named(select(lowering_.row.starts_episode, sum_of(first, zero), best_sum(later, moved)), "path_score");
  assign(best, score - largest(score, now));

  const ir::Substitution at_end = best_levels(score, now);
  ir::Substitution chosen;
  std::map<int, Term> slots;
  for (std::size_t i = 0; i < now.size(); ++i) {
    const int state = state_graph_.carried[i];
    const std::string& name = lowering_.model.states[state].name;
    slots[state] = carry(graph_, name + "_on_path", Sort::level, {}, Stage::backward);
    path_[state] = named(select(lowering_.row.ends_episode, at_end[i].second, slots[state]), "best_" + name);
    chosen.emplace_back(now[i], path_[state]);
  }
  Terms candidates;
  for (const Term term : later) candidates.push_back(index(term, chosen));
  const ir::Substitution earlier = best_levels(sum_of(candidates, zero), moved);
  auto next = earlier.begin();
  for (const int state : state_graph_.carried) {
    assign(slots[state], ir::contains(state_graph_.moving, state) ? (next++)->second : path_[state]);
  }
}

Term Filter::most_probable_level(int state) {
  if (path_.empty()) plan_most_probable_path();
  return path_.at(state);
}

}  // namespace hunch::lower
