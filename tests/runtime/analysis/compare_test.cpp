#include "runtime/analysis/compare/compare.hpp"

#include <numeric>

#include "runtime/analysis/compare/random_effects.hpp"
#include "runtime/model/error.hpp"
#include "tests/runtime/analysis/hand_model.hpp"
#include "tests/support/catch.hpp"

namespace hunch::test {
namespace {

Comparison compare_text(const std::string& csv, const CompareOptions& options = {}) {
  return compare_scores(read_scores(parse_table(csv, "fits.csv"), options.evidence, options.by), options);
}

std::string warnings_of(const Comparison& comparison) {
  return std::accumulate(comparison.warnings.begin(), comparison.warnings.end(), std::string());
}

const std::string saved_fits =
    "model,subject,group,status,n_responses,n_params,loglik,aic,bic\n"
    "small,1,a,ok,50,1,-30,62,64\nsmall,2,a,ok,50,1,-20,42,44\nsmall,3,b,ok,50,1,-40,82,84\n"
    "large,1,a,ok,50,3,-29,64,70\nlarge,2,a,flat,50,3,-19.5,45,51\nlarge,3,b,ok,50,3,-25,56,62\n";

TEST_CASE("Equal evidence gives each of six models a sixth") {
  const RandomEffects selection = select_models(std::vector(18, -1234.5), 6);
  for (const auto& shares : {selection.frequency, selection.xp, selection.pxp}) {
    for (const double share : shares) CHECK_THAT(share, WithinAbs(1.0 / 6, 1e-12));
  }
}

TEST_CASE("Exceedance probabilities match closed forms") {
  // Against two exponentials, Gamma(a) is the largest with probability 1 − 2 / 2^a + 1 / 3^a.
  const double a = GENERATE(1.0, 2.5, 9.0, 4000.0);
  CHECK_THAT(exceedance(std::vector{1.0, a, 1.0})[1], WithinAbs(1 - 2 * std::pow(2, -a) + std::pow(3, -a), 1e-9));
  CHECK_THAT(exceedance(std::vector{1.0, a})[1], WithinAbs(1 - std::pow(2, -a), 1e-12));
  CHECK_THAT(exceedance(std::vector{a + 300, a + 310, 1.0})[0],
             WithinAbs(exceedance(std::vector{a + 300, a + 310})[0], 1e-9));
}

TEST_CASE("With decisive subjects, selection is exact counting") {
  const RandomEffects selection = select_models(std::vector<double>{0, -infinity, 0, -900, 0, -900, -900, 0}, 2);
  CHECK_THAT(selection.frequency[0], WithinAbs(4.0 / 6, 1e-12));
  CHECK_THAT(selection.xp[0], WithinAbs(13.0 / 16, 1e-12));
  // The data has probability B(4, 2) = 1/20 if frequencies may differ, and 1/16 if not.
  CHECK_THAT(selection.omnibus_risk, WithinAbs(20.0 / 36, 1e-12));
  CHECK_THAT(selection.pxp[0], WithinAbs(16.0 / 36 * 13 / 16 + 10.0 / 36, 1e-12));
}

TEST_CASE("A lower BIC wins, and the terminal's table says so") {
  const Comparison comparison = compare_text(saved_fits);
  const Standing& small = comparison.rankings[0].standings[0];
  CHECK(small.best_for == 2);
  CHECK(small.bic == 64);
  const std::string text = format_comparison(comparison);
  CHECK(text.find("large ") < text.find("small "));
  CHECK_THAT(text, ContainsSubstring("lower is better") && ContainsSubstring("1 fit is not ok"));
}

TEST_CASE("Groups are compared apart") {
  const Comparison comparison = compare_text(saved_fits, {.by = "group"});
  REQUIRE(comparison.rankings.size() == 2);
  CHECK(comparison.rankings[0].standings[0].best_for == 2);
  CHECK(comparison.rankings[1].stratum == "b");
  CHECK(comparison.rankings[1].standings[1].bic == 62);
}

TEST_CASE("The likelihood-ratio test sums over subjects") {
  const Comparison comparison = compare_text(saved_fits, {.against = "small"});
  const Standing& large = comparison.rankings[0].standings[1];
  CHECK(large.llr == 16.5);
  CHECK(large.df == 6);
  CHECK_THAT(large.p, WithinRel(std::exp(-16.5) * (1 + 16.5 + 16.5 * 16.5 / 2), 1e-12));
  CHECK_THAT(warnings_of(comparison), ContainsSubstring("only approximate"));
  CHECK(std::isnan(compare_text(saved_fits, {.against = "large"}).rankings[0].standings[0].p));
  CHECK_THROWS_AS(compare_text(saved_fits, {.against = "tiny"}), UsageError);
}

TEST_CASE("A family gains nothing by its size") {
  const std::string equal = "model,subject,bic\na,1,10\nb,1,10\nc,1,10\nd,1,10\n";
  const Comparison comparison = compare_text(equal, {.families = {"many=a,b,c", "one=d"}});
  CHECK(comparison.rankings[0].standings[0].name == "many");
  CHECK_THAT(comparison.rankings[0].standings[0].frequency, WithinAbs(0.5, 1e-12));
  CHECK(comparison.rankings[0].standings[0].best_for == 0.5);
  CHECK_THROWS_WITH(compare_text(equal, {.families = {"x=a,b", "y=c"}}), ContainsSubstring("'d' is in no family"));
  CHECK_THROWS_WITH(compare_text(equal, {.families = {"x=a,b,c", "y=c,d"}}), ContainsSubstring("more than once"));
  CHECK_THROWS_WITH(compare_text(equal, {.families = {"x=a,e"}}), ContainsSubstring("no model 'e'"));
}

TEST_CASE("Fits that are not alike are refused") {
  const auto refusal = [](const std::string& rows, const char* words) {
    CHECK_THROWS_WITH(compare_text("model,subject,n_responses,bic\na,1,9,10\nb,1,9,12\n" + rows),
                      ContainsSubstring(words));
  };
  refusal("a,2,9,10\n", "fits.csv:4: subject '2' has a fit of model 'a' but none of 'b'");
  refusal("a,1,9,10\n", "already has a fit");
  refusal("a,2,9,10\nb,2,8,10\n", "n_responses is 9 in model 'a' and 8 in 'b'");
  refusal("a,2,9,10\nb,2,9,NA\n", "model 'b' has no bic for subject '2'");
  refusal("a,2,9,10\nb,2,9,-inf\n", "no finite bic");
  CHECK_THROWS_WITH(compare_text(saved_fits, {.evidence = Evidence::laplace}),
                    ContainsSubstring("no column 'log_evidence'"));
}

TEST_CASE("A subject with no responses is left out, and a collapsed winner is pointed out") {
  const Comparison comparison = compare_text(
      "model,subject,status,n_responses,bic,collapsed\n"
      "a,1,failed,0,NA,0\nb,1,failed,0,NA,0\na,2,at_bound,9,-900,1\nb,2,ok,9,12,0\n");
  CHECK(comparison.rankings[0].subjects == std::vector<std::string>{"2"});
  CHECK_THAT(warnings_of(comparison),
             ContainsSubstring("no responses: subject 1") && ContainsSubstring("collapsed toward zero for subject 2"));
}

}  // namespace
}  // namespace hunch::test
