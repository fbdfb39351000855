#include "compiler/toolchain/installation.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <optional>

#include "runtime/model/error.hpp"

namespace hunch::build {
namespace {

namespace fs = std::filesystem;

std::optional<Installation> installation_around(const fs::path& binary) {
  std::error_code problem;
  fs::path prefix = fs::canonical(binary, problem);
  // The deepest is a test in a build tree: PREFIX/tests/PART/FOLDER/PROGRAM.
  for (int level = 0; level < 4 && !prefix.empty(); ++level) {
    prefix = prefix.parent_path();
    const fs::path headers = prefix / "include/hunch";
    if (fs::exists(headers / "runtime/kernel/interface.hpp", problem)) {
      return Installation{headers, prefix / "lib/libhunch_runtime.a", prefix / "share/hunch/models"};
    }
  }
  return std::nullopt;
}

Installation find_installation() {
  // In a shared library this names the library. In a program it is only argv[0], which proves nothing.
  Dl_info place{};
  const bool in_library = dladdr(reinterpret_cast<void*>(&find_installation), &place) != 0 &&
                          fs::path(place.dli_fname).filename().string().find(".so") != std::string::npos;
  const fs::path binary = in_library ? place.dli_fname : "/proc/self/exe";
  if (const auto found = installation_around(binary)) return *found;
  std::error_code problem;
  throw Error(
      fmt::format("hunch cannot find its headers, which belong in ../include/hunch from the folder of '{}'\n"
                  "  hint: install hunch again, and move or link the program only together with the rest of it",
                  fs::weakly_canonical(binary, problem).string()));
}

}  // namespace

const Installation& installation() {
  static const Installation found = find_installation();
  return found;
}

std::string environment_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace hunch::build
