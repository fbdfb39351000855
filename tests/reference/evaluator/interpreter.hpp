// The reference evaluator's inside. Everything is a function of the row, computed when it is asked for and remembered.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "tests/reference/evaluator/hierarchy.hpp"
#include "tests/reference/evaluator/paths.hpp"
#include "tests/reference/evaluator/reference.hpp"
#include "tests/reference/evaluator/value.hpp"

namespace hunch::reference {

/// Where an expression is evaluated.
struct Place {
  int row = 0;
  const Vector* states = nullptr;   ///< The cells: a finite state's level, and a real one's entries.
  const Vector* earlier = nullptr;  ///< The same on the row before.
  bool after = false;
};

/// For each table its cells, parents outermost: probabilities, or the counts of a Dirichlet table.
using Tables = std::vector<Vector>;

/// What one state's distribution, or one observation, contributes to each move of a row.
struct Factor {
  int table = -1;  ///< If the right side is a table that learns; then `cells` says which cell each move uses.
  std::vector<int> cells;
  Vector weights;  ///< Otherwise. They are to be multiplied by exp(log_scale).
  Real log_scale = 0;
  Real power = 1;  ///< The `weight` of an observation.
};

class Interpreter {
 public:
  Interpreter(const typed::Model& model, const Rows& rows, const std::vector<double>& params);

  Value evaluate(const typed::Expr& expr, const Place& place);
  /// Throws if the observer cannot take in this row.
  void observe(int row);
  Value score(int response, int row);
  bool holds(const typed::ExprPtr& when, int row);
  [[nodiscard]] int first_cell(int state) const { return first_cell_[state]; }

 private:
  using Filter = std::function<bool(int observation)>;

  template <class Key, class T, class Compute>
  static const T& remembered(std::map<Key, T>& memo, const Key& key, const Compute& compute) {
    const auto found = memo.find(key);
    return found != memo.end() ? found->second : memo.emplace(key, compute()).first->second;
  }

  // interpreter.cpp
  Value evaluate_strictly(const typed::Expr& expr, const Place& place);
  Value bound(const std::vector<int>& locals, const std::vector<Value>& values, const typed::Expr& body,
              const Place& place);
  Value call(const typed::Expr& expr, const Place& place);
  Value memory(int index, int row);
  Value memory_before(int index, int row);
  Value over_rows(const typed::Expr& expr);
  Value previous(const typed::Expr& expr, const Place& place);
  Value input(int index, int row);
  [[nodiscard]] int first_row(int row, unsigned char mark) const;
  [[nodiscard]] int last_of_episode(int row) const;
  [[nodiscard]] int row_count() const { return static_cast<int>(rows_.marks.size()); }

  // inference.cpp
  Value read(const typed::Expr& expr, int row);
  const std::vector<Factor>& state_factors(int row);
  const std::optional<Factor>& observation_factor(int observation, int row);
  std::optional<Factor> factor(const typed::Expr& distribution, int row,
                               const std::function<Real(const Vector&)>& outcome, bool is_linked = false);
  [[nodiscard]] const typed::ExprPtr& clause_on(int state, int row) const;
  std::optional<Real> weight_of(int observation, int row);
  std::vector<const Factor*> factors(int row, const Filter& seen);
  Moves moves(int row, const Tables& tables, const Filter& seen, bool weighted = true);
  Real log_scale(int row, const Filter& seen);
  Chain chain(int first, int last, const Tables* estimated);
  const Posterior& posterior(int row);
  Vector joint_forecast(int row, const Filter& seen, bool weighted = true);
  Vector marginal(const Vector& joint, const std::vector<int>& states) const;
  Vector belief(int state, int row);
  Vector previous_belief(int state, int row);
  Value forecast_of(int observation, int row, const Filter& seen);
  Value predictive_surprise(int row, int observation);
  Real log_summed_likelihood(int state, int row);
  int most_probable_level(int state, int row);
  bool observed(int observation, int row);
  bool anything_observed(int first, int last);
  static bool every_observation(int /*observation*/) { return true; }

  // learning.cpp
  const Vector& declared(int table);
  Vector cells_of(int table, const typed::Expr& expr, int row);
  const Vector& table_at(int table, int row, bool after);
  const Tables& tables_used(int row);
  Value table_row(const typed::Expr& expr, const Place& place);
  std::optional<int> parent_offset(const typed::Expr& expr, const Place& place);
  Vector uses(int table, int row, const Moves& posterior);
  Vector new_counts(int table, int row);
  Vector learn(int table, int row);
  Real table_surprise(int table, int row, bool corrected);
  const Tables& estimated(int row);
  Tables baum_welch(int first, int last);
  [[nodiscard]] std::vector<int> table_shape(int table) const;

  // hgf.cpp
  const Gaussians& real_before(int row);
  const Gaussians& real_forecasts(int row);
  const Gaussians& real_beliefs(int row);
  [[nodiscard]] Vector gaussians_of(int state, const Gaussians& all) const;
  Vector required(const typed::Expr& clause, const Place& place);
  Place at_forecasts(int row);
  std::vector<Affine> affine(const typed::Expr& expr, int row);
  Value real_forecast_of(int observation, int row);
  Real log_real_evidence(int row, const Filter& seen);
  bool is_seen_below(int state, int row);
  [[nodiscard]] bool is_real(int state) const { return model_.states[state].kind == typed::State::Kind::real; }

  const typed::Model& model_;
  const Rows& rows_;
  std::vector<Value> params_, locals_;
  std::vector<Vector> joint_states_;  ///< Every combination of the finite states' levels, the last varying fastest.
  std::vector<int> first_cell_{0}, real_states_;
  long state_reads_ = 0;

  std::map<std::tuple<int, int, bool>, Value> lets_;
  std::map<std::pair<int, int>, Value> memories_;
  std::map<std::pair<const typed::Expr*, int>, Value> readings_;
  std::map<int, std::vector<Factor>> state_factors_;
  std::map<std::pair<int, int>, std::optional<Factor>> observation_factors_;
  std::map<int, Posterior> posteriors_;
  std::map<int, Vector> declared_;
  std::map<std::pair<int, int>, Vector> learned_;
  std::map<int, Tables> used_, estimated_;
  std::map<int, Gaussians> real_starts_, real_forecasts_, real_beliefs_;
};

}  // namespace hunch::reference
