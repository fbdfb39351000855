// Random-effects selection among models (Stephan et al. 2009; Rigoux et al. 2014).
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace hunch {

/// Each has one entry for each model.
struct RandomEffects {
  std::vector<double> frequency, xp, pxp;
  double omnibus_risk = 0;  ///< The probability that all models are equally frequent.
};

/// `log_evidence` has a row of `models` values for each subject. They may be -inf, but each row's highest is finite.
[[nodiscard]] RandomEffects select_models(std::span<const double> log_evidence, std::size_t models);

/// For each entry of a Dirichlet variable with these counts, none below 1: the probability that it is the largest.
[[nodiscard]] std::vector<double> exceedance(std::span<const double> counts);

struct Family {
  std::string name;
  std::vector<std::size_t> members;
};

/// Reads the values of --family NAME=MODEL[,MODEL]. Throws UsageError unless each model is in exactly one.
[[nodiscard]] std::vector<Family> parse_families(std::span<const std::string> texts,
                                                 std::span<const std::string> models);

/// A row for each subject, with the log of each family's mean evidence, so that its size gives it no advantage.
[[nodiscard]] std::vector<double> family_evidence(std::span<const double> log_evidence, std::size_t models,
                                                  std::span<const Family> families);

}  // namespace hunch
