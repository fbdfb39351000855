#include "compiler/toolchain/installation.hpp"

#include <fmt/format.h>

#include <optional>

#include "runtime/model/error.hpp"
#include "runtime/platform/system.hpp"

namespace hunch::build {
namespace {

namespace fs = std::filesystem;

std::optional<Installation> installation_around(const fs::path& binary) {
  std::error_code problem;
  fs::path prefix = binary;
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
  const fs::path binary = own_binary();
  if (const auto found = installation_around(binary)) return *found;
  throw Error(
      fmt::format("hunch cannot find its headers, which belong in ../include/hunch from the folder of '{}'\n"
                  "  hint: install hunch again, and move or link the program only together with the rest of it",
                  binary.string()));
}

}  // namespace

const Installation& installation() {
  static const Installation found = find_installation();
  return found;
}

}  // namespace hunch::build
