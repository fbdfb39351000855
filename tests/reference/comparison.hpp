// A model, built, with random subjects and parameters on which to try its entry points.
#pragma once

#include <string>
#include <vector>

#include "tests/reference/jobs.hpp"

namespace hunch::reference {

/// The value of an environment variable, as a whole number.
int setting(const char* name, int usual);

class Comparison {
 public:
  /// HUNCH_OPTIMISED, set to 0 or 1, and HUNCH_DIVIDED overrule `build`.
  Comparison(typed::Model model, int seed, Build build);

  /// How the entry point departs from the reference evaluator and, if it has lanes, from lone runs; empty if it does
  /// not.
  [[nodiscard]] std::string faults(Purpose purpose, Lanes lanes) const;
  /// The same for each of a set of entry points. `turn` picks the rarer ones, unless HUNCH_EVERY_ENTRY is set.
  [[nodiscard]] std::string faults_in_turn(int turn) const;
  /// Whether any job runs to its end: an comparison in which all fail compares no numbers.
  [[nodiscard]] bool has_results() const;

 private:
  typed::Model model_;
  Model built_;
  std::vector<Rows> subjects_;
  std::vector<Job> jobs_;
};

}  // namespace hunch::reference
