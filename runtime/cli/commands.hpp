// The commands that need no compiler. Each is defined in the file of its name.
#pragma once

#include "runtime/cli/command.hpp"

namespace hunch::cli {

[[nodiscard]] Command run_command();
[[nodiscard]] Command simulate_command();
[[nodiscard]] Command fit_command();
[[nodiscard]] Command sample_command();
[[nodiscard]] Command compare_command();
[[nodiscard]] Command predict_command();
[[nodiscard]] Command recover_command();
[[nodiscard]] Command regress_command();
[[nodiscard]] Command export_command();
[[nodiscard]] Command report_command();
[[nodiscard]] Command merge_command();

/// In the order of the help.
[[nodiscard]] inline std::vector<Command> runtime_commands() {
  return {
      run_command(),     simulate_command(), fit_command(),    sample_command(), compare_command(), predict_command(),
      recover_command(), regress_command(),  export_command(), report_command(), merge_command(),
  };
}

}  // namespace hunch::cli
