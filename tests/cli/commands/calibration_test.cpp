// Simulated frequencies against the model's own forecasts. If draws follow the forecasts, then each sum of
// (event - forecast), weighted by anything known beforehand, is a martingale, and nearly normal.
#include <algorithm>

#include "tests/cli/commands/fixtures.hpp"

namespace hunch::test {
namespace {

/// Exceeded by chance once in 150,000 times.
constexpr double z_limit = 4.5;

/// The largest z, over all rows and within each quarter of the range of the forecasts.
double worst_miscalibration(const Texts& drawn, const std::string& level, const Numbers& forecasts) {
  Numbers errors(5);
  Numbers variances(5);
  for (std::size_t row = 0; row < drawn.size(); ++row) {
    const double p = forecasts.at(row);
    if (std::isnan(p)) continue;
    for (const int bin : {4, std::min(3, static_cast<int>(p * 4))}) {
      errors[bin] += (drawn[row] == level ? 1 : 0) - p;
      variances[bin] += p * (1 - p);
    }
  }
  REQUIRE(variances[4] > 100);
  double worst = 0;
  for (std::size_t bin = 0; bin < errors.size(); ++bin) {
    if (variances[bin] > 25) worst = std::max(worst, std::abs(errors[bin]) / std::sqrt(variances[bin]));
  }
  return worst;
}

/// The Kolmogorov-Smirnov statistic times the root of n, which exceeds 2.5 once in 130,000 times.
double distance_from_uniform(Numbers values) {
  std::ranges::sort(values);
  const auto n = static_cast<double>(values.size());
  double distance = 0;
  double below = 0;
  for (const double value : values) {
    distance = std::max({distance, value - below / n, (below + 1) / n - value});
    ++below;
  }
  return distance * std::sqrt(n);
}

}  // namespace

TEST_CASE_METHOD(Console, "states, observations and responses follow the forecasts", "[simulate]") {
  write("story.hunch", R"(
    domain Weather = {dry, wet}
    param stickiness in [0, 1] = 0.9
    input push : bool ~ bernoulli(0.3)
    input sky : 0..2
    input guess : Weather

    state weather : Weather start [0.8, 0.2] step stay(prev(weather), if push then 0.3 else stickiness)
    state glare : bool ~ bernoulli(if weather == dry then 0.4 else 0.1)
    observe sky ~ if glare then [0.9, 0.1, 0] else if weather == dry then [0.5, 0.4, 0.1] else [0.05, 0.25, 0.7]
    response guess ~ p_guess

    readout p_push = 0.3
    readout p_sky = forecast(sky)
    readout p_guess = softmax(2 * belief(weather))
    readout p_weather = belief(weather))");
  output("simulate story.hunch --subjects 6 --rows 5000 -o drawn.csv");
  const Printed drawn(read("drawn.csv"));
  const Printed own = table("run story.hunch --data drawn.csv");
  CHECK(worst_miscalibration(drawn.texts("push"), "true", own.numbers("p_push")) < z_limit);
  CHECK(worst_miscalibration(drawn.texts("guess"), "wet", own.numbers("p_guess.wet")) < z_limit);
  for (const std::string level : {"0", "1", "2"}) {
    CHECK(worst_miscalibration(drawn.texts("sky"), level, own.numbers("p_sky." + level)) < z_limit);
  }
  // Errors about a hidden state are correlated from row to row, so only every tenth is used.
  Numbers beliefs = own.numbers("p_weather.wet");
  for (std::size_t row = 0; row < beliefs.size(); ++row) beliefs[row] = row % 10 == 0 ? beliefs[row] : NAN;
  CHECK(worst_miscalibration(drawn.texts("weather"), "wet", beliefs) < z_limit);
  CHECK(drawn.where("glare", "true").where("sky", "2").rows.empty());

  const Printed wrong = table("run story.hunch --data drawn.csv --set stickiness=0.8");
  CHECK(worst_miscalibration(drawn.texts("sky"), "2", wrong.numbers("p_sky.2")) > z_limit);
}

TEST_CASE_METHOD(Console, "a learner's draws follow what it has learned", "[simulate]") {
  write("urn.hunch", R"(
    input ball : 0..1
    table next(0..1) -> 0..1 ~ dirichlet(1) retain 0.9
    observe ball ~ next(prev(ball))
    readout p = forecast(ball)[1])");
  output("simulate urn.hunch --subjects 6 --rows 3000 -o drawn.csv");
  const Numbers forecasts = table("run urn.hunch --data drawn.csv").numbers("p");
  CHECK(worst_miscalibration(Printed(read("drawn.csv")).texts("ball"), "1", forecasts) < z_limit);
}

TEST_CASE_METHOD(Console, "real inputs follow their densities, independently", "[simulate]") {
  write("reals.hunch", R"(
    input u : real ~ uniform(2, 6)
    input b : real ~ beta(0.5, 1)
    input g : real ~ gamma(2, 4)
    input l : real ~ lognormal(1, 0.5)
    input n : real
    response n ~ normal(u, 3))");
  const Printed drawn = table("simulate reals.hunch --subjects 4 --rows 5000");
  const auto phi = [](double z) { return std::erfc(-z / std::sqrt(2)) / 2; };
  std::vector<Numbers> ranks;
  for (const char* const name : {"u", "b", "g", "l", "n"}) ranks.push_back(drawn.numbers(name));
  for (std::size_t row = 0; row < drawn.rows.size(); ++row) {
    ranks[4][row] = phi((ranks[4][row] - ranks[0][row]) / 3);
    ranks[0][row] = (ranks[0][row] - 2) / 4;
    ranks[1][row] = std::sqrt(ranks[1][row]);
    ranks[2][row] = 1 - std::exp(-4 * ranks[2][row]) * (1 + 4 * ranks[2][row]);
    ranks[3][row] = phi((std::log(ranks[3][row]) - 1) / 0.5);
  }
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    CAPTURE(i);
    CHECK(distance_from_uniform(ranks[i]) < 2.5);
    for (std::size_t j = 0; j < i; ++j)
      CHECK(std::abs(correlation_of(ranks[i], ranks[j])) * std::sqrt(20000) < z_limit);
  }
}

}  // namespace hunch::test
