// The options about data, from the command line to the numbers.
#include "tests/runtime/data/support.hpp"
#include "tests/support/program.hpp"

namespace hunch::test {
namespace {

struct EchoStudy : Sandbox {
  EchoStudy() {
    write("echo.hunch", "input side : {left, right}\ninput rt : real\nreadout s = side\nreadout r = rt\n");
  }

  Outcome echo(std::vector<std::string> options, const std::string& input = "") {
    options.insert(options.begin(), {"run", "echo.hunch"});
    return run_hunch(*this, options, input);
  }

  const std::string expected = "model,subject,row,s,r\necho,007,1,left,0.5\necho,007,2,right,NA\n";
};

}  // namespace

TEST_CASE("a raw export needs only options") {
  EchoStudy study;
  const Outcome outcome =
      study.echo({"--data", "-", "--header", "who,phase,key,rt", "--subject", "who", "--where", "phase!=practice",
                  "--column", "side=key", "--recode", "side:f=left,j=right", "--missing", "-999"},
                 "007;practice;space;1\r\n007;test;F;0,5\r\n007;test;j;-999\r\n");
  CHECK(outcome.err == "1 subject (by column 'who'), 2 rows of 3\n");
  CHECK(outcome.out == study.expected);
}

TEST_CASE("each format that is written is read again, and has a record") {
  EchoStudy study;
  const std::string file = GENERATE("out.csv", "out.tsv", "out.json", "out.jsonl", "out.mat");
  REQUIRE(study.echo({"--data", "-", "-o", file}, "subject,side,rt\n007,left,0.5\n007,right,\n").status == 0);
  CHECK(study.echo({"--data", file, "--column", "side=s", "--column", "rt=r"}).out == study.expected);
  CHECK_THAT(study.read(file + ".record.json"), ContainsSubstring("\"path\": \"stdin\""));
}

TEST_CASE("a fault in the data ends with status 1, and a wrong option with 2") {
  EchoStudy study;
  const Outcome absent = study.echo({"--data", "-"}, "sides,rt\nleft,1\n");
  CHECK(absent.status == 1);
  CHECK(absent.out.empty());
  CHECK_THAT(absent.err, ContainsSubstring("did you mean 'sides'?"));
  CHECK(study.echo({"--data", "-", "--recode", "side:f=up"}, "side,rt\nf,1\n").status == 2);
}

}  // namespace hunch::test
