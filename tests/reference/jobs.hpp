// Runs generated code, and holds its results against the reference evaluator.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/ir/derivatives.hpp"
#include "compiler/model/model.hpp"
#include "runtime/model/model.hpp"
#include "tests/reference/evaluator/reference.hpp"

namespace hunch::reference {

typed::Model checked(const std::string& text);

/// A quick build is not optimised, and takes a fraction of the time. A divided one is cut up as a huge model's is.
enum class Build : std::uint8_t { quick, optimised, divided };
Model built_from(const typed::Model& model, Build build, Derivatives derivatives = Derivatives::cheapest);

struct Job {
  const Rows* rows = nullptr;
  std::vector<double> params;
  bool at_bounds = false;  ///< Then there are no central differences.
};

/// What one purpose gives for one job.
struct Outcome {
  std::string failure;  ///< The message that a user would see.
  long failed_row = -1;
  /// The lines, one after another; or the log likelihood, followed by the gradient or the summaries.
  std::vector<double> numbers;
};

std::vector<Outcome> run_jobs(const Model& model, Purpose purpose, Lanes lanes, const std::vector<Job>& jobs);

/// How an outcome departs from the reference evaluator's; empty if it does not. The gradient is held against central
/// differences, and of the predictions only the scores are compared.
std::string departure(const typed::Model& model, Purpose purpose, const Job& job, const Outcome& outcome);

bool same_bits(const Outcome& a, const Outcome& b);

}  // namespace hunch::reference
