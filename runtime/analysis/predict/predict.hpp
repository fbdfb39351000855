// Predictive checks: sets what a model does in the task beside what people did. docs/predicting.md has the method.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/predict/statistics.hpp"
#include "runtime/analysis/simulate/simulate.hpp"
#include "runtime/data/output/writer.hpp"

namespace hunch {

struct ReplicateParams {
  /// Empty for a subject who is to be left out. Called from several threads.
  std::function<std::vector<double>(long subject, long replicate)> of;
  bool vary = false;  ///< Between replicates.
};

struct PredictOptions {
  long replicates = 200;
  std::vector<SplitChoice> by;
  std::optional<SplitChoice> along;
  int threads = 1;
};

/// One statistic in one cell. What is not known is NaN.
struct Check {
  Statistic statistic;
  std::vector<int> places;  ///< By split; negative for one that it is not split by.
  double observed = 0, predicted = 0, lower = 0, upper = 0, p = 0;
  long subjects = 0;  ///< Who have it in the data.

  /// Whether what was observed lies outside the central 95% of the replicates.
  [[nodiscard]] bool is_missed() const;
};

struct ModelChecks {
  Model model;
  std::vector<Split> splits;  ///< Those of --by, and then that of --along.
  bool has_along = false;
  long replicates = 0;
  std::vector<Check> checks;
  std::vector<std::string> notes, warnings;

  [[nodiscard]] bool is_on_curve(const Check& check) const { return has_along && check.places.back() >= 0; }
  /// "group = control, block = 2", of the places of --by.
  [[nodiscard]] std::string name_cell(const Check& check) const;
};

/// Starts building the entry points that every check needs.
void prepare_to_predict(const Model& model);

/// With no `simulator`, it gives only what was observed. Throws Error if a run on the data fails, and UsageError for
/// sizes past the limits.
[[nodiscard]] ModelChecks check_predictions(const Model& model, const Dataset& data, const Simulator* simulator,
                                            const ReplicateParams& params, const PredictOptions& options);

[[nodiscard]] std::vector<std::string> check_headers(const PredictOptions& options);
void write_checks(TableWriter& writer, const ModelChecks& checks);
/// For standard error: which statistics the model misses.
[[nodiscard]] std::string describe_checks(const ModelChecks& checks);

}  // namespace hunch
