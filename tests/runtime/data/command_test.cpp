// The options about data, from the command line to the numbers.
#include <chrono>
#include <filesystem>
#include <future>

#include "runtime/data/output/output_file.hpp"
#include "runtime/data/output/record.hpp"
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

TEST_CASE("a table of subjects counts in the record and the job, and is not replaced") {
  EchoStudy study;
  study.write("trials.csv", "subject,side\n007,left\n");
  const auto record_with = [&](const std::string& rt) {
    study.write("people.csv", "subject,rt\n007," + rt + "\n");
    REQUIRE(study.echo({"--data", "trials.csv", "--subject-table", "people.csv", "-o", "out.csv"}).status == 0);
    CHECK(study.read("out.csv").ends_with("left," + rt + "\n"));
    return read_record(study.path("out.csv")).value();
  };
  const Record first = record_with("0.5");
  CHECK(first.data.at(1).path == "people.csv");
  CHECK(first.job.at("data") != record_with("0.25").job.at("data"));
  CHECK(study.echo({"--data", "trials.csv", "--subject-table", "people.csv", "-o", "people.csv"}).status == 2);

  study.write("moved.html", "subject,rt\n007,0.5\n");
  REQUIRE(study.echo({"--data", "trials.csv", "--subject-table", "moved.html", "-o", "out.csv"}).status == 0);
  CHECK(read_record(study.path("out.csv")).value().job == first.job);
  CHECK(study.echo({"--data", "trials.csv", "--subject-table", "moved.html", "--report", "moved.html"}).status == 2);
}

TEST_CASE("a job waits to replace a table until that table has its record") {
  EchoStudy study;
  study.write("trials.csv", "side,rt\nleft,1\n");
  REQUIRE(study.echo({"--data", "trials.csv"}).status == 0);
  claim_output(study.path("out.csv"));
  write_file(study.path("out.csv"), "mine");
  auto other = std::async(std::launch::async, [&] { return study.echo({"--data", "trials.csv", "-o", "out.csv"}); });
  CHECK(other.wait_for(std::chrono::seconds(1)) == std::future_status::timeout);
  CHECK(study.read("out.csv") == "mine");
  write_record(study.path("out.csv"), {.version = "mine"});
  CHECK(other.get().status == 0);
  CHECK(read_record(study.path("out.csv")).value().models == std::vector<std::string>{"echo"});
  CHECK_FALSE(std::filesystem::exists(study.path(".hunch-out.csv.lock")));
}

TEST_CASE("MATLAB's keywords are renamed, with a note") {
  EchoStudy study;
  const Outcome outcome = study.echo({"--data", "-", "--keep", "end", "-o", "out.mat"}, "side,rt,end\nleft,1,2\n");
  CHECK_THAT(outcome.err, ContainsSubstring("saved as end_"));
  CHECK(read_table(study.path("out.mat")).find("end_").has_value());
}

TEST_CASE("an infinite score is named with its subject and row") {
  Sandbox study;
  study.write("times.hunch", "input rt : real\nparam mu = 0\nresponse rt ~ lognormal(mu, 1)\n");
  const auto said = [&](const std::string& rows) {
    const Outcome outcome = run_hunch(study, {"run", "times.hunch", "--data", "-", "--summary"}, "subject,rt\n" + rows);
    CHECK(outcome.status == 0);
    return outcome.err;
  };
  CHECK_THAT(said("a,1\nb,1\nb,2\nb,0\nb,3\nb,0\nc,0\n"),
             ContainsSubstring("warning: stdin:5: this row makes the loglik of subject 'b' -inf") &&
                 ContainsSubstring("b, c"));
  CHECK_THAT(said("a,1\n"), !ContainsSubstring("warning"));
}

TEST_CASE("a pipe that is closed early ends the program quietly") {
  EchoStudy study;
  std::string rows = "side,rt\n";
  for (int row = 0; row < 30'000; ++row) rows += "left,1\n";
  study.write("long.csv", rows);
  const Outcome outcome =
      study.run({"bash", "-o", "pipefail", "-c", "\"$0\" run echo.hunch --data long.csv | head -n 1", HUNCH_PROGRAM});
  CHECK(outcome.status == 141);
  CHECK(outcome.out == "model,subject,row,s,r\n");
  CHECK(outcome.err == "1 subject (one for each file), 30000 rows\n");
}

TEST_CASE("a simulation of absurd size is refused") {
  EchoStudy study;
  const auto refusal = [&](const std::string& subjects, const std::string& rows) {
    return run_hunch(study, {"simulate", "echo.hunch", "--subjects", subjects, "--rows", rows}).err;
  };
  CHECK_THAT(refusal("1", "1000000000"), ContainsSubstring("past the limit of 100000000"));
  CHECK_THAT(refusal("1000000", "1000000"), ContainsSubstring("rows in all"));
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
