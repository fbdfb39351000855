// Interleaved sequences, computed inputs and responses that leak.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "tests/support/catch.hpp"
#include "tests/support/console.hpp"

namespace hunch::test {
namespace {

struct Cues : Console {
  Cues() {
    write("m.hunch", R"(
      input y : real
      param gain in [-5, 5] = 0.5
      episodes of 2
      state mood : bool start uniform
      observe y ~ normal(if mood then 1 else 0, 2)
      response y ~ normal(gain * (if time > 1 then prev(y) else 0), 1)
      require y < 50
      readout step = time
      readout later = smoothed(mood)[true]
      summary final = last(y)
      model apart { separate by cue }
      model sorted { reset by cue })");
    std::string mixed = "subject,cue,trial,y\n", sorted = mixed;
    for (int subject = 0; subject < 9; ++subject) {
      std::array<std::string, 3> own;
      for (int row = 0; row < 10 + subject; ++row) {
        const int cue = (row * row + subject * (row / 2) + row / 3) % 3;
        const std::string line = fmt::format("{},{},{},{}\n", subject, cue, row + 1, (row * 7 + subject) % 5);
        mixed += line;
        own.at(cue) += line;
      }
      sorted += own[0] + own[1] + own[2];
    }
    write("mixed.csv", mixed);
    write("sorted.csv", sorted);
  }
};

TEST_CASE("separate by gives what sorting would, in the data's order") {
  Cues console;
  const Printed apart = console.table("run m.hunch:apart --data mixed.csv --keep trial");
  const Printed sorted = console.table("run m.hunch:sorted --data sorted.csv --keep trial");
  CHECK(apart.texts("row") == apart.texts("trial"));
  for (std::size_t row = 0; row < apart.rows.size(); ++row) {
    const Printed same = sorted.where("subject", apart.texts("subject")[row]).where("trial", apart.texts("trial")[row]);
    CHECK(apart.texts("step")[row] == same.texts("step").at(0));
    CHECK_THAT(apart.numbers("later")[row], WithinAbs(same.numbers("later").at(0), 1e-12));
  }

  const Printed fits = console.table("fit m.hunch:apart --data mixed.csv --holdout trial");
  const Printed expected = console.table("fit m.hunch:sorted --data sorted.csv --holdout trial");
  for (int subject = 0; subject < 9; ++subject) {
    CHECK(fits.numbers("final")[subject] == ((9 + subject) * 7 + subject) % 5);
    for (const char* const column : {"loglik", "gain", "loglik_heldout"}) {
      CHECK_THAT(fits.numbers(column)[subject], WithinAbs(expected.numbers(column)[subject], 1e-6));
    }
  }
}

TEST_CASE("With separate by, errors and comparisons speak of the data's rows") {
  Cues console;
  console.write("bad.csv", "cue,y\na,1\nb,1\nb,2\na,70\nb,1\n");
  CHECK_THAT(console.refusal(1, "fit m.hunch:apart --data bad.csv"),
             ContainsSubstring("does not hold") && ContainsSubstring("row 4 (bad.csv:5)"));
  console.write("gap.csv", "cue,y\na,1\n,1\n");
  CHECK_THAT(console.refusal(1, "fit m.hunch:apart --data gap.csv"), ContainsSubstring("column 'cue' is missing"));

  // Both models score all but the last row, which is the second of the separated ones.
  console.write("d.csv", "cue,once,y\na,1,1\nb,1,2\nb,1,0\na,1,\n");
  console.write("both.hunch",
                "import \"m.hunch\"\nmodel one extends sorted { reset by once }\nmodel two extends apart {}");
  CHECK(console.type("compare both.hunch:one,two --data d.csv").status == 0);
}

struct Sliders : Console {
  Sliders() {
    write("m.hunch", R"(
      input slider : real
      input high : bool = slider > 50
      param p in [0, 25] = 5 ~ beta(3, 2, 0, 25)
      model binned { response high ~ bernoulli(p / 25) }
      model leaky { response high ~ bernoulli(if high then p / 25 else 0.5) leaks }
      model moved {
        response slider ~ normal(p + 45, 10)
        readout seen = high
      })");
    write("d.csv", "subject,slider\na,10\na,60\na,\na,70\na,90\na,20\n");
  }
};

TEST_CASE("A computed response is scored, checked and simulated as a column would be") {
  Sliders console;
  console.write("own.csv", "subject,high\na,0\na,1\na,\na,1\na,1\na,0\n");
  const Printed fit = console.table("fit m.hunch:binned --data d.csv --report fit.html");
  CHECK(fit.rows == console.table("fit m.hunch:binned --data own.csv").rows);
  // The mode of Beta(3 + 3, 2 + 2), stretched.
  CHECK_THAT(fit.numbers("p")[0], WithinAbs(25 * 5.0 / 8, 1e-5));
  CHECK_THAT(fit.numbers("log_evidence")[0], WithinAbs(std::log(12.0 / 504), 0.05));
  CHECK_THAT(console.read("fit.html"), ContainsSubstring("p(high = true)"));
  const Printed checks = console.table("predict m.hunch:binned --data d.csv --replicates 20");
  CHECK_THAT(checks.where("statistic", "high.true").numbers("observed").at(0), WithinAbs(0.6, 1e-12));
  CHECK_THAT(console.refusal(1, "fit m.hunch:binned --data d.csv --set p=0"),
             ContainsSubstring("high = true has prob"));

  CHECK(console.table("simulate m.hunch:binned --data d.csv --set p=25").texts("high") ==
        Texts{"true", "true", "NA", "true", "true", "true"});
  console.write("none.csv", "subject,other\na,1\n");
  CHECK_THAT(console.refusal(1, "fit m.hunch:binned --data none.csv"), ContainsSubstring("needs it to compute 'high'"));
}

TEST_CASE("What is computed from a drawn input is computed again") {
  Sliders console;
  console.write("old.csv", "slider,high\n1,0\n1,0\n1,0\n1,0\n1,0\n1,0\n1,0\n1,0\n");
  const Printed drawn = console.table("simulate m.hunch:moved --data old.csv");
  CHECK(std::ranges::count(drawn.texts("high"), "true") > 0);
  for (std::size_t row = 0; row < drawn.rows.size(); ++row) {
    CHECK((drawn.texts("high")[row] == "true") == (drawn.numbers("slider")[row] > 50));
  }
}

TEST_CASE("A response that leaks is marked, and is neither ranked against another nor simulated") {
  Sliders console;
  const Outcome fitted = console.type("fit m.hunch:binned,leaky --data d.csv -o fits.csv --report fit.html");
  CHECK_THAT(fitted.err, ContainsSubstring("warning: in model 'leaky', the response 'high' leaks"));
  CHECK_THAT(console.read("fit.html"), ContainsSubstring("its score is no prediction"));
  CHECK(Printed(console.read("fits.csv")).texts("response_leaks") == Texts{"0", "1"});
  CHECK_THAT(console.refusal(1, "compare --fits fits.csv"), ContainsSubstring("cannot be ranked"));
  CHECK_THAT(console.refusal(1, "compare m.hunch:binned,leaky --data d.csv"), ContainsSubstring("and not in 'binned'"));
  CHECK_THAT(console.refusal(1, "simulate m.hunch:leaky --data d.csv"), ContainsSubstring("would need its own value"));

  console.write("reset.hunch", "input y : bool\nreset by y\nresponse y ~ uniform");
  CHECK_THAT(console.type("check reset.hunch").err, ContainsSubstring("resets by its response 'y'"));
}

TEST_CASE("sample takes a stretched beta prior, declared or given") {
  Sliders console;
  const Printed alone = console.table("sample m.hunch:binned --data d.csv --draws 2000");
  CHECK_THAT(alone.numbers("mean").at(0), WithinAbs(25 * 0.6, 0.25));
  const Printed given = console.table(
      "sample m.hunch:binned --data d.csv --draws 2000 --common p --prior "
      "p.typical=beta(1,5,0,25)");
  CHECK_THAT(given.where("parameter", "p.typical").numbers("mean").at(0), WithinAbs(25 * 4.0 / 11, 0.25));
}

}  // namespace
}  // namespace hunch::test
