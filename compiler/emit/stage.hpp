// The body of the function for one stage, or for a piece of one.
#pragma once

#include <span>

#include "compiler/emit/spelling.hpp"
#include "compiler/emit/text.hpp"

namespace hunch::emit {

void write_stage(Text& text, const ir::Program& program, const Spelling& spelling,
                 std::span<const ir::NodeId> statements);

}  // namespace hunch::emit
