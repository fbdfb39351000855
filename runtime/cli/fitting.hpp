// What `fit` and `compare` share: the options of a fit, and the fits of several models to one data set.
#pragma once

#include <span>
#include <vector>

#include "runtime/analysis/fit/fit_table.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/cli/resume.hpp"

namespace hunch::cli {

/// --set, --starts, --holdout, --pool and --resume.
[[nodiscard]] Options fitting_options();

/// Each model with its options, and no fits yet. Checks them, and starts building what they need.
[[nodiscard]] std::vector<ModelFits> plan_fits(const Call& call, std::span<const Model> models);
/// The subjects as one model reads them, with the folds of --holdout. They refer to `data`.
[[nodiscard]] std::vector<FitSubject> subjects_to_fit(const Call& call, const Dataset& data, const Binding& binding);
/// Fills in the fits, and says on standard error what is amiss with any.
void make_fits(const Call& call, const Dataset& data, std::span<const Binding> bindings, std::span<ModelFits> plans,
               Resumable& resumable);

}  // namespace hunch::cli
