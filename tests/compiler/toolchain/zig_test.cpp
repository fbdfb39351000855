#include "compiler/toolchain/zig.hpp"

#include "compiler/check/load.hpp"
#include "compiler/toolchain/build.hpp"
#include "compiler/toolchain/files.hpp"
#include "compiler/toolchain/installation.hpp"
#include "runtime/platform/process.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace hunch::build {
namespace {

// Python cannot load a sanitized library, so a sanitized build has no Python packages.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST_CASE_METHOD(test::Sandbox, "a model builds for Windows and macOS, from nothing but hunch's headers") {
  const Finished found =
      run_process({find_program("python3").value(), "-c", "import ziglang; print(ziglang.__path__[0], end='/zig')"});
  REQUIRE(found.status == 0);
  const Generated model = generate(load_models(HUNCH_SOURCE_DIR "/models/tracking.hunch", {"change_point"}).at(0));
  write("model.cpp", model.code_for(Purpose::gradient));
  Words arguments = entry_arguments(model, Purpose::gradient, Lanes::points, "the_entry_point");
  arguments.insert(arguments.end(), {"-std=c++20", "-O2", "-fno-math-errno", "-fno-exceptions", "-fno-rtti", "-I",
                                     installation().headers, path("model.cpp")});
  for (const auto& [system, signature] : {std::pair{System::windows, "MZ"}, {System::macos, "\xCF\xFA\xED\xFE"}}) {
    for (const Words& command : zig_commands(found.output, arguments, path("library"), system)) {
      const Finished finished =
          run_process(command, {{"ZIG_GLOBAL_CACHE_DIR", path("zig")}, {"ZIG_LOCAL_CACHE_DIR", path("zig")}});
      INFO(finished.output);
      REQUIRE(finished.status == 0);
    }
    const std::string library = read_bytes(path("library")).value();
    CHECK(library.starts_with(signature));
    CHECK(library.find("the_entry_point") != std::string::npos);
  }
}
#endif

}  // namespace
}  // namespace hunch::build
