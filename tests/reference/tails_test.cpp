// Exact zeros, underflow, large counts and long sequences.
#include <cmath>
#include <string>
#include <vector>

#include "tests/reference/case.hpp"
#include "tests/support/catch.hpp"

namespace hunch::reference {

TEST_CASE("exact zeros and certain states stay exact") {
  const Case trial(R"(
    domain D = 0..2
    input y : D
    input r : D
    param slip in [0, 1] = 0.3
    param beta in [0, 5] = 2
    table emit(D) -> D ~ dirichlet([[1, 0, 0], [slip, 1, 0], [0, slip, 1]]) retain 1 - slip
    state s : D start point(0) step walk(prev(s), slip)
    observe y ~ emit(s)
    response r ~ softmax(beta * log(0.5 * belief(s) + 0.5 * point(r_or_zero)) + entropy(belief(s)) * sqrt(forecast(s)))
    let r_or_zero : D = if known(prev(r)) then prev(r) else 0
    readout p = belief(s)
    readout overall = smoothed(s)
    readout certainty = commitment(s)
    readout change = bayesian_surprise(s)
    readout corrected = corrected_surprise(s)
    readout learned = bayesian_surprise(emit)
    readout never = after(counts(emit(0)))[2])",
                   {{0, 0, 1, 2, 2, 1, 0}, {0, 1, 1, 2, 2, 2, 0}});
  trial.check_against_reference();
  const std::vector<double> numbers = trial.run(Purpose::readouts).numbers;
  CHECK(std::vector(numbers.begin(), numbers.begin() + 3) == std::vector<double>{1, 0, 0});
  CHECK(numbers.back() == 0);
}

TEST_CASE("a density below the smallest double is not zero") {
  // Each outlier is 5,000 nats less likely under one level than under the other, and the second undoes the first.
  const Case trial(R"(
    input y : real
    param sd in [0.001, 1] = 0.01
    state s : bool start bernoulli(0.3)
    observe y ~ normal(s, sd)
    response y ~ forecast(y)
    readout p = belief(s)
    readout surprise = predictive_surprise()
    readout change = bayesian_surprise(s)
    readout overall = smoothed(s))",
                   {{0.5, 1, 0, 0.50001}});
  trial.check_against_reference();
  CHECK_THAT(trial.run(Purpose::readouts).numbers.at(2 * 6 + 1), WithinRel(0.3, 1e-9));
}

TEST_CASE("a response far in the tail scores a finite number") {
  const Case trial(R"(
    domain D = 0..2
    input a : bool
    input b : D
    input c : D
    param beta in [0, 5000] = 2000
    let p = sigmoid(beta)
    response a ~ bernoulli(p)
    response b ~ softmax([0, beta, 2 * beta])
    response c ~ gaussian(2, 1 / beta))",
                   {{0}, {0}, {0}});
  const Outcome outcome = trial.run(Purpose::gradient);
  REQUIRE(outcome.failure.empty());
  CHECK_THAT(outcome.numbers[0], WithinRel(-2000.0 - 4000 - 8e6, 1e-14));
  CHECK_THAT(outcome.numbers[1], WithinRel(-1.0 - 2 - 8000, 1e-12));
}

TEST_CASE("a discrete Gaussian is right however narrow it is, and however far its mean") {
  const Case trial(R"(
    input centre : real
    input width : real
    let bell : real[0..2] = gaussian(centre, width)
    readout p = bell)",
                   {{0.5, 1e20, -1e200, 1e12}, {0, 1, 1, 1e6}});
  const std::vector<double> p = trial.run(Purpose::readouts).numbers;
  REQUIRE(p.size() == 12);
  CHECK(std::vector(p.begin(), p.begin() + 9) == std::vector<double>{0.5, 0.5, 0, 0, 0, 1, 1, 0, 0});
  CHECK_THAT(p[10] / p[9], WithinRel(std::exp(1 - 0.5e-12), 1e-14));
}

TEST_CASE("the derivative survives where a level that is ruled out is favoured almost to overflow") {
  // The likelihood of the level that cannot be is 2^1020 times that of the other, and its derivative thousands of times
  // more.
  const Case trial(R"(
    input y : bool
    param p in [0, 1] = 0.4
    state s : bool start point(false)
    observe y ~ bernoulli(if s then 0.8 else p)
    response y ~ forecast(y))",
                   {std::vector<double>(1020, 1)});
  const Outcome outcome = trial.run(Purpose::gradient);
  REQUIRE(outcome.failure.empty());
  CHECK_THAT(outcome.numbers[0], WithinRel(1020 * std::log(0.4), 1e-12));
  CHECK_THAT(outcome.numbers[1], WithinRel(1020 / 0.4, 1e-12));
}

