#include "runtime/analysis/compare/compare.hpp"

#include <numeric>

#include "runtime/analysis/compare/families.hpp"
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
  CHECK_THAT(comparison.rankings[0].standings[0].frequency, WithinAbs(0.5, 0.004));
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

TEST_CASE("Families get the exact posterior, found by listing every way to give subjects to models") {
  constexpr int subjects = 7, models = 4;
  const std::vector<Family> families{{"one", {0}}, {"three", {1, 2, 3}}};
  optimise::Draws draws(GENERATE(1, 2));
  std::vector<double> evidence(subjects * models);
  for (double& entry : evidence) entry = 2 * draws.normal();
  double total = 0, frequency = 0, xp = 0, if_equal = 0;
  for (int way = 0; way < 1 << (2 * subjects); ++way) {
    std::array<double, models> counts{1, 1.0 / 3, 1.0 / 3, 1.0 / 3};
    double weight = 1, equal_weight = 1;
    for (int s = 0; s < subjects; ++s) {
      const int model = (way >> (2 * s)) % models;
      const double chance = std::exp(evidence[s * models + model]) * counts.at(model);
      weight *= chance / (2 + s);
      equal_weight *= chance / 2 / (model == 0 ? counts[0] : 2 + s - counts[0]);
      ++counts.at(model);
    }
    total += weight;
    if_equal += equal_weight;
    frequency += weight * counts[0] / (2 + subjects);
    xp += weight * exceedance(std::vector{counts[0], 2 + subjects - counts[0]})[0];
  }
  const RandomEffects selection = select_families(evidence, models, families, 0.002);
  CHECK_THAT(selection.frequency[0], WithinAbs(frequency / total, 0.008));
  CHECK_THAT(selection.xp[0], WithinAbs(xp / total, 0.008));
  CHECK_THAT(selection.omnibus_risk, WithinAbs(if_equal / (if_equal + total), 0.008));
  CHECK(select_families(evidence, models, families, 0.002).xp == selection.xp);
}

TEST_CASE("A family wins, and is listed first, if its model is best for everyone, however poor its siblings") {
  std::string fits = "model,subject,log_evidence\n";
  for (int s = 0; s < 40; ++s) {
    for (const char* const row : {"c,#,-0.5", "d,#,-0.5", "a,#,0", "b,#,-50"}) {
      fits += std::string(row).replace(2, 1, std::to_string(s)) + '\n';
    }
  }
  const Comparison comparison = compare_text(fits, {.evidence = Evidence::laplace, .families = {"y=c,d", "x=a,b"}});
  CHECK(comparison.rankings[0].standings[1].xp > 0.99);
  CHECK(best_first(comparison, comparison.rankings[0]) == std::vector<std::size_t>{1, 0});
}

TEST_CASE("With decisive subjects, p_same is a ratio of Beta functions") {
  const Comparison comparison = compare_text(
      "model,subject,group,bic\na,1,x,0\nb,1,x,900\na,2,x,0\nb,2,x,900\na,3,y,900\nb,3,y,0\n", {.by = "group"});
  // Together B(3, 2) = 1/12; apart B(3, 1) B(1, 2) = 1/6.
  CHECK_THAT(comparison.rankings[1].standings[0].p_same, WithinAbs(1.0 / 3, 1e-10));
}

TEST_CASE("Kinds of evidence that clearly disagree are warned of") {
  const auto warnings = [](const std::string& aic) {
    std::string fits = "model,subject,aic,bic\n";
    for (int s = 0; s < 12; ++s)
      fits += "a," + std::to_string(s) + ",20,20\nb," + std::to_string(s) + "," + aic + ",30\n";
    return warnings_of(compare_text(fits));
  };
  CHECK_THAT(warnings("10"), ContainsSubstring("bic clearly favours 'a', and --evidence aic as clearly favours 'b'"));
  CHECK(warnings("19.9").empty());
}

TEST_CASE("An infinite score is named, and priors are asked for only where no subject has evidence") {
  CHECK_THAT(warnings_of(compare_text("model,subject,bic\na,1,9\nb,1,8\na,2,inf\nb,2,8\n")),
             ContainsSubstring("model 'a' has an infinite bic for subject 2"));
  const std::string fits = "model,subject,log_evidence\na,1,NA\nb,1,-8\nb,2,-8\na,2,";
  CHECK_THROWS_WITH(compare_text(fits + "NA\n", {.evidence = Evidence::laplace}), ContainsSubstring("two bounds"));
  CHECK_THROWS_WITH(compare_text(fits + "-7\n", {.evidence = Evidence::laplace}),
                    ContainsSubstring("subject '1'") && !ContainsSubstring("two bounds"));
}

TEST_CASE("Leave-one-out scores are summed, and their difference gets an error") {
  const Comparison comparison = compare_text(
      "model,subject,elpd_loo,p_loo,k_high\na,1,-10,1,0\na,2,-20,2,0\na,3,-30,1,0\nb,1,-11,2,0\nb,2,-23,2,4\nb,3,-35,2,"
      "0\n",
      {.evidence = Evidence::loo});
  const Standing& worse = comparison.rankings[0].standings[1];
  CHECK(worse.elpd_loo == -69);
  CHECK(worse.p_loo == 6);
  CHECK(worse.elpd_diff == -9);
  CHECK_THAT(worse.elpd_diff_se, WithinAbs(2 * std::sqrt(3), 1e-12));
  CHECK(comparison.rankings[0].standings[0].best_for == 3);
  CHECK_THAT(warnings_of(comparison), ContainsSubstring("'b' has rows with a high Pareto k for subject 2"));
}

}  // namespace
}  // namespace hunch::test
