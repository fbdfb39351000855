// The parameters of each replicate, from the draws that `sample` saved.
#pragma once

#include <string>
#include <vector>

#include "runtime/analysis/common/settings.hpp"
#include "runtime/analysis/predict/predict.hpp"
#include "runtime/analysis/sample/posterior_draws.hpp"

namespace hunch {

/// Replicates take evenly spaced draws, and `set` beats them. `held` is what was set while sampling. Throws Error,
/// which calls the draws `name`, if they lack a subject or a free parameter.
[[nodiscard]] ReplicateParams params_from_draws(const PosteriorDraws& draws, const std::string& name,
                                                const ModelInfo& model, const Dataset& data,
                                                const std::vector<Setting>& set, const std::vector<Setting>& held,
                                                long replicates);

}  // namespace hunch
