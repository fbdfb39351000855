// `hunch`: the compiler, joined to the runtime's commands.
#include "compiler/commands/arguments.hpp"
#include "compiler/commands/commands.hpp"
#include "runtime/cli/program.hpp"
#include "runtime/platform/thread.hpp"

int main(int argc, char** argv) {
  using namespace hunch::cli;
  int status = 1;
  hunch::on_deep_stack([&] { status = run_program(argc, argv, build_models, compiler_commands()); });
  return status;
}
