// Model files: any text is refused with a message, or else becomes C++.
#include <pthread.h>

#include <cstdint>
#include <cstdlib>

#include "compiler/check/difference.hpp"
#include "compiler/check/load.hpp"
#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/emit/emit.hpp"

namespace {

void* compile_text(void* text) {
  try {
    for (const hunch::typed::Model& model : hunch::load_models_from_text({"fuzz", *static_cast<std::string*>(text)})) {
      if (!hunch::difference(model, model).ends_with("They declare the same.\n")) std::abort();
      if (hunch::generate(model).code.empty()) std::abort();
    }
  } catch (const hunch::ModelError& error) {
    if (error.diagnostics->empty()) std::abort();
  }
  return nullptr;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string text(data, data + size);
  // An import may name no file outside the working folder.
  if (text.find("import") != std::string::npos && text.find('/') != std::string::npos) return 0;
  // The compiler needs the large stack that `hunch` gives it.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{256} << 20U);
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, compile_text, &text) != 0) std::abort();
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return 0;
}
