// Exact inference over the finite states.
//
// The joint is carried unnormalised and rescaled by powers of two; whatever is read from it is normalised by its own
// sum. While no state moves, only the product of the likelihoods is carried, and it meets the prior when it is read.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "compiler/lower/factors.hpp"
#include "compiler/lower/likelihood.hpp"
#include "compiler/lower/lowering.hpp"

namespace hunch::lower {

class Filter {
 public:
  Filter(Lowering& lowering, View view)
      : lowering_(lowering), graph_(lowering.graph), state_graph_(lowering.state_graph), view_(view) {}

  /// Makes the filter's checks happen even if nothing reads it.
  void run();

  const Evidence& evidence(int observation);
  Term anything_seen();
  /// Distributions over the axes of `states`, which may be in any order.
  Term forecast(const States& states, const std::vector<int>& given = {});
  Term belief(const States& states);
  /// -log p(this row's observations | the past), or of one of them alone.
  Value predictive_surprise();
  Value predictive_surprise_of(int observation);

  // In smoothing.cpp. An `ending` says what follows this row, scaled so that the posterior times it sums to 1.

  Term nothing_ahead();
  Term rest_of_episode();
  /// The posterior over axes of this row.
  Term occupancy(const Axes& axes, Term ending);
  /// The posterior over axes of this row and the last, divided by the step of the state `without`, if there is one.
  Term movement(const Axes& axes, Term ending, int without = -1);

  // In viterbi.cpp.
  Term most_probable_level(int state);

  /// Whether the states keep their levels for the whole episode, with a prior that is known before it.
  bool is_static();
  /// Over the carried states, from the last row: their scaled joint or, if they are static, their likelihood.
  Term carried();
  Term total();
  [[nodiscard]] Axes carried_axes() const { return lowering_.axes_of(state_graph_.carried); }

 private:
  const Factor& clause(int state, bool first_row);
  Factors clauses(const States& states, bool first_row);
  [[nodiscard]] Factor as_before(Term joint) const;
  Factors prior(const States& states);
  Term likelihood();
  Term updated();
  Factors posterior(const States& states);
  /// The total without its derivatives, checked.
  Term mass();
  Term static_mass();
  Term scale();
  [[nodiscard]] std::string name_for(const std::string& role, const States& states) const;
  Term normalised(const Factors& factors, const States& states, const std::string& role);
  void set_total(Term total);
  Value unweighted_surprise(const std::vector<int>& observations, Term seen);
  // In underflow.cpp.
  void guard_against_underflow();
  Term may_lose_cells(const Factors& steps);

  void plan_most_probable_path();

  Lowering& lowering_;
  ir::Graph& graph_;
  const StateGraph& state_graph_;
  View view_;
  std::map<std::pair<int, bool>, Factor> clauses_;
  std::map<int, Evidence> evidence_;
  std::optional<bool> static_;
  Term carried_, likelihood_, updated_, total_, checked_mass_, mass_, rest_of_episode_;
  std::map<int, Term> path_;
};

}  // namespace hunch::lower
