#include "runtime/platform/loader.hpp"

#include <dlfcn.h>

namespace hunch {

void* load_library(const std::filesystem::path& file, std::string& problem) {
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) problem = dlerror();
  return library;
}

void* symbol_in(void* library, const char* name) { return dlsym(library, name); }

}  // namespace hunch
