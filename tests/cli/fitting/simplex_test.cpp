#include "tests/support/catch.hpp"
#include "tests/support/console.hpp"

namespace hunch::test {
namespace {

/// Draws from one distribution, with an entry that stays 0, so that everything has a closed form.
struct Dice : Console {
  Dice() {
    write("m.hunch", R"(
      domain Face = {a, b, never, c, d}
      input face : Face
      param p : real[Face] in simplex = [0.25, 0.25, 0, 0.25, 0.25]
      response face ~ p)");
    write("d.csv", "subject,block,face\n" + rolls("all", {8, 4, 6, 2}) + rolls("two", {6, 14, 0, 0}) +
                       rolls("one", {9, 0, 0, 0}) + rolls("late", {0, 0, 5, 15}));
  }

  static std::string rolls(const std::string& subject, const std::vector<int>& counts) {
    std::string rows;
    for (std::size_t face = 0; face < counts.size(); ++face) {
      for (int i = 0; i < counts[face]; ++i) rows += subject + "," + "12"[i % 2] + "," + "abcd"[face] + "\n";
    }
    return rows;
  }
};

TEST_CASE("A simplex is fitted on its edges too, with errors by the delta method") {
  Dice console;
  const Outcome outcome = console.type("fit m.hunch --data d.csv --holdout block -o fits.csv");
  const Printed fits(console.read("fits.csv"));
  CHECK(fits.texts("status") == Texts{"ok", "at_bound", "at_bound", "at_bound"});
  CHECK(fits.texts("n_params") == Texts(4, "3"));
  CHECK(fits.texts("n_optima") == Texts(4, "1"));
  CHECK(fits.texts("p.never") == Texts(4, "0"));
  const std::map<std::string, Numbers> shares{
      {"p.a", {0.4, 0.3, 1, 0}}, {"p.b", {0.2, 0.7, 0, 0}}, {"p.c", {0.3, 0, 0, 0.25}}, {"p.d", {0.1, 0, 0, 0.75}}};
  for (const auto& [name, expected] : shares) {
    for (std::size_t s = 0; s < expected.size(); ++s) {
      const double p = expected[s];
      CAPTURE(name, s);
      CHECK_THAT(fits.numbers(name)[s], WithinAbs(p, 1e-6));
      if (p == 0 || p == 1) {
        CHECK(fits.texts(name + ".se")[s] == "NA");
      } else {
        CHECK_THAT(fits.numbers(name + ".se")[s], WithinAbs(std::sqrt(p * (1 - p) / 20), 1e-5));
      }
    }
  }
  CHECK_THAT(outcome.err, ContainsSubstring("subjects two, one: p.d is at its lower bound"));
  CHECK_THAT(outcome.err, !ContainsSubstring("p.never"));
  // Each block of the first subject has the same shares as the other.
  CHECK_THAT(fits.numbers("loglik_heldout")[0], WithinAbs(fits.numbers("loglik")[0], 1e-5));
  // The Dirichlet-multinomial's.
  const double evidence = std::lgamma(4) - std::lgamma(24) + std::log(40320.0 * 24 * 720 * 2);
  CHECK_THAT(fits.numbers("log_evidence")[0], WithinAbs(evidence, 0.1));

  const Printed again = console.table("run m.hunch --data d.csv --params fits.csv --summary");
  for (std::size_t s = 0; s < 4; ++s)
    CHECK_THAT(again.numbers("loglik")[s], WithinAbs(fits.numbers("loglik")[s], 1e-9));
}

TEST_CASE("A search goes on from a stick of 1 if a later entry would gain") {
  Dice console;
  // From the declared values the first stick runs to 1, where mass is wanted by the last entry alone, and only a
  // little.
  console.write("corner.hunch", R"(
    input y : real
    param w : real[1..4] in simplex = [0.99, 0.005, 0.00499, 0.00001]
    response y ~ normal(w[1] + 20 * (w[2] + w[3]), 1))");
  console.write("y.csv", "y\n0.9\n");
  const Printed fit = console.table("fit corner.hunch --data y.csv --starts 1");
  CHECK_THAT(fit.numbers("loglik")[0], WithinAbs(-0.918938533, 1e-6));
}

TEST_CASE("Rows of a simplex are given whole") {
  Dice console;
  const std::string fit = "fit m.hunch --data d.csv --set p.a=0.1 --set p.b=0.2 --set p.c=0.3";
  CHECK(console.table(fit + " --set p.d=0.4").texts("n_params")[0] == "0");
  CHECK_THAT(console.refusal(2, fit), ContainsSubstring("give p.d"));
  CHECK_THAT(console.refusal(2, fit + " --set p.d=0.5"), ContainsSubstring("is 1.1, and must be 1"));
  CHECK_THAT(console.refusal(2, fit + " --set p.d=0.3 --set p.never=0.1"), ContainsSubstring("stays 0"));
  CHECK_THAT(console.refusal(2, "run m.hunch --data d.csv --grid p.a=0,1"), ContainsSubstring("cannot vary alone"));
  console.write("p.csv", "subject,p.a,p.b,p.c,p.d\nx,0.1,0.2,0.3,0.3\n");
  CHECK_THAT(console.refusal(1, "simulate m.hunch --rows 5 --params p.csv"), ContainsSubstring("p.csv:2"));
}

TEST_CASE("recover draws a simplex from its prior, and --pool has a z for each stick") {
  Dice console;
  const Printed fits = console.table("recover m.hunch --rows 100 --subjects 200");
  for (const std::string name : {"p.a", "p.b", "p.c", "p.d"}) {
    // Beta(1, 3), whose sd is 0.194.
    const Numbers truths = fits.numbers(name + ".true");
    CHECK_THAT(mean_of(truths), WithinAbs(0.25, 0.05));
    CHECK_THAT(std::sqrt(covariance_of(truths, truths)), WithinAbs(0.194, 0.04));
    CHECK(correlation_of(truths, fits.numbers(name)) > 0.95);
  }

  std::string rows = "subject,block,face\n";
  for (int s = 0; s < 6; ++s) rows += Dice::rolls(std::to_string(s), {100, 150, 75, 75});
  console.write("alike.csv", rows);
  const Printed pooled = console.table("fit m.hunch --data alike.csv --pool");
  CHECK_THAT(pooled.numbers("p.a.group_mean")[0], WithinAbs(std::log(1.0 / 3), 0.02));
  CHECK_THAT(pooled.numbers("p.b.group_mean")[0], WithinAbs(0, 0.02));
  CHECK(pooled.texts("p.d.group_mean")[0] == "NA");
  CHECK_THAT(pooled.numbers("p.d")[0], WithinAbs(0.1875, 0.005));
  CHECK_THAT(pooled.numbers("p.d.se")[0], WithinAbs(std::sqrt(0.1875 * 0.8125 / 2400), 0.002));
}

TEST_CASE("sample gives a simplex its Dirichlet posterior") {
  Dice console;
  (void)console.output("sample m.hunch --data d.csv --separate --draws 1000 --each each.csv --save draws.csv");
  const Printed each = Printed(console.read("each.csv")).where("subject", "all");
  for (const auto& [name, count] : std::map<std::string, double>{{"p.a", 9}, {"p.b", 5}, {"p.c", 7}, {"p.d", 3}}) {
    const double mean = count / 24;
    CHECK_THAT(each.numbers(name)[0], WithinAbs(mean, 0.01));
    CHECK_THAT(each.numbers(name + ".se")[0], WithinAbs(std::sqrt(mean * (1 - mean) / 25), 0.01));
  }
  const Printed checks = console.table("predict m.hunch --data d.csv --posterior draws.csv --replicates 20");
  CHECK(checks.where("statistic", "face.never").numbers("predicted") == Numbers{0});

  const Printed common = console.table("sample m.hunch --data d.csv --common p --draws 1000");
  CHECK_THAT(common.where("parameter", "p.d.typical").numbers("mean")[0], WithinAbs(18.0 / 73, 0.005));
  CHECK_THAT(console.refusal(2, "sample m.hunch --data d.csv --common p.a"), ContainsSubstring("one row"));
}

}  // namespace
}  // namespace hunch::test
