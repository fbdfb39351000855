// A checked model as the graph that its report draws.
#pragma once

#include "compiler/model/model.hpp"
#include "runtime/report/draw/diagram.hpp"

namespace hunch::cli {

/// Readouts are in it only if the model has no response.
[[nodiscard]] report::Diagram diagram_of(const typed::Model& model);

}  // namespace hunch::cli
