#include <fmt/format.h>

#include <algorithm>

#include "tests/cli/commands/fixtures.hpp"

namespace hunch::test {
namespace {

/// The words of the first line that starts with `start`, after `heading`.
Texts line_under(const std::string& text, const std::string& heading, const std::string& start) {
  const std::size_t begin = text.find("\n" + start + " ", text.find(heading));
  REQUIRE(begin != std::string::npos);
  Texts words = split_text(text.substr(begin + 1, text.find('\n', begin + 1) - begin - 1), ' ');
  std::erase(words, "");
  return words;
}

}  // namespace

TEST_CASE_METHOD(Bandit, "recover finds parameters and models, and its summary is that of its table", "[recover]") {
  const Outcome outcome = type("recover bandit.hunch --data design.csv --subjects 40 --keep group");
  REQUIRE(outcome.status == 0);
  const Printed all(outcome.out);
  REQUIRE(all.rows.size() == 160);
  CHECK(Texts(all.headers.begin(), all.headers.begin() + 5) ==
        Texts{"generated_by", "model", "subject", "group", "status"});

  const Printed by_learner = all.where("generated_by", "learner");
  const Printed learner = by_learner.where("model", "learner");
  CHECK(correlation_of(learner.numbers("alpha.true"), learner.numbers("alpha")) > 0.8);
  CHECK(learner.texts("bias.true") == Texts(40, "NA"));
  CHECK(by_learner.where("model", "biased").texts("alpha.true") == learner.texts("alpha.true"));

  const Printed biased = all.where("generated_by", "biased").where("model", "biased");
  const Numbers truths = biased.numbers("bias.true");
  const Numbers estimates = biased.numbers("bias");
  const Numbers errors = biased.numbers("bias.se");
  double covered = 0;
  double with_error = 0;
  for (std::size_t i = 0; i < truths.size(); ++i) {
    with_error += std::isnan(errors[i]) ? 0 : 1;
    covered += std::abs(estimates[i] - truths[i]) < 1.96 * errors[i] ? 1 : 0;
  }
  const Texts line = line_under(outcome.err, "Parameter recovery", "biased");
  CHECK(line.at(3) == fmt::format("{:.2f}", correlation_of(truths, estimates)));
  CHECK(line.at(4) == fmt::format("{:.3g}", mean_of(estimates) - mean_of(truths)));
  CHECK(line.at(6) == fmt::format("{:.2f}", covered / with_error));
  CHECK(covered / with_error > 0.8);
  CHECK(line_under(outcome.err, "Correlations in learner", "alpha").at(2) ==
        fmt::format("{:.2f}", correlation_of(learner.numbers("alpha.true"), learner.numbers("beta"))));
  CHECK(std::stod(line_under(outcome.err, "Confusion", "learner").at(1)) > 0.8);
  CHECK(std::stod(line_under(outcome.err, "Inversion", "biased").at(2)) > 0.8);
}

TEST_CASE_METHOD(Bandit, "recover is simulate and then fit", "[recover]") {
  write("truth.csv", "subject,alpha,beta\nann,0.2,4\nbob,0.4,5\ncy,0.6,6\n");
  const std::string options = " bandit.hunch:learner --data design.csv --params truth.csv --seed 3";
  const Printed recovered = table("recover" + options + " --subjects 3");
  output("simulate" + options + " -o drawn.csv");
  const Printed fitted = table("fit bandit.hunch:learner --data drawn.csv --seed 3");
  for (const std::string& header : fitted.headers) CHECK(recovered.texts(header) == fitted.texts(header));
  CHECK(recovered.numbers("alpha.true") == Numbers{0.2, 0.4, 0.6});
}

TEST_CASE_METHOD(Bandit, "--set holds a parameter in the draws and in the fits", "[recover]") {
  const std::string recover = "recover bandit.hunch:learner --data design.csv --set beta=5 --subjects ";
  const Printed six = table(recover + "6 --threads 3");
  CHECK(six.numbers("beta.true") == Numbers(6, 5));
  CHECK(six.numbers("n_params") == Numbers(6, 1));
  CHECK(six.where("subject", "2").rows == table(recover + "2 --threads 1").where("subject", "2").rows);
}

TEST_CASE_METHOD(Console, "recover draws from the truncated prior, and again where it cannot simulate", "[recover]") {
  write("root.hunch", "input y : real\nparam m in [-1, 2] = 1 ~ normal(0, 1)\nresponse y ~ normal(sqrt(m), 0.1)");
  const Outcome outcome = type("recover root.hunch --rows 5 --subjects 400");
  CHECK_THAT(outcome.err, says("drawn again"));
  const Numbers truths = Printed(outcome.out).numbers("m.true");
  CHECK(std::ranges::min(truths) > 0);
  CHECK(std::ranges::max(truths) < 2);
  // A standard normal on [0, 2] has mean 0.7228 and deviation 0.5013.
  CHECK(std::abs(mean_of(truths) - 0.7228) < 4 * 0.5013 / 20);
}

TEST_CASE_METHOD(Console, "recover refuses before it starts", "[recover]") {
  write("slips.hunch", R"(
    input choice : 0..1
    input reward : 0..1
    param p in [0, 1] = 0.5
    model plain { response choice ~ bernoulli(p) }
    model unbounded { param z = 0  response choice ~ bernoulli(sigmoid(z)) }
    model stale {
      memory seen start 0.5 step choice * reward
      response choice ~ bernoulli((p + prev(seen)) / 2)
    }
    model fresh extends stale { input reward : 0..1 ~ bernoulli(0.2 + 0.6 * choice) }
    model other { response reward ~ bernoulli(p) })");
  write("old.csv", "choice,reward\n1,1\n0,0\n");
  const auto recover = [](const std::string& models) {
    return "recover slips.hunch:" + models + " --data old.csv --subjects 2";
  };
  CHECK_THAT(refusal(2, "recover slips.hunch:plain --data old.csv"), says("--subjects"));
  CHECK_THAT(refusal(1, recover("unbounded")), says("cannot draw 'z'"));
  CHECK_THAT(refusal(1, recover("stale")), says("--replay reward"));
  CHECK_THAT(refusal(1, recover("plain,fresh")), says("old 'reward'"));
  CHECK_THAT(refusal(1, recover("plain,other")), says("its response 'reward' is not drawn"));
}

TEST_CASE_METHOD(Bandit, "recover --pool refits the same subjects, and shrinks them", "[recover]") {
  const std::string command = "recover bandit.hunch:biased --data design.csv --subjects 20";
  const Printed separate = table(command);
  const Printed pooled = table(command + " --pool");
  CHECK(pooled.texts("bias.true") == separate.texts("bias.true"));
  CHECK(std::ranges::max(pooled.numbers("bias")) < std::ranges::max(separate.numbers("bias")));
  CHECK(pooled.numbers("bias.group_sd").at(0) > 0);
}

}  // namespace hunch::test
