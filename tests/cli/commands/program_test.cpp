#include "tests/cli/commands/fixtures.hpp"

namespace hunch::test {

TEST_CASE_METHOD(Bandit, "every command has help with an example, and is in the manual", "[program]") {
  const std::string manual = read(HUNCH_SOURCE_DIR "/docs/commands.md");
  int commands = 0;
  for (const std::string& line : split_text(output("--help"), '\n')) {
    if (!line.starts_with("  ") || line[2] == ' ') continue;
    const std::string command = split_text(line, ' ').at(2);
    CHECK_THAT(output(command + " --help"), says("Examples:\n  hunch " + command));
    CHECK_THAT(manual, says("`" + command));
    ++commands;
  }
  CHECK(commands > 10);
  CHECK(output("--version").starts_with("hunch "));
}

TEST_CASE_METHOD(Bandit, "a wrong call ends with status 2 and says what is wrong", "[program]") {
  const std::string run = "run bandit.hunch --data design.csv ";
  CHECK_THAT(refusal(2, "simulat bandit.hunch"), says("did you mean simulate?"));
  CHECK_THAT(refusal(2, "run --data design.csv"), says("name a model"));
  CHECK_THAT(refusal(2, "run bandit.hunch"), says("--data"));
  CHECK_THAT(refusal(2, "run bandit.hunch bandit.hunch:biased --data design.csv"), says("'biased'"));
  CHECK_THAT(refusal(2, run + "--sumary"), says("did you mean --summary?"));
  CHECK_THAT(refusal(2, run + "--keep --summary"), says("--keep needs a value"));
  CHECK_THAT(refusal(2, run + "--threads 0"), says("--threads"));
  CHECK_THAT(refusal(2, run + "--set gamma=1"), says("alpha, beta, bias"));
  CHECK_THAT(refusal(2, run + "--set alpha=0,5"), says("give one number, with a decimal point"));
  CHECK_THAT(refusal(2, run + "--set alpha=0.9"), says("outside [0.05, 0.8]"));
  CHECK_THAT(refusal(2, run + "--grid alpha=0.1:0.5"), says("LO:HI:N"));
  CHECK_THAT(refusal(2, run + "-o design.csv"), says("would replace"));
}

}  // namespace hunch::test
