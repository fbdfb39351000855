// Regresses signals on the readouts of models, one subject at a time. docs/regress.md describes the method.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/regress/evidence.hpp"
#include "runtime/analysis/regress/signals.hpp"
#include "runtime/analysis/run/run.hpp"

namespace hunch {

struct Regressor {
  std::size_t model = 0;
  std::size_t column = 0;  ///< Into ModelInfo::readouts.
  std::string model_name, readout;
  Grid grid;

  [[nodiscard]] std::string name() const { return model_name + "." + readout; }
};

/// The readouts that `names` lists, or all of them, model by model. Throws UsageError for a name that no model has, and
/// Error if a model is left with nothing.
[[nodiscard]] std::vector<Regressor> choose_regressors(std::span<const Model> models,
                                                       const std::vector<std::string>& names,
                                                       const std::vector<GridAxis>& axes);

struct RegressOptions {
  std::vector<std::string> nuisance, exclude;  ///< Headers.
  int threads = 1;
  bool totals = false;  ///< Whether Regression::totals is wanted.
};

struct Regression {
  std::vector<Regressor> regressors;
  SignalLayout signals;
  std::vector<SubjectEvidence> subjects;
  std::vector<long> starts{0};  ///< Where each regressor's points begin among a signal's totals; and then the end.
  std::vector<double> totals;   ///< By signal, regressor and point: the subjects' log Bayes factors, summed.
  std::vector<std::string> notes, warnings;

  [[nodiscard]] long signal_count() const { return std::ssize(signals.names); }
  [[nodiscard]] const Effect& effect(std::size_t subject, std::size_t regressor, long signal) const {
    return subjects[subject].effects[regressor * signal_count() + signal];
  }
  [[nodiscard]] std::span<const double> totals_of(std::size_t regressor, long signal) const {
    return {totals.data() + signal * starts.back() + starts[regressor],
            static_cast<std::size_t>(starts[regressor + 1] - starts[regressor])};
  }
  /// Over the subjects that have one: the means, and the point with the highest total. Needs `totals`.
  [[nodiscard]] Effect mean_effect(std::size_t regressor, long signal) const;
};

/// `subjects` has, for each model, the subjects of `data`. Throws Error.
[[nodiscard]] Regression regress(std::span<const Model> models, std::span<const std::vector<RunSubject>> subjects,
                                 std::vector<Regressor> regressors, const Dataset& data, SignalSource& source,
                                 const RegressOptions& options);

}  // namespace hunch
