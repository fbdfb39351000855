// Real states: the Hierarchical Gaussian Filter (Mathys et al. 2011, 2014).
#pragma once

#include <map>
#include <vector>

#include "compiler/lower/affine.hpp"
#include "compiler/lower/formulas.hpp"
#include "compiler/lower/lowering.hpp"

namespace hunch::lower {

class Hgf {
 public:
  explicit Hgf(Lowering& lowering) : lowering_(lowering), model_(lowering.model) {}

  /// Makes the checks happen even if nothing reads the states.
  void run();
  /// The axes of a state's means and variances.
  Axes entries(int state) { return lowering_.dimensions(model_.states[state].type, 0); }
  Gaussian previous(int state);
  Gaussian forecast(int state);
  Gaussian belief(int state) { return update(state).belief; }
  /// What the state's name stands for in a clause: its forecast mean or, under `prev`, its last.
  Term mention(int state, bool row_before);

  // In hgf_evidence.cpp.
  /// Of an affine number, under the forecasts.
  Term variance_of(const Expr& affine);
  /// log p(those of `observations` that are real and mention real states | the past)
  Term log_evidence(const std::vector<int>& observations);

 private:
  /// What a state's entries receive from below, zero where nothing is sent.
  struct Message {
    Term gain, error, sent;
  };
  struct Update {
    Gaussian belief;
    Term updated;
  };
  /// A state whose volatility a parent sets, over its own entries and those that name the parent's.
  struct Child {
    Axes axes;
    Term sends;
    Term kappa, w, delta;
    Term odds, ratio;  ///< log(V / σ²) at the parent's forecast, and B / σ².
  };

  /// Axes that name a state's entries beside those of a clause. A second set serves for covariances.
  Axes naming(int state, int set = 0);
  Term as_named(int state, Term term) { return rename(term, entries(state), naming(state)); }
  Slope slope(Term term, int state);
  [[nodiscard]] bool mentions(const typed::ExprPtr& clause, int state) const;
  Term clause(int state, const Expr& expr);
  /// An error now if `flag` is sure to hold, and else a fault on the rows where it does.
  void forbid(Term flag, const Span& span, const std::string& problem, const std::string& hint);
  Update update(int state);
  Gaussian updated_by(int state, const Message& all, Term mean = {});
  Gaussian enhanced(int state, const std::vector<Child>& children);
  Gaussian unbounded(int state, const std::vector<Child>& children);

  // In hgf_messages.cpp.
  /// Sums over `axes` where `flag` holds, onto the state's entries.
  Term gathered(int state, Term flag, Term value, const Axes& axes);
  Message send(int state, Term flag, Term gain, Term error, const Axes& axes);
  Message send(int state, const Child& child);
  Message through_link(int state, const typed::Link& link, const Expr& right, Term outcome, Term sent, Term weight);
  Message from_observation(int state, int observation);
  Message from_finite_state(int state, int child);
  Message from_noise(int state, int observation);
  Message from_drift(int state, int child);
  Child volatility_child(int state, int child);
  void allow_one_entry(const Slope& slope, int state, const Span& span);
  std::vector<Message> other_messages(int state);

  Lowering& lowering_;
  const typed::Model& model_;
  std::map<int, Gaussian> previous_, forecasts_;
  std::map<const Expr*, Term> clauses_;
  std::map<std::pair<int, int>, Axes> namings_;
  std::map<int, Update> updates_;
};

}  // namespace hunch::lower
