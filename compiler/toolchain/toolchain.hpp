// The user's C++ compiler, and how hunch calls it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compiler/toolchain/zig.hpp"
#include "runtime/platform/process.hpp"

namespace hunch::build {

class Toolchain {
 public:
  /// HUNCH_CXX, or else a compiler on the PATH or zig; throws Error if there is none. `cpu` is a value for -march; if
  /// it is empty, HUNCH_CPU is taken, or else "native".
  explicit Toolchain(const std::string& cpu = "");

  [[nodiscard]] const std::filesystem::path& compiler() const { return compiler_; }
  /// It builds only shared libraries.
  [[nodiscard]] bool is_zig() const { return compiler_.stem() == "zig"; }
  [[nodiscard]] const std::string& cpu() const { return cpu_; }
  /// The first line that the compiler prints about itself.
  [[nodiscard]] std::string version() const;
  [[nodiscard]] bool has_library(const std::string& file) const;

  /// Changes with everything, other than a call's own code and arguments, that can change what is built.
  [[nodiscard]] std::string fingerprint() const;

  /// Compiles `code` to the file `output`, and works in that file's folder. `arguments` follow the source. Throws
  /// FolderFailure if the folder is at fault, and otherwise an exception that says whether the compiler is or hunch is.
  void compile(const std::string& code, const Words& arguments, const std::filesystem::path& output) const;

 private:
  [[nodiscard]] Words flags() const;
  [[nodiscard]] Finished build(const Words& arguments, const std::filesystem::path& output) const;
  void check_compiler(const std::filesystem::path& folder) const;

  std::filesystem::path compiler_;
  std::string cpu_;
};

}  // namespace hunch::build
