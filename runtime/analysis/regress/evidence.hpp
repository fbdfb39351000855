// The evidence for each of many regressors of each of many signals, in one subject. docs/regress.md has the formulas.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "runtime/data/formats/signals.hpp"

namespace hunch {

/// Matrices are stored column after column, have a row for each of `rows`, and are finite.
struct RegressionDesign {
  std::vector<long> rows;  ///< Those of the signals that are regressed.
  std::vector<double> covariates;
  std::vector<double> regressors;  ///< For each regressor, a column for each point of its grid.
  std::vector<long> starts{0};     ///< Each regressor's first column; and then the end.
};

/// One regressor of one signal. The numbers are NaN, and the point negative, if the signal is constant or too short.
struct Effect {
  double log_bayes_factor = std::numeric_limits<double>::quiet_NaN();
  double slope = std::numeric_limits<double>::quiet_NaN();  ///< Also NaN if the regressor is constant.
  long point = -1;                                          ///< The best of the grid.
};

struct SubjectEvidence {
  std::vector<long> n_rows;     ///< By signal.
  std::vector<Effect> effects;  ///< By regressor, and then by signal.
  bool redundant_covariates = false;
};

/// Unless `totals` is empty, adds to it each column's log Bayes factor, by signal and then by column. The result does
/// not depend on the threads.
[[nodiscard]] SubjectEvidence weigh_regressors(RegressionDesign design, const Signals& signals, int threads,
                                               std::span<double> totals = {});

}  // namespace hunch
