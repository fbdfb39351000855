// One program as a C++ struct: its storage, and a function for each stage.
#pragma once

#include <string>

#include "compiler/emit/text.hpp"
#include "compiler/ir/program.hpp"

namespace hunch::emit {

void write_struct(Text& text, const ir::Program& program, const std::string& name, const std::string& description);

}  // namespace hunch::emit
