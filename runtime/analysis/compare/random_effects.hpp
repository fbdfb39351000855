// Random-effects selection among models (Stephan et al. 2009; Rigoux et al. 2014).
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace hunch {

/// Each has one entry for each model.
struct RandomEffects {
  std::vector<double> frequency, xp, pxp;
  double omnibus_risk = 0;  ///< The probability that all models are equally frequent.
  double error = 0;         ///< The largest standard error of a frequency or an xp, where they were sampled.
};

/// `log_evidence` has a row of `models` values for each subject. They may be -inf, but each row's highest is finite.
[[nodiscard]] RandomEffects select_models(std::span<const double> log_evidence, std::size_t models);

/// The variational lower bound on the log probability of all subjects' data, under that selection.
[[nodiscard]] double selection_free_energy(std::span<const double> log_evidence, std::size_t models);

/// For each entry of a Dirichlet variable with these counts, none below 1: the probability that it is the largest.
[[nodiscard]] std::vector<double> exceedance(std::span<const double> counts);

}  // namespace hunch
