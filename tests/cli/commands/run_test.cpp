#include "tests/cli/commands/fixtures.hpp"

namespace hunch::test {
namespace {

struct TwoPeople : Bandit {
  TwoPeople() { write("few.csv", "subject,age,choice,reward\nzoe,31,left,1\nal,45,right,1\nzoe,31,left,0\nal,45,,\n"); }
};

}  // namespace

TEST_CASE_METHOD(TwoPeople, "run gives the union of the readouts, by model, subject and row", "[run]") {
  const Outcome outcome = type("run bandit.hunch --data few.csv --keep age");
  CHECK(
      outcome.out ==
      "model,subject,row,age,q.left,q.right,favourite\n"
      "learner,zoe,1,31,0.5,0,NA\nlearner,zoe,2,31,0.25,0,NA\nlearner,al,1,45,0,0.5,NA\nlearner,al,2,45,0,0.5,NA\n"
      "biased,zoe,1,31,NA,NA,left\nbiased,zoe,2,31,NA,NA,left\nbiased,al,1,45,NA,NA,left\nbiased,al,2,45,NA,NA,left\n");
  CHECK_THAT(outcome.err, says("2 subjects"));
}

TEST_CASE_METHOD(TwoPeople, "run --summary scores the responses that are there", "[run]") {
  const Printed table = this->table("run bandit.hunch:learner --data few.csv --summary --keep age");
  CHECK(table.headers == Texts{"model", "subject", "age", "n_responses", "loglik", "earned"});
  CHECK(table.numbers("n_responses") == Numbers{2, 1});
  CHECK(std::abs(table.numbers("loglik")[0] - (std::log(0.5) - std::log1p(std::exp(-2)))) < 1e-12);
  CHECK_THAT(refusal(1, "run bandit.hunch:learner --data few.csv --summary --keep reward"), says("reward"));
}

TEST_CASE_METHOD(TwoPeople, "--grid beats --set, which beats --params", "[run]") {
  const std::string run = "run bandit.hunch:learner --data few.csv --params fits.csv";
  write("fits.csv", "model,subject,alpha,beta\nbiased,zoe,NA,NA\nlearner,al,0.25,4\nlearner,zoe,0.75,4\n");
  const auto first_value = [&](const std::string& options) {
    return table(run + options).where("subject", "zoe").where("row", "1").numbers("q.left");
  };
  CHECK(first_value("") == Numbers{0.75});
  CHECK(first_value(" --set alpha=0.125") == Numbers{0.125});
  CHECK(first_value(" --set alpha=0.125 --grid alpha=0.1,0.2") == Numbers{0.1, 0.2});

  write("fits.csv", "subject,alpha\nzoe,0.75\n");
  CHECK_THAT(refusal(1, run), says("no row for subject 'al'"));
}

TEST_CASE_METHOD(TwoPeople, "a grid's last axis varies fastest, and its lanes agree with lone runs", "[run]") {
  const std::string run = "run bandit.hunch:learner --data few.csv --summary";
  const Printed grid = table(run + " --grid alpha=0.1:0.3:3 --grid beta=3,5").where("subject", "zoe");
  CHECK(grid.texts("alpha") == Texts{"0.1", "0.1", "0.2", "0.2", "0.3", "0.3"});
  CHECK(grid.texts("beta") == Texts{"3", "5", "3", "5", "3", "5"});
  CHECK(grid.texts("loglik")[3] == table(run + " --set alpha=0.2 --set beta=5").texts("loglik")[0]);
}

TEST_CASE_METHOD(Bandit, "run does not depend on the threads or on the other subjects", "[run]") {
  output("simulate bandit.hunch:learner --data design.csv --subjects 40 -o many.csv");
  const std::string run = "run bandit.hunch:learner --data many.csv";
  const std::string whole = output(run + " --threads 1");
  CHECK(whole == output(run + " --threads 5"));
  CHECK(Printed(whole).where("subject", "17").rows == table(run + " --where subject=17").rows);
}

TEST_CASE_METHOD(TwoPeople, "an output file comes with a record of how it was made", "[run]") {
  const std::string run = "run bandit.hunch:learner --data few.csv --seed 7";
  CHECK(output(run + " -o out.csv").empty());
  CHECK(read("out.csv") == output(run));
  const std::string record = read("out.csv.record.json");
  for (const char* const fact : {"\"--seed\"", "bandit.hunch", "few.csv", "\"learner\""})
    CHECK_THAT(record, says(fact));

  write("few.csv", read("few.csv") + "al,45,left,1\n");
  output(run + " -o out.csv");
  CHECK(read("out.csv.record.json") != record);
}

TEST_CASE_METHOD(TwoPeople, "a full disk is reported as such, and a closed pipe ends the program quietly", "[run]") {
  const std::string command = "run bandit.hunch:learner --data few.csv --grid alpha=0.1:0.7:20000";
  CHECK_THAT(refusal(1, command + " -o /dev/full"), says("the disk is full"));
  const Outcome piped = run({"bash", "-o", "pipefail", "-c", "\"$0\" " + command + " | head -n 1", HUNCH_PROGRAM});
  CHECK(piped.status == 141);
  CHECK_THAT(piped.err, !says("error"));
  // The reader is gone before hunch starts.
  for (const std::string plain : {"--help", "explain leak"}) {
    const Outcome outcome = run({"bash", "-c", "exec 3> >(:); wait $!; \"$0\" " + plain + " >&3", HUNCH_PROGRAM});
    CHECK(outcome.status == 141);
    CHECK(outcome.err.empty());
  }

  write("out.csv", "old");
  file_size_limit = 100'000;
  CHECK_THAT(refusal(1, command + " -o out.csv"), says("left as it was"));
  CHECK(read("out.csv") == "old");
}

TEST_CASE_METHOD(Console, "Baum-Welch that runs out of iterations is warned of, by run and by fit", "[run]") {
  write("em.hunch", R"(
    input tone : 0..1
    input guess : 0..1
    table next(s: 0..1) -> 0..1 = stay(s, 0.6)
    table shows(s: 0..1) -> 0..1 = stay(s, 0.7)
    state regime : 0..1 start uniform step next(prev(regime))
    observe tone ~ shows(regime)
    estimate next, shows each subject iterations 3
    response guess ~ forecast(regime))");
  std::string rows = "subject,tone,guess\n";
  for (int row = 0; row < 60; ++row) rows += row / 10 % 2 == 0 ? "ann,0,0\n" : "ann,1,1\n";
  write("tones.csv", rows);
  for (const std::string command : {"run --summary", "fit"}) {
    CHECK_THAT(type(command + " em.hunch --data tones.csv").err,
               says("warning: model 'em', subject ann: 'estimate' ran out of iterations"));
  }
}

TEST_CASE_METHOD(Console, "a failed run names its row, and leaves the old output", "[run]") {
  write("root.hunch", "input x : real\nreadout y = sqrt(x)");
  write("x.csv", "x\n4\n-1\n");
  write("out.csv", "old");
  const std::string message = refusal(1, "run root.hunch --data x.csv -o out.csv");
  CHECK_THAT(message, says("row 2 (x.csv:3)"));
  CHECK_THAT(message, says("sqrt(x)"));
  CHECK(read("out.csv") == "old");
}

}  // namespace hunch::test
