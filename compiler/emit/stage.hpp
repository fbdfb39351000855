// The body of the function for one stage.
#pragma once

#include "compiler/emit/spelling.hpp"
#include "compiler/emit/text.hpp"

namespace hunch::emit {

void write_stage(Text& text, const ir::Program& program, const Spelling& spelling, ir::Stage stage);

}  // namespace hunch::emit
