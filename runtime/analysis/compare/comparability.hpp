// Likelihoods can be compared only if they are of the same cells, each as a mass in all or as a density in all.
#pragma once

#include <span>
#include <vector>

#include "runtime/data/dataset/binding.hpp"
#include "runtime/model/model.hpp"

namespace hunch {

/// One subject's tallies under each model; empty where they are not known. Throws Error if they differ.
void check_same_cells(const Dataset& data, long subject, std::span<const Model> models,
                      std::span<const Binding> bindings, std::span<const std::vector<kernel::Tally>> tallies);

/// "'choice' as a mass, 'rt' as a density": the same for two models that score the same columns in the same way.
[[nodiscard]] std::string describe_responses(const Dataset& data, const ModelInfo& model);

}  // namespace hunch
