#include <algorithm>

#include "tests/cli/commands/fixtures.hpp"

namespace hunch::test {
namespace {

/// With `choosers.hunch`, whose observers read no outcome.
struct Choosers : Console {
  Choosers() {
    write("choosers.hunch", R"(
      input choice : {left, right}
      summary stay = average(choice == prev(choice))
      readout before = prev(choice)
      model plain {
        param bias in [0, 1] = 0.5
        response choice ~ bernoulli(bias)
      }
      model sticky {
        param repeat in [0, 1] = 0.75
        response choice ~ bernoulli(if not known(prev(choice)) then 0.5 else if prev(choice) == right then repeat else 1 - repeat)
      })");
  }
};

/// With `timed.hunch`, whose times are scored only on probes, and `timed.csv`.
struct Timed : Console {
  Timed() {
    write("timed.hunch", R"(
      input probe : 0..1
      input key : {a, b, c}
      input rt : real
      param centre in [-9, 9] = 2
      response key ~ [0.5, 0.25, 0.25]
      response rt ~ normal(centre, 1) when probe == 1
      summary lag = average(rt) - centre)");
    write("timed.csv",
          "subject,group,trial,probe,key,rt\n"
          "ann,x,1,1,a,1\nann,x,2,1,a,3\nann,x,3,1,b,8\nann,x,4,0,c,100\n"
          "bob,X,1,1,b,2\nbob,X,2,1,NA,NA\n"
          "cy,y,1,1,c,7\n");
  }
};

double only(const Printed& table, const std::string& statistic, const std::string& column) {
  const Numbers values = table.where("statistic", statistic).numbers(column);
  REQUIRE(values.size() == 1);
  return values[0];
}

}  // namespace

TEST_CASE_METHOD(Choosers, "predict rejects a model without stickiness, and keeps the true one", "[predict]") {
  output("simulate choosers.hunch:sticky --subjects 20 --rows 100 -o trials.csv");
  output("fit choosers.hunch --data trials.csv -o fits.csv");
  const std::string predict = "predict choosers.hunch --data trials.csv --params fits.csv";
  const Outcome outcome = type(predict);
  const Printed checks(outcome.out);
  CHECK(checks.headers == Texts{"model", "statistic", "observed", "predicted", "q2.5", "q97.5", "p", "n_subjects"});
  CHECK(only(checks.where("model", "plain"), "stay", "p") == 0);
  CHECK_THAT(only(checks.where("model", "sticky"), "stay", "p"), WithinAbs(0.5, 0.3));
  CHECK_THAT(outcome.err, says("model 'plain': the central 95% of 200 replicates misses 1 of 2 statistics (stay)"));
  CHECK(output(predict + " --threads 1") == output(predict + " --threads 3"));
  CHECK(output(predict + " --seed 2") != outcome.out);

  // Each replicate is split by its own choices, and not by the people's.
  const Printed sticky = table("predict choosers.hunch:sticky --data trials.csv --set repeat=0.9 --by before");
  CHECK_THAT(only(sticky.where("before", "right"), "choice.right", "predicted"), WithinAbs(0.9, 0.03));
  CHECK_THAT(only(sticky.where("before", "right"), "choice.right", "observed"), WithinAbs(0.75, 0.05));
  const Printed own = table("predict choosers.hunch:plain --data trials.csv --set bias=0.5 --by choice");
  CHECK(only(own.where("choice", "right"), "choice.right", "predicted") == 1);
}

TEST_CASE_METHOD(Choosers, "under the true model, p is small as often as it should be", "[predict]") {
  // Each subject is a study of its own. Of 1,000, 5% is 50 with an sd of 7, and ties can only lessen it.
  output("simulate choosers.hunch:sticky --subjects 1000 --rows 150 -o trials.csv");
  const Printed checks =
      table("predict choosers.hunch:sticky --data trials.csv --set repeat=0.75 --by subject --replicates 99");
  for (const char* const statistic : {"stay", "choice.right"}) {
    const Numbers p = checks.where("statistic", statistic).numbers("p");
    REQUIRE(p.size() == 1000);
    CHECK_THAT(std::ranges::count_if(p, [](double value) { return value < 0.05; }), WithinAbs(45, 24));
    CHECK_THAT(mean_of(p), WithinAbs(0.51, 0.04));
  }
}

TEST_CASE_METHOD(Timed, "statistics are of the scored rows, by subject and then over subjects", "[predict]") {
  const std::string predict = "predict timed.hunch --data timed.csv --set centre=2 --replicates 4000";
  const Printed all = table(predict);
  CHECK_THAT(only(all, "key.b", "observed"), WithinAbs((0.25 + 1 + 0) / 3, 1e-15));
  CHECK_THAT(only(all, "rt.mean", "observed"), WithinAbs((4.0 + 2 + 7) / 3, 1e-15));
  CHECK_THAT(only(all, "rt.q50", "observed"), WithinAbs((3.0 + 2 + 7) / 3, 1e-15));
  CHECK_THAT(only(all, "rt.a.q30", "observed"), WithinAbs(1.6, 1e-15));
  CHECK(only(all, "rt.b.q50", "observed") == 5);
  CHECK(only(all, "rt.b.q50", "n_subjects") == 2);
  const double sd = std::sqrt(1.0 / 3 + 1 + 1) / 3;
  CHECK_THAT(only(all, "rt.mean", "predicted"), WithinAbs(2, 0.04));
  CHECK_THAT(only(all, "rt.mean", "q2.5"), WithinAbs(2 - 1.96 * sd, 0.08));
  CHECK_THAT(only(all, "rt.mean", "q97.5"), WithinAbs(2 + 1.96 * sd, 0.08));

  const Printed split = table(predict + " --by group --along trial");
  const Printed x = split.where("group", "x");
  CHECK(x.where("statistic", "rt.mean").texts("trial") == Texts{"NA", "1", "2", "3"});
  CHECK(x.where("statistic", "rt.mean").numbers("observed") == Numbers{3, 1.5, 3, 8});
  CHECK(only(split.where("group", "y"), "lag", "observed") == 5);
  CHECK(table(predict + " --by probe").where("statistic", "lag").texts("probe") == Texts{"NA"});
  const Printed binned = table(predict + " --along row --bins row=2").where("statistic", "rt.mean");
  CHECK(binned.texts("row") == Texts{"NA", "1", "2.75"});
}

TEST_CASE_METHOD(Timed, "each replicate takes a draw of the posterior", "[predict]") {
  write("draws.csv",
        ".chain,.iteration,.draw,.divergent,centre.typical,centre[cy],centre[bob],centre[ann]\n"
        "1,1,1,0,0,6,0,0\n1,2,2,0,0,-6,0,0\n");
  const std::string predict = "predict timed.hunch --data timed.csv --by subject --replicates 2000 --posterior ";
  const Printed cy = table(predict + "draws.csv").where("subject", "cy");
  CHECK_THAT(only(cy, "rt.mean", "q97.5"), WithinAbs(6 + 1.645, 0.25));
  CHECK_THAT(only(cy, "rt.mean", "q2.5"), WithinAbs(-6 - 1.645, 0.25));
  // The summary depends on the draw: it is 1 under half of them, and 13 under the rest.
  CHECK_THAT(only(cy, "lag", "observed"), WithinAbs(7, 1e-9));
  CHECK_THAT(only(cy, "lag", "p"), WithinAbs(0.1587 / 2, 0.025));

  write("common.csv", ".chain,.iteration,.draw,.divergent,centre.typical\n1,1,1,0,-5\n");
  CHECK_THAT(only(table(predict + "common.csv").where("subject", "cy"), "rt.mean", "predicted"), WithinAbs(-5, 0.1));
  write("few.csv", ".chain,.iteration,.draw,.divergent,centre.typical,centre[ann]\n1,1,1,0,0,0\n");
  CHECK_THAT(refusal(1, predict + "few.csv"), says("no draws of 'centre' for subject 'bob'"));
  write("other.csv", ".chain,.iteration,.draw,.divergent,rate.typical\n1,1,1,0,0\n");
  CHECK_THAT(refusal(1, predict + "other.csv"), says("no draws of 'centre'"));
  CHECK_THAT(refusal(2, predict + "draws.csv -o draws.csv"), says("would replace"));
}

TEST_CASE_METHOD(Bandit, "predict keeps the rules of simulate, and refuses what is absurd", "[predict]") {
  output("simulate bandit.hunch:learner --data design.csv --replay better -o trials.csv");
  const std::string predict = "predict bandit.hunch:learner --data trials.csv --replay better ";
  CHECK_THAT(type(predict + "--replicates 2").err, says("takes the declared value of alpha, beta"));
  CHECK_THAT(refusal(2, predict + "--replicates 1000000000000"), says("past the limit"));
  CHECK_THAT(refusal(2, predict + "--replicates 100000 --by subject --along row"), says("--bins"));
  CHECK_THAT(refusal(1, predict + "--by grop"), says("did you mean 'group'?"));
  CHECK_THAT(refusal(1, predict + "--by group --bins group=2"), says("has labels"));
  CHECK_THAT(refusal(2, predict + "--by group --along group"), says("twice"));
}

}  // namespace hunch::test
