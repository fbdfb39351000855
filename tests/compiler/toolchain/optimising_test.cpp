#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "compiler/check/load.hpp"
#include "compiler/diagnostics/limits.hpp"
#include "compiler/toolchain/build.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace hunch {

TEST_CASE("a model that is too long to optimise is built without, and that is said") {
  Generated model = generate(load_models_from_text({"long.hunch", "input x : real\nreadout y = 2 * x"}).at(0));
  const test::Sandbox sandbox;
  const auto is_optimised = [&](long operations) {
    std::ranges::fill(model.lengths, operations);
    const int usual = dup(STDERR_FILENO), log = creat(sandbox.path("log").c_str(), S_IRUSR | S_IWUSR);
    dup2(log, STDERR_FILENO);
    const auto arguments = build::entry_arguments(model, Purpose::readouts, Lanes::one, "entry");
    dup2(usual, STDERR_FILENO);
    close(usual);
    close(log);
    return std::ranges::count(arguments, "-O0") == 0;
  };
  CHECK(is_optimised(limits::optimised_operations));
  CHECK(sandbox.read("log").empty());
  CHECK_FALSE(is_optimised(limits::optimised_operations + 1));
  CHECK_THAT(sandbox.read("log"),
             ContainsSubstring("warning: the model 'long'") && ContainsSubstring("without optimisation"));
}

}  // namespace hunch
