// Draws a simulation's inputs and states.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "compiler/lower/lowering.hpp"

namespace hunch::lower {

/// What has been given up so that the draws of a row can be put in an order.
struct CycleBreaks {
  std::set<int> not_by_model;   ///< Inputs.
  std::set<int> when_recorded;  ///< Responses whose `when` waits on their own draw, and so reads the data's cells.
  std::set<int> when_ignored;   ///< Those for which even that is not enough.
};

/// Thrown once a cycle has been broken: the lowering must start again.
struct Circular {};

class Draws {
 public:
  /// `observed_now` are the inputs of its own row that an estimator reads.
  Draws(Lowering& lowering, CycleBreaks& cycle_breaks, std::vector<int> observed_now);

  Value input(int input);
  /// A level, or the value of a real state.
  Term state(int state);
  /// Of a state with a `start`, on the last row. Only a `step` reads it: that of a finite state never on the first row.
  Term previous_state(int state);
  /// The effect that hands this row's draws to the estimator and fits its tables.
  Term refit();
  /// The effect that keeps an input's cells for the estimator.
  Term remember(int input);
  /// The observation that can draw an input; negative if there is none.
  [[nodiscard]] int observation_of(int input) const;

 private:
  enum class Source : std::uint8_t { task, model, response, when };
  struct Frame {
    int input;
    Source source;
  };

  template <class Work>
  Value inside(Frame frame, Work work);
  [[noreturn]] void concede(int input);
  Term comes(const ir::Function& from, int input);
  Term any_by_model();
  Value from_model(int input);
  Value computed(int input);
  Term is_drawn(int input);
  Term is_recorded(int input);
  Value respond(int response, const Value& otherwise);
  Term required(int state, const Value& drawn, const Expr& clause, Term applies);
  Term diffused(int state);
  Term place_of_input(int input, Source source);
  Term place_of_state(int state, bool step);
  /// Of a pair, `level` says which part is wanted.
  Value draw(const Expr& right, const Context& context, Term place, bool level = false);

  Lowering& lowering_;
  CycleBreaks& cycle_breaks_;
  std::vector<int> observed_now_;
  std::vector<Frame> drawing_;
  std::map<int, Value> inputs_;
  std::map<int, Term> states_, previous_states_;
  std::map<int, Term> remembered_;
};

/// A value as the driver takes it: a number, a level's index, or NaN.
[[nodiscard]] Term as_cell(const Value& value);

}  // namespace hunch::lower
