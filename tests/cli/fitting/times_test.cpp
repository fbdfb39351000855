// Choices with their times, and the spreads of mixtures.
#include <numbers>

#include "tests/support/catch.hpp"
#include "tests/support/console.hpp"

namespace hunch::test {
namespace {

struct Times : Console {
  Times() {
    write("m.hunch", R"(
      input choice : {left, right}
      input rt : real
      param drift in [-5, 5] = 1
      param bound in [0.1, 5] = 1.5
      param delay in [0, 5] = 1
      model diffusion { response choice, rt ~ wiener(drift, bound, 0.5, delay) }
      model alone { response choice ~ uniform })");
    write("p.csv", "subject,drift,bound,delay\na,1,1.5,0.05\nb,0.5,1,0.4\nc,1.5,2,0.2\nd,-1,1.2,0.02\n");
    std::string design = "subject,block\n";
    for (int row = 0; row < 400; ++row) design += std::string{"abcd"[row / 100], ',', "12"[row % 2], '\n'};
    write("design.csv", design);
    (void)output("simulate m.hunch:diffusion --data design.csv --params p.csv -o d.csv");
  }
};

TEST_CASE("A diffusion is fitted and sampled although most delays, and the declared one, are impossible") {
  Times console;
  const Numbers delays{0.05, 0.4, 0.2, 0.02};
  const Printed fits = console.table("fit m.hunch:diffusion --data d.csv --report fit.html");
  CHECK(fits.texts("status") == Texts(4, "ok"));
  CHECK(fits.texts("n_responses") == Texts(4, "200"));
  CHECK(fits.texts("loglik_chance") == Texts(4, "NA"));
  CHECK_THAT(console.read("fit.html"), ContainsSubstring("rt"));
  (void)console.output("sample m.hunch:diffusion --data d.csv --chains 2 --draws 300 --each each.csv");
  const Printed each(console.read("each.csv"));
  CHECK(each.texts("n_responses") == Texts(4, "200"));
  for (std::size_t s = 0; s < delays.size(); ++s) {
    CHECK_THAT(fits.numbers("delay")[s], WithinAbs(delays[s], 3 * fits.numbers("delay.se")[s]));
    CHECK_THAT(each.numbers("delay")[s], WithinAbs(delays[s], 3 * each.numbers("delay.se")[s]));
    CHECK_THAT(each.numbers("elpd_loo")[s], WithinAbs(fits.numbers("loglik")[s] - 3, 2.5));
  }
  CHECK_THAT(console.refusal(1, "compare m.hunch:diffusion,alone --data d.csv"), ContainsSubstring("cells of 'rt'"));
  CHECK_THAT(console.refusal(1, "fit m.hunch:diffusion --data d.csv --set delay=0.3"),
             ContainsSubstring(", rt = 0.") && ContainsSubstring("at or below the delay"));
}

TEST_CASE("Milliseconds, degrees and withheld responses in a design are named") {
  Times console;
  console.write("ms.csv", "choice,rt\nleft,1500\nright,1620\n");
  CHECK_THAT(console.type("run m.hunch:diffusion --data ms.csv --summary").err, ContainsSubstring("milliseconds"));
  console.write("go.csv", "choice,rt\nleft,NA\nright,1.2\nleft,NA\n");
  CHECK_THAT(console.type("simulate m.hunch:diffusion --data go.csv").err,
             ContainsSubstring("'rt' is empty wherever 'choice' is left"));
  CHECK_THAT(console.type("simulate m.hunch:diffusion --data d.csv").err, !ContainsSubstring("warning"));

  console.write("a.hunch", "input y : real\nparam kappa in [0, 50] = 20\nresponse y ~ von_mises(0, kappa)");
  console.write("turns.csv", "y\n6.2\n0.1\n6.1\n0.2\n");
  const Printed checks = console.table("predict a.hunch --data turns.csv --set kappa=20 --replicates 5");
  CHECK_THAT(checks.where("statistic", "y.mean").numbers("observed").at(0), WithinAbs(3.15 - std::numbers::pi, 1e-12));
  console.write("degrees.csv", "y\n355\n5\n");
  CHECK_THAT(console.type("predict a.hunch --data degrees.csv --replicates 5").err, ContainsSubstring("takes radians"));
}

TEST_CASE("A term of a mixture that shrinks onto a few responses has collapsed") {
  Console console;
  console.write("m.hunch", R"(
    input y : real
    param kappa in [0, 1e6] = 5
    param sd in [0, 3] = 0.3
    model angle { response y ~ von_mises(0, kappa) }
    model spike { response y ~ 0.1 * normal(0, sd) + 0.9 * uniform(-3, 3) })");
  std::string rows = "subject,y\nsame,0\nsame,0\nsame,0\nonce,0\n";
  for (int i = 1; i <= 20; ++i)
    rows += "once," + std::to_string(i / 7.0) + "\nspread," + std::to_string(i / 20.0) + "\n";
  console.write("d.csv", rows);
  const Printed fits = console.table("fit m.hunch:angle,spike --data d.csv");
  CHECK(fits.where("model", "angle").texts("collapsed") == Texts{"1", "0", "0"});
  CHECK(fits.where("model", "spike").texts("collapsed") == Texts{"1", "1", "0"});
}

TEST_CASE("fit and sample keep to where a requirement holds") {
  Console console;
  console.write("m.hunch", "input y : real\nparam m in [-5, 5] = 3\nrequire m < 1\nresponse y ~ normal(m, 1)");
  console.write("d.csv", "subject,y\nlow,-1\nhigh,2\n");
  const Printed fits = console.table("fit m.hunch --data d.csv");
  CHECK(fits.texts("status") == Texts{"ok", "at_bound"});
  CHECK_THAT(fits.numbers("m")[1], WithinAbs(1, 1e-4));
  // The mean of Normal(2, 1) below 1.
  const Printed posterior = console.table("sample m.hunch --data d.csv --separate --draws 2000");
  CHECK_THAT(posterior.where("parameter", "m[high]").numbers("mean").at(0), WithinAbs(0.4749, 0.06));
  CHECK_THAT(console.refusal(1, "fit m.hunch --data d.csv --set m=2"), ContainsSubstring("require m < 1"));
}

}  // namespace
}  // namespace hunch::test
