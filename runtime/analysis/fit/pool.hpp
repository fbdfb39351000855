// Empirical Bayes: a group prior estimated from the subjects that it then shrinks (Huys et al. 2011), by
// maximising the marginal likelihood. docs/fitting.md describes the method.
#pragma once

#include "runtime/analysis/fit/fit.hpp"

namespace hunch {

struct Group {
  GroupPrior prior;  ///< NaN if no subject could be fitted.
  double integrated_bic = not_available;
  bool converged = false;
  std::vector<double> mean_se;          ///< For each free parameter. May be empty, like the next.
  std::vector<bool> vanished;           ///< Whether its sd might as well be 0.
  std::vector<std::size_t> distorting;  ///< The subjects whose own response's spread collapses.
};

struct PooledFits {
  Group group;
  std::vector<Fit> fits;
};

/// How the long parts of the work are done, so that a caller can keep each under its label, and give it back to a job
/// that resumes. A label is made to follow "fit MODEL". Either may be empty.
struct PoolStages {
  using Numbers = std::vector<double>;
  /// As `fit_subjects`.
  std::function<std::vector<Fit>(const std::string& label, std::span<const FitSubject>, const FitOptions&)> fit;
  /// Gives what `work` gives.
  std::function<Numbers(const std::string& label, const std::function<Numbers()>& work)> compute;
};

/// Where subjects have folds, the group prior too is estimated afresh without each fold.
[[nodiscard]] PooledFits fit_pooled(const Model& model, std::span<const FitSubject> subjects, const FitOptions& options,
                                    int threads, const PoolStages& stages = {});

}  // namespace hunch
