// The findings of Story et al. (2024), by the figures of its supplement. docs/split-hmm.md describes them.
#include <fmt/format.h>

#include <algorithm>

#include "tests/support/catch.hpp"
#include "tests/support/console.hpp"

namespace hunch::test {
namespace {

Console& split_console() {
  static Console console;
  static const Outcome made = console.run({"sh", "models/findings/split-inputs.sh", HUNCH_PROGRAM});
  INFO(made.err);
  REQUIRE(made.status == 0);
  return console;
}

/// The summaries of models/findings/split.hunch, averaged over the subjects.
class Findings {
 public:
  /// `settings` is like "psi_bad=1 psi_split=0.25".
  Findings(const std::string& input, const std::string& settings, const std::string& model = "base",
           const std::string& options = "") {
    std::string command = fmt::format("run models/findings/split.hunch:{}_findings --data split-{}.csv --summary{}",
                                      model, input, options);
    for (const std::string& setting : split_text(settings, ' ')) command += " --set " + setting;
    table_ = split_console().table(command);
  }

  double operator[](const std::string& summary) const { return mean_of(table_.numbers(summary)); }

 private:
  Printed table_{""};
};

/// A summary at psi_bad = 0.1, 0.5 and 0.9.
Numbers by_pessimism(const std::string& summary, const std::string& agent, double split) {
  Numbers means;
  for (const double bad : {0.1, 0.5, 0.9}) {
    const Findings found("agents", fmt::format("psi_split={} psi_bad={}", split, bad), "base",
                         " --where agent=" + agent);
    means.push_back(found[summary]);
  }
  return means;
}

/// The net learning rate after positive errors, less that after negative ones.
double optimism(const std::string& model) {
  const Findings pooled("drift", "psi_split=0", model, " --subject-per-file");
  return pooled["rate_up"] - pooled["rate_down"];
}

}  // namespace

TEST_CASE("S1: without splitting, the observer tracks behaviour and lets cues decide the blame", "[split]") {
  const Findings uncued("dip", "psi_split=0");
  CHECK(uncued["expected_trough"] < 0.2);
  CHECK(std::abs(uncued["expected_late"] - 0.3) < 0.05);

  const Findings denied("dip", "psi_split=0 sd_cue=1");
  for (const Findings& excused : {Findings("dip-cued", "psi_split=0 sd_cue=1"), uncued}) {
    CHECK(excused["intent_learned"] > denied["intent_learned"]);
    CHECK(excused["situation_learned"] < denied["situation_learned"]);
  }
}

TEST_CASE("S2, S3: devaluation and idealisation set in, and outlast the evidence", "[split]") {
  const bool devalues = GENERATE(true, false);
  CAPTURE(devalues);
  const std::string input = devalues ? "dip" : "rise";
  const std::string prior = devalues ? "psi_bad=1 " : "psi_bad=0 ";
  const std::string motive = devalues ? "favourable_late" : "unfavourable_late";

  const Findings latent(input, prior + "psi_split=0.075");
  CHECK(latent["onset"] == 24);
  CHECK(Findings(input, prior + "psi_split=0.25")["onset"] == 11);
  CHECK(latent["extreme_after"] > 0.5);
  CHECK(latent["extreme_late"] > latent["extreme_after"]);
  CHECK(latent[motive] > 0.5);
  CHECK(Findings(input, prior + "psi_split=0")[motive] < 0.5);

  const Findings no_motives(input, prior + "psi_split=0.075 psi_ext=0");
  CHECK(no_motives["extreme_trough"] > 0.5);
  CHECK(no_motives["extreme_late"] < 0.1);

  // From an independent implementation in NumPy.
  CHECK_THAT(latent["total_surprise"], WithinAbs(310.666814097, 1e-8));
  CHECK_THAT(latent["extreme_last"], WithinAbs(0.948558090, 1e-8));
}

TEST_CASE("S2: a full recovery of behaviour undoes devaluation", "[split]") {
  CHECK(Findings("dip-full", "psi_bad=1 psi_split=0.075")["extreme_late"] < 0.1);
}

TEST_CASE("S4: a cue protects, unless the prior is strong", "[split]") {
  const Findings weak("dip-cued", "psi_bad=1 psi_split=0.075 sd_cue=1");
  const Findings strong("dip-cued", "psi_bad=1 psi_split=0.9 sd_cue=1");
  CHECK(Findings("dip-cued", "psi_bad=1 psi_split=0.075")["extreme_trough"] > 0.5);
  CHECK(weak["extreme_trough"] < 0.1);
  CHECK(strong["extreme_trough"] > 0.5);
  CHECK(weak["unfavourable_trough"] > 0.5);
  CHECK(strong["unfavourable_trough"] < 0.5);
}

TEST_CASE("S4, absent: a sharp cue is not overridden", "[split]") {
  CHECK(Findings("dip-cued", "psi_bad=1 psi_split=0.9 sd_cue=0.5")["extreme_trough"] < 0.1);
}

TEST_CASE("S5, S6: impressions swing, and modifiable extremes wear away", "[split]") {
  const Findings fixed("swings", "psi_split=0.9");
  const Findings modifiable("swings", "psi_split=0.9", "modifiable");
  for (const char* const phase : {"good_1", "bad_1", "good_2", "bad_2"}) {
    CHECK(fixed[phase] > 0.5);
    CHECK(modifiable[phase] > 0.5);
  }
  CHECK(modifiable["swing_2"] < modifiable["swing_1"]);
  CHECK(modifiable["swing_2"] < fixed["swing_2"]);
  CHECK(modifiable["intent_late"] > fixed["intent_late"] + 0.05);
  CHECK(modifiable["bad_means_last"] > modifiable["bad_means_first"] + 0.05);
  CHECK(modifiable["good_bimodal"] > 0.05);
}

TEST_CASE("S7: agents who fit the prior are learned about slowly, and with certainty", "[split]") {
  const std::string agent = GENERATE("bad", "good");
  CAPTURE(agent);
  const double falls = agent == "bad" ? 1 : -1;
  const Numbers rates = by_pessimism("learning_rate", agent, 0.5);
  const Numbers weak_rates = by_pessimism("learning_rate", agent, 0.1);
  CHECK(falls * (rates[0] - rates[2]) > 0);
  CHECK(rates[0] - 2 * rates[1] + rates[2] > weak_rates[0] - 2 * weak_rates[1] + weak_rates[2]);
  for (const double split : {0.5, 0.1}) {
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

TEST_CASE_METHOD(Console, "S9: the splitting parameters are recovered best", "[split]") {
  const Printed fits = table("recover models/moral.hunch:full --data models/data/moral.csv --subjects 100");
  const auto recovery = [&](const std::string& name) {
    return correlation_of(fits.numbers(name + ".true"), fits.numbers(name));
  };
  const double weaker = std::min(recovery("psi_split"), recovery("psi_bad"));
  CHECK(weaker > 0.6);
  CHECK(recovery("sd_obs") < weaker);
  CHECK(recovery("psi_ext") < weaker);
}

TEST_CASE_METHOD(Console, "BIC: the full model wins, but the paper's order of the others is absent", "[split]") {
  const Printed ranking = table("compare models/moral.hunch --data models/data/moral.csv");
  const auto bic = [&](const std::string& model) { return ranking.where("model", model).numbers("bic").at(0); };
  CHECK(bic("full") == std::ranges::min(ranking.numbers("bic")));
  CHECK(bic("integrated") < bic("hgf"));
}

TEST_CASE("a prediction at the time of the cue differs only if the cue is informative", "[split]") {
  const auto gap = [](const std::string& sd_cue) {
    const std::string rest = " --data models/data/split.csv --summary --set sd_cue=" + sd_cue;
    const auto rate = [&](const std::string& model) {
      return mean_of(split_console().table("run " + model + rest).numbers("learning_rate"));
    };
    return std::abs(rate("models/supplement/split.hunch:cued_prediction") -
                    rate("models/findings/split.hunch:base_findings"));
  };
  CHECK(gap("100") < 0.01);
  CHECK(gap("0.5") > 0.01);
}

TEST_CASE_METHOD(Console, "the supplement's learning rate is lower, and its precisions change no likelihood",
                 "[split]") {
  const std::string rest = " --data models/data/moral.csv --where agent=bad --summary";
  const Printed full = table("run models/moral.hunch:full" + rest);
  const Printed variants = table("run models/supplement/moral.hunch --set precision_obs=44.44444444444444" + rest);
  CHECK_THAT(mean_of(full.numbers("learning_rate")), WithinAbs(0.505, 5e-4));
  CHECK_THAT(mean_of(variants.where("model", "mean_emission").numbers("learning_rate")), WithinAbs(0.454, 5e-4));
  CHECK_THAT(mean_of(variants.where("model", "precisions").numbers("loglik")),
             WithinRel(mean_of(full.numbers("loglik")), 1e-12));
}

// An independent implementation in NumPy drew these subjects, and scored them at their true parameters.
TEST_CASE_METHOD(Console, "the moral task is fitted, ranked and tested", "[split][.slow]") {
  std::filesystem::create_directory_symlink(HUNCH_SOURCE_DIR "/tests/papers/files", path("files"));
  output("fit models/moral.hunch --data files/moral.csv -o fits.csv");
  const Printed fits(read("fits.csv"));
  const Printed truth(read("files/moral-truth.csv"));
  REQUIRE(truth.rows.size() == 40);
  for (const std::string& subject : truth.texts("subject")) {
    CAPTURE(subject);
    CHECK(fits.where("model", "full").where("subject", subject).numbers("loglik").at(0) >=
          truth.where("subject", subject).numbers("loglik").at(0));
  }
  const Printed ranking = table("compare --fits fits.csv --against integrated");
  REQUIRE(ranking.texts("model") == Texts{"full", "integrated", "split_only", "hgf"});
  CHECK(ranking.numbers("n_params") == Numbers{5, 3, 3, 4});
  CHECK(ranking.numbers("bic")[0] == std::ranges::min(ranking.numbers("bic")));
  CHECK(ranking.numbers("pxp")[0] > 0.99);
  CHECK(ranking.numbers("df")[0] == 80);
  CHECK(ranking.numbers("p")[0] < 1e-6);
}

}  // namespace hunch::test
