// What two models declare differently.
#pragma once

#include <string>

#include "compiler/model/model.hpp"

namespace hunch {

/// Each declaration that differs, as written: after `-` in the first model, and after `+` in the second. Order, layout,
/// comments, spare brackets and the spelling of numbers make no difference.
std::string difference(const typed::Model& first, const typed::Model& second);

}  // namespace hunch
