// The C++ that computes one stored node, or has one effect.
#pragma once

#include <string>
#include <vector>

#include "compiler/emit/spelling.hpp"

namespace hunch::emit {

/// Nearly always one statement. With `declares`, the node is a local that is declared here.
[[nodiscard]] std::vector<std::string> spell_statement(const ir::Program& program, const Spelling& spelling,
                                                       ir::NodeId id, bool declares);

}  // namespace hunch::emit
