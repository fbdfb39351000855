// The C++ that computes one stored node, or has one effect.
#pragma once

#include "compiler/emit/spelling.hpp"
#include "compiler/emit/text.hpp"

namespace hunch::emit {

/// With `declares`, the node is a local that is declared here.
void write_statement(Text& text, const ir::Program& program, const Spelling& spelling, ir::NodeId id, bool declares);

}  // namespace hunch::emit