TEST_CASE("inputs whose products overflow give a number, and not a missing value") {
  const Case trial("input x : real\ninput y : real\nreadout r = x * x - y * y", {{1e200}, {-1e200}});
  CHECK(trial.run(Purpose::readouts).numbers == std::vector<double>{0});
}

TEST_CASE("surprise does not cancel at counts of ten million") {
  const Case trial(R"(
    input y : bool
    table coin -> bool ~ dirichlet(1e7)
    observe y ~ coin
    readout change = bayesian_surprise(coin))",
                   {{1}});
  // ln a - digamma(a) = 1 / 2a + 1 / 12a^2 - ..., less the same at 2a.
  CHECK_THAT(trial.run(Purpose::readouts).numbers.at(0), WithinRel(1 / 4e7 + 1 / 16e14, 1e-12));
}

TEST_CASE("a million rows neither underflow nor drift") {
  constexpr int count = 1'000'000;
  std::vector<double> column(count, 1);
  std::fill(column.begin() + count / 2, column.end(), 0);
  // Half of the rows favour each level, so the belief comes back from 4^-500000 to where it began.
  const Case trial(R"(
    input y : bool
    param p in [0, 1] = 0.8
    state s : bool start bernoulli(0.3)
    observe y ~ stay(s, p)
    response y ~ forecast(y)
    summary final = last(belief(s)[true]))",
                   {column}, Build::optimised);
  const Outcome summaries = trial.run(Purpose::summaries), gradient = trial.run(Purpose::gradient);
  INFO(summaries.failure << gradient.failure);
  REQUIRE((summaries.failure.empty() && gradient.failure.empty()));
  CHECK_THAT(summaries.numbers[0], WithinRel(0.5 * count * std::log(0.8 * 0.2), 1e-10));
  CHECK_THAT(summaries.numbers[1], WithinRel(0.3, 1e-8));
  CHECK_THAT(gradient.numbers[1], WithinRel(0.5 * count * (1 / 0.8 - 1 / 0.2), 1e-8));
}

TEST_CASE("a million rows of a chain that moves, and of counts, keep their digits") {
  constexpr int count = 1'000'000;
  const Case trial(R"(
    input y : bool
    let again = y
    table coin -> bool ~ dirichlet(1)
    state s : bool start uniform step stay(prev(s), 0.5)
    observe y ~ bernoulli(if s then 0.9 else 0.3)
    observe again ~ coin
    summary by_states = total(predictive_surprise(y))
    summary by_counts = total(predictive_surprise(again))
    summary hindsight = average(smoothed(s)[true])
    summary change = last(bayesian_surprise(coin)))",
                   {std::vector<double>(count, 1)}, Build::optimised);
  const Outcome outcome = trial.run(Purpose::summaries);
  REQUIRE(outcome.failure.empty());
  CHECK_THAT(outcome.numbers[1], WithinRel(-count * std::log(0.6), 1e-10));
  CHECK_THAT(outcome.numbers[2], WithinRel(std::log(count + 1), 1e-10));
  CHECK_THAT(outcome.numbers[3], WithinRel(0.75, 1e-12));
  // KL(Beta(1, n) || Beta(1, n + 1)) = 1 / n - ln(1 + 1 / n).
  CHECK_THAT(outcome.numbers[4], WithinRel(0.5e-12 - 1e-18 / 3, 1e-8));
}

TEST_CASE("a precision that is not positive names the row, the state and the parameters") {
  const Case trial(R"(
    input y : real
    param omega in [-9, 0] = -2
    state position : real start normal(0, 1) step diffuse(omega + volatility)
    state volatility : real start normal(0, 3) step diffuse(-2)
    observe y ~ normal(position, 0.1)
    readout m = mean(belief(volatility)))",
                   {{std::nan(""), 30, 0}});
  const Outcome outcome = trial.run(Purpose::readouts);
  CHECK(evaluate(trial.model, trial.rows, trial.params, Purpose::readouts).failure ==
        "a precision that is not positive");
  CHECK(outcome.failed_row == 1);
  CHECK_THAT(outcome.failure,
             ContainsSubstring("precision") && ContainsSubstring("'volatility'") && ContainsSubstring("omega"));
}

}  // namespace hunch::reference
