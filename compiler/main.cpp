// `hunch`: the compiler, joined to the runtime's commands.
#include <pthread.h>

#include "compiler/build/build.hpp"
#include "compiler/commands/arguments.hpp"
#include "compiler/commands/commands.hpp"
#include "runtime/cli/program.hpp"

namespace {

struct Invocation {
  int argc;
  const char* const* argv;
  int status = 1;
};

std::vector<hunch::Model> build_models(const std::vector<std::string>& arguments) {
  std::vector<hunch::Model> models;
  for (auto& generated : hunch::cli::generate_models(arguments)) {
    models.push_back(hunch::build_model(std::move(generated)));
  }
  return models;
}

void* run(void* context) {
  auto& call = *static_cast<Invocation*>(context);
  call.status = hunch::cli::run_program(call.argc, call.argv, build_models, hunch::cli::compiler_commands());
  return nullptr;
}

}  // namespace

int main(int argc, char** argv) {
  // The compiler's passes recurse as deep as a model's limits allow, whatever `ulimit -s` says. Only the part of the
  // stack that is touched takes memory.
  constexpr std::size_t stack_bytes = std::size_t{256} << 20U;
  Invocation call{argc, argv};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, run, &call) == 0) {
    pthread_join(thread, nullptr);
  } else {
    run(&call);
  }
  pthread_attr_destroy(&attributes);
  return call.status;
}
