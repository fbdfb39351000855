#include "runtime/platform/process.hpp"

#include "tests/support/catch.hpp"

namespace hunch::build {
namespace {

TEST_CASE("a program gets its words as they are") {
  const std::string word = "a b; $(c) 'é' \"*\"\n";
  const Finished finished = run_process({find_program("printf").value(), "%s", word});
  CHECK(finished.status == 0);
  CHECK(finished.output == word);
}

TEST_CASE("both streams, the variables and the way a program ended come back") {
  const Finished finished = run_process({"/bin/sh", "-c", "echo $HOME; echo err >&2; exit 3"}, {{"HOME", "set"}});
  CHECK(finished.status == 3);
  CHECK(finished.output == "set\nerr\n");
  CHECK(run_process({"/bin/sh", "-c", "kill -9 $$"}).status == 137);
  CHECK(run_process({"/no/such/program"}).status == 127);
  CHECK_FALSE(find_program("no-such-program"));
}

}  // namespace
}  // namespace hunch::build
