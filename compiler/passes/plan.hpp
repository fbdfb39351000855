// From a checked model to the programs that compute it.
#pragma once

#include <optional>
#include <string>

#include "compiler/ir/program.hpp"
#include "compiler/model/model.hpp"
#include "runtime/model/info.hpp"

namespace hunch {

struct Plan {
  ModelInfo info;
  ir::Program observer;
  std::optional<ir::Program> simulator, estimator;
};

/// Throws hunch::Error if an array would be too large.
[[nodiscard]] Plan make_plan(const typed::Model& model, Division division = {});

/// Each program's statements, with what the passes have decided about them.
[[nodiscard]] std::string print(const Plan& plan);

}  // namespace hunch
