// The commands that the manual shows, typed as they stand.
#include <fstream>

#include "tests/support/catch.hpp"
#include "tests/support/console.hpp"

namespace hunch::test {
namespace {

struct Reader : Console {
  Reader() {
    environment["PATH"] = std::filesystem::path(HUNCH_PROGRAM).parent_path().string() + ":" + std::getenv("PATH");
  }

  /// The lines of the page's `sh` blocks.
  static Texts commands_of(const std::string& page) {
    std::ifstream file(HUNCH_SOURCE_DIR "/docs/" + page + ".md");
    Texts lines;
    bool inside = false;
    for (std::string line; std::getline(file, line);) {
      if (line.starts_with("```")) {
        inside = line == "```sh";
      } else if (inside) {
        lines.push_back(line);
      }
    }
    REQUIRE(lines.size() > 1);
    return lines;
  }

  std::string type_all(const Texts& lines) {
    std::string script;
    for (const std::string& line : lines) script += line + "\n";
    write("page.sh", script);
    const Outcome outcome = run({"bash", "-e", "-o", "pipefail", "page.sh"});
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
  }
};

}  // namespace

TEST_CASE_METHOD(Reader, "the Split-HMM's page prints the numbers that it quotes", "[pages]") {
  Texts lines = commands_of("split-hmm");
  // The findings' own tests run these two.
  std::erase_if(lines, [](const std::string& line) { return line.find("models/moral.hunch") != std::string::npos; });
  std::string quoted;
  for (const std::string& line : lines) {
    if (line.starts_with("show ")) quoted += line.substr(line.find("# ") + 2) + "\n";
  }
  REQUIRE_FALSE(quoted.empty());
  CHECK(type_all(lines) == quoted);
}

TEST_CASE_METHOD(Reader, "the commands on the pages about commands work", "[pages]") {
  type_all(commands_of(GENERATE("commands", "simulating", "long-jobs", "predicting", "reports")));
}

// It compiles some thirty models: `test_papers [slow]` runs it.
TEST_CASE_METHOD(Reader, "the commands on the sequence learners' page work", "[pages][.slow]") {
  type_all(commands_of("sequence-learners"));
}

}  // namespace hunch::test
