// The commands that need no compiler. Each is defined in the file of its name.
#pragma once

#include "runtime/cli/command.hpp"

namespace hunch::cli {

/// In the order of the help.
[[nodiscard]] inline std::vector<Command> runtime_commands() { return {}; }

}  // namespace hunch::cli
