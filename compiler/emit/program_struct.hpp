// One program as C++: its axes and lists, and a struct with its storage and a function for each stage.
#pragma once

#include <string>

#include "compiler/emit/text.hpp"
#include "compiler/ir/program.hpp"

namespace hunch::emit {

void write_program(Text& text, const ir::Program& program, const std::string& name);

}  // namespace hunch::emit
