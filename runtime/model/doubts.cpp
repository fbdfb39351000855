#include "runtime/model/doubts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hunch {

bool has_leak(const ModelInfo& model) { return std::ranges::any_of(model.responses, &ResponseInfo::leaks); }

std::vector<std::string> doubt_responses(const ModelInfo& model) {
  std::vector<std::string> warnings;
  for (const ResponseInfo& response : model.responses) {
    const InputInfo& input = model.inputs[response.input];
    if (response.leaks) {
      warnings.push_back(
          fmt::format("in model '{}', the response '{}' leaks: it depends on itself, so its score is no "
                      "prediction",
                      model.name, input.name));
    }
    if (std::ranges::count(model.reset_by, input.name) + std::ranges::count(model.reset_by, input.columns[0]) == 0)
      continue;
    warnings.push_back(
        fmt::format("model '{}' resets by its response '{}', which so decides the state that predicts it; "
                    "reset by a column that is known before the response",
                    model.name, input.name));
  }
  return warnings;
}

}  // namespace hunch
