// The reference evaluator against sums that can be done on paper.
#include "tests/reference/evaluator/reference.hpp"

#include <cmath>
#include <random>

#include "tests/reference/evaluator/paths.hpp"
#include "tests/reference/generator/random_model.hpp"
#include "tests/reference/jobs.hpp"
#include "tests/support/catch.hpp"

namespace hunch::reference {
namespace {

std::vector<std::vector<double>> readouts_on(const std::string& text, const std::vector<double>& column) {
  const typed::Model model = checked(text);
  const Results results =
      evaluate(model, {{column}, random_marks(model, static_cast<int>(column.size()), 0)}, {}, Purpose::readouts);
  REQUIRE(results.failure.empty());
  return results.readouts;
}

}  // namespace

TEST_CASE("recursion gives what listing every path gives") {
  std::mt19937_64 random(GENERATE(1, 2, 3, 4));
  Chain chain;
  for (int row = 0; row < 6; ++row) {
    Moves& moves = chain.emplace_back(Moves{row == 0 ? 1 : 3, 3});
    // Few distinct weights, so that paths tie.
    for (int i = 0; i < moves.origins * moves.states; ++i) moves.weights.push_back((random() % 3 + (i == 0)) / 4.0L);
  }
  const Posterior listed = posterior_of(chain, Method::enumerate), recursed = posterior_of(chain, Method::recurse);
  CHECK(std::abs(listed.log_evidence - recursed.log_evidence) < 1e-15);
  for (std::size_t row = 0; row < chain.size(); ++row) {
    for (std::size_t i = 0; i < chain[row].weights.size(); ++i) {
      CHECK(std::abs(listed.moves[row].weights[i] - recursed.moves[row].weights[i]) < 1e-15);
    }
  }
  CHECK(best_path(chain, Method::enumerate) == best_path(chain, Method::recurse));
}

TEST_CASE("the reference filters and smooths a chain of two rows") {
  const auto lines = readouts_on(R"(
    input y : bool
    state s : bool start uniform step stay(prev(s), 0.9)
    observe y ~ stay(s, 0.8)
    readout filtered = belief(s)[true]
    readout overall = smoothed(s)[true]
    readout surprise = predictive_surprise())",
                                 {1, 0});
  const double evidence = 0.74 * 0.2 + 0.26 * 0.8;
  CHECK_THAT(lines[0][0], WithinRel(0.8, 1e-14));
  CHECK_THAT(lines[0][1], WithinRel(0.8 * (0.9 * 0.2 + 0.1 * 0.8) / evidence, 1e-14));
  CHECK_THAT(lines[1][2], WithinRel(-std::log(evidence), 1e-14));
}

TEST_CASE("the reference counts, forgets and skips") {
  const auto lines = readouts_on(R"(
    input y : bool
    table coin -> bool ~ dirichlet(1) retain 0.5
    observe y ~ coin
    readout heads = after(counts(coin))[true]
    readout change = bayesian_surprise(coin))",
                                 {1, std::nan(""), 1});
  CHECK(lines[0][0] == 2);
  CHECK(lines[1][0] == 1.5);
  CHECK(lines[2][0] == 2.25);
  CHECK_THAT(lines[0][1], WithinRel(1 - std::log(2), 1e-14));
  CHECK(std::isnan(lines[1][1]));
}

}  // namespace hunch::reference
