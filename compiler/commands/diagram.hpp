// A checked model as the graph that its report draws.
#pragma once

#include "compiler/check/model.hpp"
#include "runtime/report/diagram.hpp"

namespace hunch::cli {

/// Readouts are in it only if the model has no response.
[[nodiscard]] report::Diagram diagram_of(const typed::Model& model);

}  // namespace hunch::cli
