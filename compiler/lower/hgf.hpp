// Real states: the Hierarchical Gaussian Filter (Mathys et al. 2011, 2014).
#pragma once

#include <map>

#include "compiler/lower/formulas.hpp"
#include "compiler/lower/lowering.hpp"

namespace hunch::lower {

class Hgf {
 public:
  explicit Hgf(Lowering& lowering) : lowering_(lowering) {}

  /// Makes the checks happen even if nothing reads the states.
  void run();
  Gaussian previous(int state);
  Gaussian forecast(int state);
  Gaussian belief(int state) { return update(state).belief; }
  /// log p(observations | the past), missing if each of them is skipped.
  Value log_evidence(const std::vector<int>& observations);

 private:
  /// What a state receives from below, zero where nothing is sent.
  struct Message {
    Term gain, error, sent;
  };
  struct Update {
    Gaussian belief;
    Term updated;
  };

  Term log_volatility(int state);
  Term noise(int observation);
  Message from_observation(int observation);
  Message from_child(int child);
  Update update(int state);

  Lowering& lowering_;
  std::map<int, Gaussian> previous_;
  std::map<int, Term> log_volatilities_;
  std::map<int, Update> updates_;
};

}  // namespace hunch::lower
