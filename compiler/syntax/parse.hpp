// Text to a syntax tree.
#pragma once

#include <memory>

#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/syntax/tree.hpp"

namespace hunch::syntax {

/// After an error it goes on from the next declaration, and the tree lacks what lay between.
File parse(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

}  // namespace hunch::syntax
