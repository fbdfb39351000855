#include <algorithm>
#include <numeric>

#include "runtime/analysis/common/progress.hpp"
#include "runtime/analysis/fit/fit_table.hpp"
#include "runtime/model/error.hpp"
#include "tests/runtime/analysis/hand_model.hpp"
#include "tests/support/catch.hpp"

namespace hunch::test {
namespace {

using Shape = PriorInfo::Family;

std::string notes_of(const Fit& fit) { return std::accumulate(fit.notes.begin(), fit.notes.end(), std::string()); }

Model coin_model(std::optional<PriorInfo> prior = {}) {
  return hand_model<coin>(Response::binary, param("p", 0, 1, 0.5, prior));
}

FitSubject logistic_subject(int rows, std::uint64_t seed) {
  optimise::Draws draws(seed);
  std::vector<double> x(rows), y(rows);
  for (int row = 0; row < rows; ++row) {
    x[row] = draws.normal();
    y[row] = draws.uniform() < 1 / (1 + std::exp(-0.4 - 1.5 * x[row])) ? 1 : 0;
  }
  return subject_of(y, x, std::to_string(seed));
}

TEST_CASE("A coin's estimate, error and criteria are those of the textbook") {
  const Fit fit = fit_one(coin_model(), subject_of(flips(30, 70)));
  CHECK(fit.status == FitStatus::ok);
  CHECK(fit.notes.empty());
  CHECK_THAT(fit.params[0], WithinAbs(0.3, 1e-7));
  CHECK_THAT(fit.se[0], WithinRel(std::sqrt(0.3 * 0.7 / 100), 1e-6));
  const double loglik = 30 * std::log(0.3) + 70 * std::log(0.7);
  CHECK_THAT(fit.loglik, WithinAbs(loglik, 1e-10));
  CHECK_THAT(fit.loglik_chance, WithinAbs(-100 * std::log(2), 1e-10));
  CHECK_THAT(fit.aic(), WithinAbs(-2 * loglik + 2, 1e-9));
  CHECK_THAT(fit.bic(), WithinAbs(-2 * loglik + std::log(100), 1e-9));
  // On the logit scale the posterior is p^31 (1 - p)^71, with curvature 31 × 71 / 102.
  const double mode = 31 * std::log(31.0 / 102) + 71 * std::log(71.0 / 102);
  CHECK_THAT(fit.log_evidence, WithinAbs(mode + std::log(2 * std::numbers::pi * 102 / (31 * 71)) / 2, 1e-6));
}

TEST_CASE("A prior moves the mode with no Jacobian, and stays out of the log likelihood") {
  const Fit fit = fit_one(coin_model(PriorInfo{Shape::beta, 4, 16}), subject_of(flips(6, 4)));
  CHECK_THAT(fit.params[0], WithinAbs(9.0 / 28, 1e-7));
  CHECK_THAT(fit.se[0], WithinRel(std::sqrt(9.0 * 19 / (28 * 28 * 28)), 1e-6));
  CHECK_THAT(fit.loglik, WithinAbs(6 * std::log(9.0 / 28) + 4 * std::log(19.0 / 28), 1e-6));
}

TEST_CASE("A mean and a deviation are found on any scale, with any bounds") {
  const double scale = GENERATE(1e-4, 1.0, 300.0, 1e6);
  const double width = GENERATE(1e8, +infinity);
  CAPTURE(scale, width);
  const Model model = hand_model<gaussian>(Response::real, param("mean", -width, width, 0), param("sd", 0, width, 1));
  const Fit fit = fit_one(model, subject_of({3 * scale, 7 * scale, 3 * scale, 7 * scale}));
  CHECK(fit.status == FitStatus::ok);
  CHECK_THAT(fit.params[0], WithinRel(5 * scale, 1e-5));
  CHECK_THAT(fit.params[1], WithinRel(2 * scale, 1e-5));
  CHECK_THAT(fit.se[0], WithinRel(scale, 1e-4));
  CHECK_THAT(fit.se[1], WithinRel(scale / std::sqrt(2), 1e-4));
  CHECK(std::isnan(fit.loglik_chance));
  CHECK(std::isnan(fit.log_evidence) == std::isinf(width));
}

TEST_CASE("Laplace evidence is close to quadrature") {
  const int rows = GENERATE(60, 300);
  const FitSubject subject = logistic_subject(rows, GENERATE(1, 2));
  const Model model = hand_model<logistic>(Response::binary, param("a", -4, 4, 0),
                                           param("b", 0, infinity, 1, PriorInfo{Shape::gamma, 2, 0.5}));
  const Fit fit = fit_one(model, subject);
  constexpr double step = 0.125;
  double integral = 0;
  for (int i = 0; i < 40; ++i) {
    for (int j = 0; j < 56; ++j) {
      const std::array params{-2 + step * i, step * (j + 0.5)};
      kernel::Run run{.series = &subject.series.series(), .params = params.data()};
      run_by_hand<logistic, 2>(run);
      integral += std::exp(run.loglik) / 8 * (params[1] * std::exp(-params[1] / 2) / 4) * step * step;
    }
  }
  CHECK_THAT(fit.log_evidence, WithinAbs(std::log(integral), 0.05));

  const Fit one = fit_one(coin_model(), subject_of(flips(rows / 10, rows)));
  const double exact = std::lgamma(rows / 10 + 1) + std::lgamma(rows + 1) - std::lgamma(rows / 10 + rows + 2);
  CHECK_THAT(one.log_evidence, WithinAbs(exact, 0.02));
}

TEST_CASE("One row, one answer throughout and no responses each get their status, and stop nobody else") {
  const std::vector subjects{subject_of({1}), subject_of(flips(0, 40)), subject_of({not_available, not_available}),
                             subject_of(flips(3, 9))};
  const std::vector<Fit> fits = fit_subjects(coin_model(), subjects, {});
  CHECK(fits[0].status == FitStatus::at_bound);
  CHECK(fits[0].params[0] == 1);
  CHECK(fits[1].status == FitStatus::at_bound);
  CHECK(fits[1].params[0] == 0);
  CHECK(std::isnan(fits[1].se[0]));
  CHECK_THAT(fits[1].log_evidence, WithinAbs(-std::log(41), 0.1));
  CHECK(fits[2].status == FitStatus::failed);
  CHECK(std::isnan(fits[2].params[0] + fits[2].bic()));
  CHECK_THAT(notes_of(fits[2]), ContainsSubstring("no response"));
  CHECK(fits[3].status == FitStatus::ok);
}

Number product(const Number* p, double x, double y) { return log_normal(y, p[0] * p[2] * x + p[1], 1); }

TEST_CASE("Parameters that only matter together are named") {
  const double bound = GENERATE(5.0, +infinity);
  const Model model = hand_model<product>(Response::real, param("gain", 0, bound, 1), param("offset", -9, 9, 0),
                                          param("weight", 0, bound, 1));
  const FitSubject subject = subject_of({1, 2.5, 5.5, 7}, {0, 1, 2, 3});
  const Fit fit = fit_one(model, subject, {.seed = GENERATE(1U, 2U, 3U)});
  CHECK(fit.status == FitStatus::flat);
  CHECK_THAT(notes_of(fit), ContainsSubstring("gain and weight only matter together"));
  CHECK(std::isnan(fit.se[0]));
  CHECK_THAT(fit.params[0] * fit.params[2], WithinRel(2.1, 1e-5));

  const Fit held = fit_one(model, subject, {.fixed = {0.5, {}, {}}});
  CHECK(held.status == FitStatus::ok);
  CHECK(held.n_params == 2);
  CHECK_THAT(held.params[2], WithinRel(4.2, 1e-5));
}

TEST_CASE("A parameter that the data ignores, or sends to infinity, is flat") {
  const auto prior = GENERATE(std::optional<PriorInfo>(), std::optional(PriorInfo{Shape::normal, 1, 2}));
  const Model model = hand_model<logistic>(Response::binary, param("a", -infinity, infinity, 0),
                                           param("b", -infinity, infinity, 0, prior));
  const Fit ignored = fit_one(model, subject_of(flips(5, 7)));
  CHECK(ignored.status == FitStatus::flat);
  CHECK(notes_of(ignored) == "the data does not constrain b");
  CHECK(std::isnan(ignored.se[1]) == !prior);
  CHECK(fit_one(model, subject_of(flips(4, 0), {-2, -1, 1, 2})).status == FitStatus::flat);
}

TEST_CASE("A spread that runs to zero is flagged, and one that is merely bounded is not") {
  const double least = GENERATE(0.0, 0.01);
  const double most = GENERATE(1.0, +infinity);
  CAPTURE(least, most);
  const Model model = hand_model<gaussian>(Response::real, param("mean", 0, 1, 0.5), param("sd", least, most, 0.2));
  const Fit fit = fit_one(model, subject_of(std::vector(20, 0.7)));
  CHECK(fit.collapsed);
  CHECK(fit.status != FitStatus::ok);
  CHECK_THAT(notes_of(fit), ContainsSubstring("never varies"));
  CHECK_FALSE(fit_one(model, subject_of({0.2, 0.4, 0.9})).collapsed);
  CHECK_FALSE(fit_one(model, subject_of({-5, 4, 9})).collapsed);
}

Number fenced(const Number* p, double x, double y) {
  return p[0].real() > x ? Number(not_available) : log_normal(y, p[0], 1);
}

TEST_CASE("Impossible values are stepped around, and where all are, the row is named") {
  const Model model = hand_model<fenced>(Response::real, param("mean", -1, 9, 8));
  const Fit inside = fit_one(model, subject_of({-0.5, 0.1}, {9, 0}));
  CHECK(inside.status == FitStatus::ok);
  CHECK_THAT(inside.params[0], WithinAbs(-0.2, 1e-6));

  const Fit edge = fit_one(model, subject_of({3, 4}, {9, 2}));
  CHECK(edge.status == FitStatus::at_bound);
  CHECK_THAT(edge.params[0], WithinAbs(2, 1e-7));
  CHECK(std::isnan(edge.se[0]));

  const Fit none = fit_one(model, subject_of({0, 0, 0}, {9, -2, -2}));
  CHECK(none.status == FitStatus::failed);
  CHECK_THAT(notes_of(none), ContainsSubstring("the precision is not positive") && ContainsSubstring("row 2"));
}

Number vetoed(const Number* p, double x, double y) { return x > 0 ? -infinity : log_bernoulli(y, p[0]); }

TEST_CASE("A response of probability zero is found") {
  const Model model = hand_model<vetoed>(Response::binary, param("p", 0, 1, 0.5));
  const Fit fit = fit_one(model, subject_of(flips(3, 4), {0, 0, 0, 0, 1, 0, 1}));
  CHECK(fit.status == FitStatus::failed);
  CHECK_THAT(notes_of(fit), ContainsSubstring("y = 0 has probability zero") && ContainsSubstring("row 5"));
}

Number absolute(const Number* p, double, double y) { return p[0].real() > y ? y - p[0] : p[0] - y; }

TEST_CASE("A kink gives the right estimate and no standard error") {
  const Model model = hand_model<absolute>(Response::real, param("median", -9, 9, 0));
  const Fit fit = fit_one(model, subject_of({-3, 1.25, 7}));
  CHECK_THAT(fit.params[0], WithinAbs(1.25, 1e-7));
  CHECK(std::isnan(fit.se[0]));
  CHECK_THAT(notes_of(fit), ContainsSubstring("kink"));
}

/// Any doubt at all moves the best mean from 2 to 0, and the smaller it is, the less it costs.
Number dogmatic(const Number* p, double, double y) {
  return p[0].real() == 0 ? log_normal(y, p[1] - 2.0, 1) : log_normal(y, p[1], 1) + 1.0 / std::log(p[0] / 2.0) - 1.0;
}

TEST_CASE("Where a bound is unlike the values beside it, the other parameters are fitted on it") {
  const Model model = hand_model<dogmatic>(Response::real, param("doubt", 0, 1, 0.5), param("mean", -9, 9, 1));
  const Fit fit = fit_one(model, subject_of({-1, 1, -1, 1}));
  CHECK(fit.status == FitStatus::at_bound);
  CHECK(notes_of(fit) == "doubt is at its lower bound");
  CHECK(fit.n_params == 2);
  CHECK(fit.params[0] == 0);
  CHECK_THAT(fit.params[1], WithinAbs(2, 1e-6));
  CHECK_THAT(fit.se[1], WithinAbs(0.5, 1e-6));
}

int runs_without_doubt = 0;

Number steep(const Number* p, double, double y) {
  runs_without_doubt += p[0].real() == 0 ? 1 : 0;
  return log_normal(y, p[1], 1) - (p[0].real() == 0 ? 0.0 : std::pow(p[0], 0.05));
}

TEST_CASE("No search is made on a bound that the prior rules out") {
  const auto runs_with = [](PriorInfo prior) {
    runs_without_doubt = 0;
    const Model model = hand_model<steep>(Response::real, param("doubt", 0, 1, 0.5, prior), param("mean", -9, 9, 1));
    CHECK_THAT(fit_one(model, subject_of({-1, 1, -1, 1})).params[1], WithinAbs(0, 1e-5));
    return runs_without_doubt;
  };
  CHECK(3 * runs_with({Shape::beta, 1.01, 2}) < runs_with({Shape::beta, 1, 2}));
}

Number tiny(const Number* p, double, double y) { return log_normal(y, std::log(p[0]), 1); }

TEST_CASE("An optimum nearer to a bound than the search goes is not called converged") {
  const Fit fit = fit_one(hand_model<tiny>(Response::real, param("p", 0, 1, 0.5)), subject_of({-50}));
  CHECK(fit.status == FitStatus::not_converged);
  CHECK_THAT(notes_of(fit), ContainsSubstring("nearer to its bound"));
}

Number slopeless(const Number* p, double x, double y) { return {coin(p, x, y).real(), not_available}; }

TEST_CASE("A slope that is not a number is found by differences") {
  const Model model = hand_model<slopeless>(Response::binary, param("p", 0, 1, 0.5));
  CHECK_THAT(fit_one(model, subject_of(flips(3, 9))).params[0], WithinAbs(0.25, 1e-5));
}

TEST_CASE("Each fold is scored at the estimate from the others") {
  FitSubject subject = subject_of({1, 1, 0, 1, 0, 0, 0, 1, 0});
  subject.folds = {7, 7, 7, 2, 2, 2, 2, -1, -1};
  const double expected = 2 * std::log(2.0 / 6) + std::log(4.0 / 6) + std::log(3.0 / 5) + 3 * std::log(2.0 / 5);
  CHECK_THAT(fit_one(coin_model(), subject).loglik_heldout, WithinAbs(expected, 1e-5));
  const Fit fixed = fit_one(coin_model(), subject, {.fixed = {0.25}});
  CHECK(fixed.n_params == 0);
  CHECK(fixed.log_evidence == fixed.loglik);
  CHECK_THAT(fixed.loglik_heldout, WithinAbs(3 * std::log(0.25) + 4 * std::log(0.75), 1e-12));
  subject.folds.assign(9, 0);
  CHECK(std::isnan(fit_one(coin_model(), subject).loglik_heldout));
}

TEST_CASE("A fit depends on neither the lanes, the threads nor the other subjects") {
  const ParamInfo a = param("a", -4, 4, 0);
  const ParamInfo b = param("b", 0, 20, 1);
  std::vector<FitSubject> subjects;
  subjects.reserve(4);
  for (int seed = 0; seed < 4; ++seed) subjects.push_back(logistic_subject(30, seed));
  const auto together = fit_subjects(hand_model<logistic, 16>(Response::binary, a, b), subjects, {}, {.threads = 3});
  for (std::size_t s = 0; s < subjects.size(); ++s) {
    const Fit alone = fit_one(hand_model<logistic, 1>(Response::binary, a, b), subjects[s]);
    CHECK(alone.params == together[s].params);
    CHECK(alone.log_evidence == together[s].log_evidence);
  }
}

TEST_CASE("A model with no response, or a prior outside its bounds, is refused") {
  ModelInfo info = coin_model().info();
  info.responses.clear();
  CHECK_THROWS_WITH(prepare_to_fit(Model(info, {}), {}), ContainsSubstring("has no response"));
  CHECK_THROWS_WITH(prepare_to_fit(coin_model(PriorInfo{Shape::uniform, 2, 3}), {}), ContainsSubstring("no mass"));
}

TEST_CASE("With the Jacobian, the mode is that on the logit scale, and stays off the bounds") {
  const Model model = coin_model(PriorInfo{Shape::beta, 4, 16});
  const Fit fit = fit_one(model, subject_of(flips(6, 4)), {.jacobian = true});
  CHECK_THAT(fit.params[0], WithinAbs(10.0 / 30, 1e-7));
  CHECK_THAT(fit.loglik, WithinAbs(6 * std::log(1.0 / 3) + 4 * std::log(2.0 / 3), 1e-6));
  CHECK_THAT(fit.log_evidence, WithinAbs(fit_one(model, subject_of(flips(6, 4))).log_evidence, 1e-5));
  CHECK_THAT(fit_one(coin_model(), subject_of(flips(0, 8)), {.jacobian = true}).params[0], WithinAbs(0.1, 1e-7));
}

/// Rows with x = 0 give the size of the parameter, and the others its sign.
Number mirrored(const Number* p, double x, double y) { return log_normal(y, x == 0 ? p[0] * p[0] : x * p[0], 0.1); }

TEST_CASE("A second optimum is counted, and warned of if it comes close or ties") {
  const Model model = hand_model<mirrored>(Response::real, param("size", -3, 3, 1));
  const double x = GENERATE(0.0, 0.02, 0.2);
  CAPTURE(x);
  const Fit fit = fit_one(model, x == 0 ? subject_of({4, 4}) : subject_of({4, 4, 2 * x}, {0, 0, x}));
  CHECK(fit.status == FitStatus::ok);
  CHECK(fit.n_optima == 2);
  CHECK_THAT(fit.runner_up, WithinAbs(800 * x * x, 0.001 + x * x * 8));
  CHECK((notes_of(fit).find("warning: another optimum") != std::string::npos) == (x < 0.1));
  const Fit lone = fit_one(coin_model(), subject_of(flips(3, 9)));
  CHECK(lone.n_optima == 1);
  CHECK(std::isnan(lone.runner_up));
}

ParamInfo with_steps(ParamInfo info) {
  info.stepped = true;
  return info;
}

Number thresholded(const Number* p, double x, double y) { return log_normal(y, x > p[0].real() ? p[1] : 0.0, 1); }

TEST_CASE("A likelihood with steps is searched, described and integrated as one") {
  const Model model =
      hand_model<thresholded>(Response::real, with_steps(param("edge", 0, 1, 0.5)), param("rise", -10, 10, 0));
  const std::vector<double> x{0.1, 0.3, 0.710, 0.713, 0.9}, y{0.5, -1, -2, 4, 3};
  const Fit fit = fit_one(model, subject_of(y, x), {.seed = GENERATE(1U, 2U)});
  CHECK(fit.status == FitStatus::ok);
  CHECK((fit.params[0] >= 0.710 && fit.params[0] < 0.713));
  CHECK_THAT(fit.params[1], WithinAbs(3.5, 1e-5));
  CHECK(std::isnan(fit.se[0]));
  CHECK_THAT(fit.se[1], WithinAbs(std::sqrt(0.5), 1e-5));
  CHECK_THAT(notes_of(fit), ContainsSubstring("steps in edge"));
  double evidence = 0;
  for (std::size_t first = 0; first <= x.size(); ++first) {
    const double width = (first < x.size() ? x[first] : 1) - (first > 0 ? x[first - 1] : 0);
    for (int i = 0; i < 400; ++i) {
      Number loglik;
      for (std::size_t row = 0; row < x.size(); ++row)
        loglik += log_normal(y[row], row >= first ? (i - 199.5) / 20 : 0, 1);
      evidence += width * std::exp(loglik.real()) / 400;
    }
  }
  CHECK_THAT(fit.log_evidence, WithinAbs(std::log(evidence), 0.1));
}

TEST_CASE("A prior pushes an estimate to the edge of its step, and the other errors remain") {
  const Model model = hand_model<thresholded>(
      Response::real, with_steps(param("edge", 0, 1, 0.5, PriorInfo{Shape::beta, 2, 2})), param("rise", -10, 10, 0));
  const Fit fit = fit_one(model, subject_of({-2, 4, 3}, {0.7, 0.8, 0.9}));
  CHECK_THAT(fit.params[0], WithinAbs(0.7, 1e-6));
  CHECK_THAT(fit.se[1], WithinAbs(std::sqrt(0.5), 1e-4));
  CHECK(fit.notes.size() == 1);
}

Number hinged(const Number* p, double x, double y) { return log_normal(y, p[0].real() > x ? p[0] - x : 0.0, 1); }

TEST_CASE("A comparison that makes no jump leaves the standard error") {
  const Fit fit = fit_one(hand_model<hinged>(Response::real, with_steps(param("p", -5, 5, 1))), subject_of({1, 3}));
  CHECK(fit.notes.empty());
  CHECK_THAT(fit.se[0], WithinAbs(std::sqrt(0.5), 1e-5));
}

TEST_CASE("A parameter that does nothing, and a prior that cuts the bounds, are warned of") {
  const auto warnings = [](const ParamInfo& info, const FitOptions& options = {}) {
    const std::vector<ModelFits> plans{{hand_model<coin>(Response::binary, info), options}};
    const std::vector<std::string> texts = doubt_declarations(plans);
    return std::accumulate(texts.begin(), texts.end(), std::string());
  };
  CHECK_THAT(warnings(param("p", 0, 25, 0.5, PriorInfo{Shape::beta, 2, 4})), ContainsSubstring("outside [0, 1]"));
  CHECK_THAT(warnings(param("p", -1, 9, 0.5, PriorInfo{Shape::gamma, 2, 4})), ContainsSubstring("prior of 'p'"));
  CHECK(warnings(param("p", -infinity, infinity, 0.5, PriorInfo{Shape::gamma, 2, 4})).empty());
  ParamInfo idle = param("idle", 0, 1, 0.5);
  idle.free = false;
  CHECK_THAT(warnings(idle), ContainsSubstring("no response depends on the parameter 'idle'"));
  CHECK(warnings(idle, {.fixed = {0.2}}).empty());
  idle.in_task = true;
  CHECK(warnings(idle).empty());
}

TEST_CASE("A log gets its lines of progress ever more seldom") {
  LogPace pace;
  std::vector<int> times;
  for (int second = 1000; second < 1700; ++second) {
    if (pace.due(second)) times.push_back(second - 1000);
  }
  CHECK(times == std::vector{10, 30, 70, 150, 310, 610});
}

}  // namespace
}  // namespace hunch::test
