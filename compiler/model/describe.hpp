// What the runtime needs to know about a checked model.
#pragma once

#include "compiler/model/model.hpp"
#include "runtime/model/info.hpp"

namespace hunch {

/// Everything but `sites`. The lists follow the model's; a vector parameter or readout has an item for each entry, the
/// last domain varying fastest.
ModelInfo describe(const typed::Model& model);

}  // namespace hunch
