#include <fmt/format.h>

#include <csignal>
#include <thread>

#include "tests/support/catch.hpp"
#include "tests/support/console.hpp"

namespace hunch::test {
namespace {

/// With four rows, subjects' means have an sd of √1.25.
struct Gaussians : Console {
  const std::string recover = "recover mean.hunch --rows 4 --chains 1 --warmup 60 --draws 250 ";

  Gaussians() {
    write("mean.hunch", "input y : real\nparam mu = 0 ~ normal(0, 10)\nresponse y ~ normal(mu, 1)");
    write("group.csv", "parameter,mean\nmu.mean,3\nmu.sd,1\n");
  }
};

double figure_of(const Printed& table, const std::string& parameter, const std::string& column) {
  return table.where("parameter", parameter).numbers(column).at(0);
}

TEST_CASE_METHOD(Gaussians, "power is that of the t test, and 5% where there is no effect") {
  const Printed found =
      table(recover + "--studies 200 --subjects 32 --posterior group.csv --effect mu:group=0.8 --effect sham=0");
  // The non-central t with 29 degrees of freedom, at 0.8 / √1.25 × √(32 / 4). Each margin is three standard errors.
  CHECK_THAT(figure_of(found, "mu.group", "power"), WithinAbs(0.499, 0.106));
  CHECK_THAT(figure_of(found, "mu.sham", "power"), WithinAbs(0.05, 0.046));
  CHECK_THAT(figure_of(found, "mu.group", "coverage"), WithinAbs(0.95, 0.046));
  CHECK_THAT(figure_of(found, "mu.group", "bias"), WithinAbs(0, 0.084));
  CHECK_THAT(figure_of(found, "mu.group", "rmse"), WithinRel(std::sqrt(1.25 / 8), 0.15));
  CHECK(found.texts("true") == Texts{"3", "0.8", "0", "1", "3"});
  CHECK(found.texts("p_uniform") == Texts(5, "NA"));
  CHECK(std::isnan(figure_of(found, "mu.sd", "power")));
}

TEST_CASE_METHOD(Gaussians, "studies that are drawn from the priors are calibrated, and reported") {
  const Printed found = table(recover + "--studies 60 --subjects 12,6 --effect mu:group --report r.html");
  CHECK(found.texts("subjects") == Texts{"6", "6", "6", "6", "12", "12", "12", "12"});
  CHECK(found.texts("true") == Texts(8, "NA"));
  for (const double p : found.numbers("p_uniform")) CHECK(p > 0.001);
  CHECK_THAT(mean_of(found.numbers("coverage")), WithinAbs(0.95, 0.05));
  CHECK_THAT(read("r.html"), ContainsSubstring("size from the prior") && ContainsSubstring("based calibration"));
}

TEST_CASE_METHOD(Gaussians, "a pilot's draws give the group, whatever the effects in them") {
  output("simulate mean.hunch --subjects 6 --rows 4 -o pilot.csv");
  const Printed pilot = table("sample mean.hunch --data pilot.csv --chains 1 --draws 50 --save draws.csv");
  const Printed found = table(recover + "--studies 2 --subjects 4 --posterior draws.csv");
  for (const char* const row : {"mu.mean", "mu.sd"}) {
    CHECK_THAT(figure_of(found, row, "true"), WithinRel(figure_of(pilot, row, "mean"), 1e-12));
  }
  write("twice.csv", "model,parameter,mean\nother,mu.sd,9\nmean,mu.mean,0\nmean,mu.sd,3\nmean,mu.sd_within,4\n");
  CHECK(figure_of(table(recover + "--studies 2 --subjects 4 --posterior twice.csv"), "mu.sd", "true") == 5);
}

TEST_CASE_METHOD(Gaussians, "threads, shards and a kill leave the studies as they are") {
  const std::string job = recover + "--studies 30 --subjects 8,16 --effect mu:group";
  const std::string whole = output(job + " --threads 3");
  CHECK(output(job + " --seed 2") != whole);
  for (const int k : {1, 2}) output(fmt::format("{0} --shard {1}/2 -o {1}.csv", job, k));
  CHECK(output("merge 2.csv 1.csv --report r.html") == whole);
  CHECK_THAT(read("r.html"), ContainsSubstring("based calibration"));

  Running running = begin(job + " --threads 1 -o power.csv");
  const auto kept = [&] { return has("power.csv.partial") && read("power.csv.partial").size() > 1500; };
  for (int wait = 0; wait < 30'000 && !kept(); ++wait) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  running.signal(SIGINT);
  CHECK_THAT(running.wait().err, ContainsSubstring("repeat the command with --resume"));
  CHECK_THAT(type(job + " -o power.csv --resume").err, ContainsSubstring("resuming from"));
  CHECK(read("power.csv") == whole);
}

TEST_CASE_METHOD(Gaussians, "mistakes and absurd sizes of studies are refused") {
  write("no-sd.csv", "parameter,mean\nmu.mean,3\n");
  write("flat.csv", "parameter,mean\nmu.mean,3\nmu.sd,0\n");
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"--subjects 8 --effect mu:group=1", "say how many, with --studies N"},
      {"--studies 2", "say how many subjects"},
      {"--studies 2 --subjects 8,8", "has 8 twice"},
      {"--studies 2 --subjects 8,many", "'many'"},
      {"--studies 2 --subjects 3 --effect group=1", "at least 4 subjects"},
      {"--studies 2 --subjects 8 --effect mu=1", "'mu' is a parameter"},
      {"--studies 2 --subjects 8 --effect mu:group=big", "write PARAM:NAME=SIZE"},
      {"--studies 2 --subjects 8 --effect nu:group=1", "no model samples a parameter 'nu'"},
      {"--studies 2 --subjects 8 --effect group=1 --effect mu:group=2", "collinear"},
      {"--studies 2 --subjects 8 --effect group=1 --common mu", "needs a parameter that differs"},
      {"--studies 2 --subjects 8 --pool", "cannot go with --studies"},
      {"--studies 2 --subjects 8 --set mu=1", "no free parameter"},
      {"--studies 2 --subjects 8 --posterior no-sd.csv", "--common mu"},
      {"--studies 2 --subjects 8 --posterior flat.csv", "give a positive number"},
      {"--studies 2 --subjects 8 --posterior group.csv -o group.csv", "would replace"},
      {"--studies 2 --subjects 8 --shard 1/3", "more shards (3) than studies (2)"},
      {"--studies 1000000 --subjects 8", "past the limit"},
      {"--studies 2 --subjects 1000000", "past a study's limit"},
      {"--studies 100000 --subjects 100000", "rows in all"}};
  for (const auto& [words, message] : mistakes) {
    const Outcome outcome = type(recover + words);
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.err, ContainsSubstring(message));
  }
}

}  // namespace
}  // namespace hunch::test
