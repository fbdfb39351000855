#include "runtime/analysis/recover/recovery.hpp"

#include <cmath>

#include "tests/support/catch.hpp"

namespace hunch {

TEST_CASE("the confusion matrix shares ties, and leaves out unfair contests", "[recover]") {
  std::vector<Refit> refits;
  const auto contest = [&](const char* generator, double bic_a, double bic_b, double cells_b = 10) {
    const std::string subject = std::to_string(refits.size());
    refits.push_back({generator, {.model = "a", .subject = subject, .n_responses = 10, .bic = bic_a}});
    refits.push_back({generator, {.model = "b", .subject = subject, .n_responses = cells_b, .bic = bic_b}});
  };
  contest("a", 1, 2);
  contest("a", 3, 3);
  contest("a", 1, NAN);
  contest("b", 2, 1, 9);
  for (const double bic_a : {0, 2, 3, 4}) contest("b", bic_a, 1);

  const Recovery recovery = summarise_recovery(refits, Evidence::bic);
  CHECK(recovery.left_out == 2);
  CHECK(recovery.wins == std::vector<std::vector<double>>{{1.5, 0.5}, {1, 3}});
  CHECK(recovery.confusion(0, 0) == 0.75);
  // Generators count equally, although b has twice the subjects.
  CHECK(recovery.inversion(1, 0) == 0.25);
}

TEST_CASE("parameter recovery counts coverage only where there is a standard error", "[recover]") {
  std::vector<Refit> refits;
  for (const Refit::Estimate& estimate : {Refit::Estimate{"p", 1, 2, 0.6}, {"p", 2, 1, 0.5}, {"p", 3, 6, NAN}}) {
    refits.push_back({"a", {.model = "a"}, {estimate, {"stuck", estimate.truth, 0.1, NAN}}});
  }
  const Recovery recovery = summarise_recovery(refits, Evidence::bic);
  const ParamRecovery& param = recovery.params.at(0);
  CHECK_THAT(param.correlation, WithinRel(4 / std::sqrt(28.0), 1e-12));
  CHECK(param.bias == 1);
  CHECK_THAT(param.rmse, WithinRel(std::sqrt(11.0 / 3), 1e-12));
  CHECK(param.coverage == 0.5);
  CHECK(std::isnan(recovery.params.at(1).correlation));
  CHECK(std::isnan(recovery.params.at(1).coverage));
}

}  // namespace hunch
