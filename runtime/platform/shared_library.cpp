#include "runtime/platform/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "runtime/model/error.hpp"

namespace hunch {

SharedLibrary::SharedLibrary(const std::string& path, const std::string& format) {
  const std::string name = path.substr(path.rfind('/') + 1);
  handle_ = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle_ == nullptr) handle_ = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle_ == nullptr) {
    throw Error(
        fmt::format("{} files need the library {}, which cannot be loaded: {}\n"
                    "  hint: install it from your system's packages or conda-forge, or use plain CSV",
                    format, name, dlerror()));
  }
}

void* SharedLibrary::symbol(const char* name) const {
  void* const address = dlsym(handle_, name);
  if (address == nullptr) throw Error(fmt::format("cannot load {}: {}", name, dlerror()));
  return address;
}

}  // namespace hunch
