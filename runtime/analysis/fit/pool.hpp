// Empirical Bayes: a group prior estimated from the subjects that it then shrinks (Huys et al. 2011).
#pragma once

#include "runtime/analysis/fit/fit.hpp"

namespace hunch {

struct Group {
  GroupPrior prior;  ///< NaN if no subject could be fitted.
  double integrated_bic = not_available;
  bool converged = false;
};

struct PooledFits {
  Group group;
  std::vector<Fit> fits;
};

/// Where subjects have folds, the group prior too is estimated afresh without each fold.
[[nodiscard]] PooledFits fit_pooled(const Model& model, std::span<const FitSubject> subjects, const FitOptions& options,
                                    int threads);

}  // namespace hunch
