// What `fit`, `compare` and `recover` share: the options of a fit, and the fits of several models to one data set.
#pragma once

#include <span>
#include <vector>

#include "runtime/analysis/fit/fit_table.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/cli/resume.hpp"

namespace hunch::cli {

/// --starts, --jacobian and --pool.
[[nodiscard]] Options estimating_options();
/// Those, with --set, --holdout and --resume.
[[nodiscard]] Options fitting_options();

/// Each model with its options, and no fits yet. Checks them, and starts building what they need.
[[nodiscard]] std::vector<ModelFits> plan_fits(const Call& call, std::span<const Model> models);
[[nodiscard]] std::vector<ModelFits> plan_fits(const Call& call, std::span<const Model> models,
                                               const ParamOptions& settings);
/// The subjects as one model reads them, with the folds of --holdout. They refer to `data`.
[[nodiscard]] std::vector<FitSubject> subjects_to_fit(const Call& call, const Dataset& data, const Binding& binding);
/// Fills in one plan's fits, pooled if the call says so. No two calls have the same `label`.
void make_fits_of(const Call& call, const std::string& label, std::span<const FitSubject> subjects, ModelFits& plan,
                  Resumable& resumable);
/// Fills in the fits, and says on standard error what is amiss with any.
void make_fits(const Call& call, const Dataset& data, std::span<const Binding> bindings, std::span<ModelFits> plans,
               Resumable& resumable);

}  // namespace hunch::cli
