// Which states each clause mentions. Knowing it before anything is lowered lets a forecast leave alone whatever does
// not draw it.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "compiler/model/model.hpp"

namespace hunch::lower {

/// Ascending indices into Model::states.
using States = std::vector<int>;

struct Mentions {
  States now, before;  ///< Finite ones.
  States real;         ///< On either row.
  int lag = 0;         ///< The most rows that it looks back.

  [[nodiscard]] bool any_state() const { return !now.empty() || !before.empty() || !real.empty(); }
};

class StateGraph {
 public:
  /// Of an episode. On its first row a carried state is drawn by its `start`, and on later ones by its `step`.
  enum class Rows : std::uint8_t { any, first, later };

  explicit StateGraph(const typed::Model& model);

  [[nodiscard]] const Mentions& mentions(const typed::Expr& expr) const;
  /// Whether it reads, on any row, a distribution of finite states or counts that may fade.
  [[nodiscard]] bool reads_faint_values(const typed::Expr& expr) const;
  [[nodiscard]] const States& observed_by(int observation) const;
  /// The states of the same row that draw one of `states`, and `states` themselves.
  [[nodiscard]] States ancestors(States states, Rows rows = Rows::any) const;
  /// The states drawn afresh among the ancestors of `states` that draw no carried state: they are summed into the
  /// likelihood before it meets the joint.
  [[nodiscard]] States leaves(const States& states) const;
  /// `states`, with each leaf replaced by the states that draw it.
  [[nodiscard]] States core(const States& states) const;

  States carried;      ///< Those with a `start`.
  States moving;       ///< Those with a `step`.
  States upstream;     ///< Those drawn afresh that draw a carried state.
  States observed;     ///< Those that an observation mentions.
  States informative;  ///< The carried states on which a later observation depends.

 private:
  [[nodiscard]] States parents(int state, Rows rows = Rows::any) const;
  [[nodiscard]] Mentions find_mentions(const typed::Expr& expr) const;

  const typed::Model& model_;
  mutable std::map<const typed::Expr*, Mentions> mentions_;
  mutable std::map<const typed::Expr*, bool> faint_;
};

}  // namespace hunch::lower
