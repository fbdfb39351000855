// What every command says of a model whose scores may not be predictions.
#pragma once

#include <string>
#include <vector>

#include "runtime/model/info.hpp"

namespace hunch {

[[nodiscard]] bool has_leak(const ModelInfo& model);
/// Warnings of responses that are declared to leak, or that decide their own resets.
[[nodiscard]] std::vector<std::string> doubt_responses(const ModelInfo& model);

}  // namespace hunch
