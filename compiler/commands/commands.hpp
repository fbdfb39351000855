// The commands that only `hunch` has, and no stand-alone fitter. Each is defined in the file of its name.
#pragma once

#include "runtime/cli/command.hpp"

namespace hunch::cli {

[[nodiscard]] Command check_command();
[[nodiscard]] Command diff_command();
[[nodiscard]] Command compile_command();
[[nodiscard]] Command examples_command();
[[nodiscard]] Command explain_command();
[[nodiscard]] Command doctor_command();
[[nodiscard]] Command cache_command();
[[nodiscard]] Command completion_command();

/// In the order of the help.
[[nodiscard]] inline std::vector<Command> compiler_commands() {
  return {check_command(),   diff_command(),   compile_command(), examples_command(),
          explain_command(), doctor_command(), cache_command(),   completion_command()};
}

}  // namespace hunch::cli
