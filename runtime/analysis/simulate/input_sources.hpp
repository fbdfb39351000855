// Decides where a simulation takes each input from.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/model/model.hpp"

namespace hunch {

struct InputSources {
  /// These have an entry for each input.
  std::vector<kernel::InputSource> sources;
  std::vector<bool> drawn;      ///< By the task or the model, as a response, or computed from what is.
  std::vector<bool> from_data;  ///< Whether its column is read.

  bool draws_states = false;
  std::vector<std::string> warnings;
};

/// `in_data` says which inputs have a column, and `replay` names those that do not depend on the choices. Throws Error
/// if the model cannot be simulated, if nothing can supply an input, or if old outcomes would meet new choices.
[[nodiscard]] InputSources choose_input_sources(const ModelInfo& model, const std::vector<bool>& in_data,
                                                const std::vector<std::string>& replay);

/// Throws UsageError if a name is no input of any of the models.
void check_replay(const std::vector<std::string>& replay, std::span<const Model> models);

}  // namespace hunch
