// From a checked model to the programs that compute it.
#pragma once

#include <optional>
#include <string>

#include "compiler/ir/derivatives.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/model/model.hpp"
#include "runtime/model/info.hpp"

namespace hunch {

struct Plan {
  ModelInfo info;
  ir::Program observer;
  std::optional<ir::Program> simulator, estimator;
  std::optional<ir::Program> gradient;  ///< If that is in reverse mode.

  [[nodiscard]] const ir::Program& program_for(kernel::Purpose purpose) const {
    return gradient && purpose == kernel::Purpose::gradient ? *gradient : observer;
  }
};

/// Throws hunch::Error if an array would be too large.
[[nodiscard]] Plan make_plan(const typed::Model& model, Division division = {},
                             Derivatives derivatives = Derivatives::cheapest);

/// Each program's statements, with what the passes have decided about them.
[[nodiscard]] std::string print(const Plan& plan);

}  // namespace hunch
