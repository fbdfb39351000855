// The findings of Story et al. (2024), under the names that docs/split-hmm.md gives them.
#include <fmt/format.h>

#include <algorithm>

#include "tests/support/catch.hpp"
#include "tests/support/console.hpp"

namespace hunch::test {
namespace {

struct Window {
  int first, last;  ///< Rows, from 1.
};

constexpr Window trough{33, 44}, after{61, 72}, late{85, 96};
constexpr Window first_good{9, 14}, first_bad{29, 34}, second_good{49, 54}, second_bad{69, 74};

Console& split_console() {
  static Console console;
  static const Outcome made = console.run({"sh", "models/data/make-split.sh", HUNCH_PROGRAM, "."});
  INFO(made.err);
  REQUIRE(made.status == 0);
  return console;
}

/// `settings` is like "psi_bad=1 psi_split=0.25".
Printed observe(const std::string& input, const std::string& settings, const std::string& model = "base",
                const std::string& options = "") {
  std::string command = fmt::format("run models/split.hunch:{} --data split-{}.csv{}", model, input, options);
  for (const std::string& setting : split_text(settings, ' ')) command += " --set " + setting;
  return split_console().table(command);
}

double over(const Printed& table, const std::string& column, Window window) {
  const Numbers values = table.numbers(column);
  return mean_of({values.begin() + window.first - 1, values.begin() + window.last});
}

double at_row(const Printed& table, const std::string& column, int row) { return over(table, column, {row, row}); }

double p_situation(const Printed& table, const std::string& sign, Window window) {
  return over(table, "p_situation." + sign + "1", window) + over(table, "p_situation." + sign + "2", window);
}

double believed_intent(const Printed& table, Window window) {
  double intent = 0;
  for (const std::string level : {"0.25", "0.5", "0.75", "1"}) {
    intent += std::stod(level) * over(table, "p_intent." + level, window);
  }
  return intent;
}

double weakest_phase(const Printed& table) {
  return std::min({over(table, "p_person.good", first_good), over(table, "p_person.bad", first_bad),
                   over(table, "p_person.good", second_good), over(table, "p_person.bad", second_bad)});
}

/// The mean of a summary at psi_bad = 0.1, 0.5 and 0.9.
Numbers by_pessimism(const std::string& summary, const std::string& agent, const std::string& split) {
  const Printed table =
      observe("agents", "psi_split=" + split, "base", " --summary --keep agent --grid psi_bad=0.1,0.5,0.9");
  Numbers means;
  for (const char* const bad : {"0.1", "0.5", "0.9"}) {
    means.push_back(mean_of(table.where("agent", agent).where("psi_bad", bad).numbers(summary)));
  }
  return means;
}

/// The net learning rate after positive errors, less that after negative ones, with all subjects pooled.
double optimism(const std::string& model) {
  const Printed table = observe("drift", "psi_split=0", model, " --keep behaviour");
  const Numbers expected = table.numbers("expected_intent");
  const Numbers seen = table.numbers("behaviour");
  const Numbers rows = table.numbers("row");
  const auto slope = [&](double sign) {
    Numbers errors;
    Numbers moves;
    for (std::size_t i = 1; i < rows.size(); ++i) {
      if (rows[i] == 1 || sign * (seen[i - 1] - expected[i - 1]) <= 1e-9) continue;
      errors.push_back(seen[i - 1] - expected[i - 1]);
      moves.push_back(expected[i] - expected[i - 1]);
    }
    return covariance_of(errors, moves) / covariance_of(errors, errors);
  };
  return slope(1) - slope(-1);
}

}  // namespace

TEST_CASE("S1: without splitting, the observer tracks behaviour and lets cues decide the blame", "[split]") {
  const Printed uncued = observe("dip", "psi_split=0");
  CHECK(over(uncued, "expected_behaviour", trough) < 0.2);
  CHECK(std::abs(over(uncued, "expected_behaviour", late) - 0.3) < 0.05);

  const Printed denied = observe("dip", "psi_split=0 sd_cue=1");
  for (const Printed& excused : {observe("dip-cued", "psi_split=0 sd_cue=1"), uncued}) {
    CHECK(at_row(excused, "learned_intent.integrated", 45) > at_row(denied, "learned_intent.integrated", 45));
    CHECK(at_row(excused, "learned_situation.integrated", 45) < at_row(denied, "learned_situation.integrated", 45));
  }
}

TEST_CASE("S2, S3: devaluation and idealisation set in, and outlast the evidence", "[split]") {
  const bool devalues = GENERATE(true, false);
  CAPTURE(devalues);
  const std::string input = devalues ? "dip" : "rise";
  const std::string prior = devalues ? "psi_bad=1 " : "psi_bad=0 ";
  const std::string person = devalues ? "p_person.bad" : "p_person.good";
  const std::string motive = devalues ? "" : "-";
  const auto onset = [&](const Printed& table) {
    const Numbers beliefs = table.numbers(person);
    return std::ranges::find_if(beliefs, [](double p) { return p > 0.5; }) - beliefs.begin() + 1;
  };

  const Printed latent = observe(input, prior + "psi_split=0.075");
  CHECK(onset(latent) == 24);
  CHECK(onset(observe(input, prior + "psi_split=0.25")) == 11);
  CHECK(over(latent, person, after) > 0.5);
  CHECK(over(latent, person, late) > over(latent, person, after));
  CHECK(p_situation(latent, motive, late) > 0.5);
  CHECK(p_situation(observe(input, prior + "psi_split=0"), motive, late) < 0.5);

  const Printed no_motives = observe(input, prior + "psi_split=0.075 psi_ext=0");
  CHECK(over(no_motives, person, trough) > 0.5);
  CHECK(over(no_motives, person, late) < 0.1);

  // From an independent implementation in NumPy.
  CHECK(std::abs(96 * mean_of(latent.numbers("surprise")) - 310.666814097) < 1e-8);
  CHECK(std::abs(at_row(latent, person, 96) - 0.948558090) < 1e-8);
}

TEST_CASE("S2e: a full recovery of behaviour undoes devaluation", "[split]") {
  CHECK(over(observe("dip-full", "psi_bad=1 psi_split=0.075"), "p_person.bad", late) < 0.1);
}

TEST_CASE("S4: a cue protects, unless the prior is strong", "[split]") {
  const Printed weak = observe("dip-cued", "psi_bad=1 psi_split=0.075 sd_cue=1");
  const Printed strong = observe("dip-cued", "psi_bad=1 psi_split=0.9 sd_cue=1");
  CHECK(over(observe("dip-cued", "psi_bad=1 psi_split=0.075"), "p_person.bad", trough) > 0.5);
  CHECK(over(weak, "p_person.bad", trough) < 0.1);
  CHECK(over(strong, "p_person.bad", trough) > 0.5);
  CHECK(p_situation(weak, "-", trough) > 0.5);
  CHECK(p_situation(strong, "-", trough) < 0.5);
}

TEST_CASE("S4d is absent: a sharp cue is not overridden", "[split]") {
  CHECK(over(observe("dip-cued", "psi_bad=1 psi_split=0.9 sd_cue=0.5"), "p_person.bad", trough) < 0.1);
}

TEST_CASE("S5, S6: impressions swing, and modifiable extremes wear away", "[split]") {
  const Printed fixed = observe("swings", "psi_split=0.9");
  const Printed modifiable = observe("swings", "psi_split=0.9", "modifiable");
  CHECK(weakest_phase(fixed) > 0.5);
  CHECK(weakest_phase(modifiable) > 0.5);

  const double faded = believed_intent(modifiable, second_good) - believed_intent(modifiable, second_bad);
  CHECK(faded < believed_intent(modifiable, first_good) - believed_intent(modifiable, first_bad));
  CHECK(faded < believed_intent(fixed, second_good) - believed_intent(fixed, second_bad));
  CHECK(believed_intent(modifiable, late) > believed_intent(fixed, late) + 0.05);

  CHECK(at_row(modifiable, "learned_intent.bad", 96) > at_row(modifiable, "learned_intent.bad", 1) + 0.05);
  double most = 0;
  for (int row = 1; row <= 96; ++row) {
    most = std::max(most,
                    at_row(modifiable, "good_disposition.0", row) + at_row(modifiable, "good_disposition.0.25", row));
  }
  CHECK(most > 0.05);
}

TEST_CASE("S7: agents who fit the prior are learned about slowly, and with certainty", "[split]") {
  const std::string agent = GENERATE("bad", "good");
  CAPTURE(agent);
  const double falls = agent == "bad" ? 1 : -1;
  const Numbers rates = by_pessimism("learning_rate", agent, "0.5");
  const Numbers weak_rates = by_pessimism("learning_rate", agent, "0.1");
  CHECK(falls * (rates[0] - rates[2]) > 0);
  CHECK(rates[0] - 2 * rates[1] + rates[2] > weak_rates[0] - 2 * weak_rates[1] + weak_rates[2]);
  for (const char* const split : {"0.5", "0.1"}) {
    const Numbers uncertainty = by_pessimism("uncertainty", agent, split);
    CHECK(falls * (uncertainty[0] - uncertainty[1]) > 0);
    CHECK(falls * (uncertainty[1] - uncertainty[2]) > 0);
  }
}

TEST_CASE("S11: one-sided excuses bias the learning rate", "[split]") {
  CHECK(optimism("negativity") < -0.1);
  CHECK(optimism("positivity") > 0.1);
  CHECK(std::abs(optimism("base")) < 0.1);
}

TEST_CASE_METHOD(Console, "S9, BIC: the splitting parameters and the full model are recovered", "[split]") {
  write("design.csv", output("simulate models/moral.hunch:full --data models/data/moral.csv --subjects 100"));
  const Printed fits = table("recover models/moral.hunch:full --data design.csv --subjects 100");
  const auto recovery = [&](const std::string& name) {
    return correlation_of(fits.numbers(name + ".true"), fits.numbers(name));
  };
  const double weaker = std::min(recovery("psi_split"), recovery("psi_bad"));
  CHECK(weaker > 0.6);
  CHECK(recovery("sd_obs") < weaker);
  CHECK(recovery("psi_ext") < weaker);

  std::string truth = "subject,psi_split,psi_bad,psi_ext,sd_obs,sd_int";
  const Texts names = split_text(truth, ',');
  for (std::size_t row = 0; row < 40; ++row) {
    truth += "\n" + fits.texts("subject")[row];
    for (std::size_t i = 1; i < names.size(); ++i) truth += "," + fits.texts(names[i] + ".true")[row];
  }
  write("truth.csv", truth);
  output("simulate models/moral.hunch:full --data design.csv --subjects 40 --params truth.csv -o ratings.csv");
  const Printed ranking = table("compare models/moral.hunch --data ratings.csv");
  CHECK(ranking.where("model", "full").numbers("bic") == Numbers{std::ranges::min(ranking.numbers("bic"))});
}

}  // namespace hunch::test
