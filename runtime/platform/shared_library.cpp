#include "runtime/platform/shared_library.hpp"

#include <fmt/format.h>

#include "runtime/model/error.hpp"
#include "runtime/platform/loader.hpp"
#include "runtime/platform/system.hpp"

namespace hunch {

SharedLibrary::SharedLibrary(const std::string& path, const std::string& format) {
  const std::string name = path.substr(path.rfind('/') + 1);
  std::string problem;
  handle_ =
      load_library(name == path ? own_binary().parent_path().parent_path() / "lib" / name : name.c_str(), problem);
  if (handle_ == nullptr) handle_ = load_library(path, problem);
  if (handle_ == nullptr) {
    throw Error(
        fmt::format("{} files need the library {}, which cannot be loaded: {}\n"
                    "  hint: install it from your system's packages or conda-forge, or use plain CSV",
                    format, name, problem));
  }
}

void* SharedLibrary::symbol(const char* name) const {
  void* const address = symbol_in(handle_, name);
  if (address == nullptr) throw Error(fmt::format("cannot load {}: its library does not have it", name));
  return address;
}

}  // namespace hunch
