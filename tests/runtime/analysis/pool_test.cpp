#include "runtime/analysis/fit/pool.hpp"

#include "tests/runtime/analysis/hand_model.hpp"
#include "tests/support/catch.hpp"

namespace hunch::test {
namespace {

Model mean_model() { return hand_model<unit_gaussian>(Response::real, param("mean", -infinity, infinity, 0)); }

/// Each has two rows, 1 either side of their mean.
std::vector<FitSubject> pairs_about(const std::vector<double>& means) {
  std::vector<FitSubject> subjects;
  subjects.reserve(means.size());
  for (const double mean : means) subjects.push_back(subject_of({mean - 1, mean + 1}, {}, std::to_string(mean)));
  return subjects;
}

TEST_CASE("Pooling Gaussian means gives the closed form of random effects") {
  std::vector<FitSubject> subjects = pairs_about({7, 9, 10, 11, 13});
  subjects.push_back(subject_of({not_available}));
  const PooledFits pooled = fit_pooled(mean_model(), subjects, {}, 2);
  // The means vary by 4, of which 1/2 is the noise of two rows.
  CHECK(pooled.group.converged);
  CHECK_THAT(pooled.group.prior.mean[0], WithinAbs(10, 1e-3));
  CHECK_THAT(pooled.group.prior.sd[0], WithinAbs(std::sqrt(3.5), 1e-3));
  CHECK_THAT(pooled.fits[0].params[0], WithinAbs(10 - 3 * 3.5 / 4, 1e-3));
  // Given the group; and then for its mean, whose variance is 4/5, and for its variance, whose own is 2 × 4² / 5.
  const double variance = 3.5 * 0.5 / 4 + std::pow(0.5 / 4, 2) * 4 / 5 + std::pow(3 * 0.5 / 16, 2) * 32 / 5;
  CHECK_THAT(pooled.fits[0].se[0], WithinAbs(std::sqrt(variance), 1e-3));
  CHECK_THAT(pooled.group.mean_se[0], WithinAbs(std::sqrt(0.8), 1e-3));
  CHECK_FALSE(pooled.group.vanished[0]);
  CHECK(pooled.fits[5].status == FitStatus::failed);
  const double each = -std::log(2 * std::numbers::pi) - 1 - std::log(8) / 2 - 0.5;
  CHECK_THAT(pooled.group.integrated_bic, WithinAbs(-10 * each + 2 * std::log(10), 1e-4));
  CHECK(fit_pooled(mean_model(), subjects, {}, 1).group.prior.sd == pooled.group.prior.sd);
}

TEST_CASE("A group that does not converge gives no standard errors") {
  double shift = 1;
  const auto unsteady = [&](const std::string&, const auto& work) {
    std::vector<double> numbers = work();
    numbers[0] += 3 * (shift = -shift);
    return numbers;
  };
  const PooledFits pooled = fit_pooled(mean_model(), pairs_about({7, 9, 10, 11, 13}), {}, 1, {.compute = unsteady});
  CHECK_FALSE(pooled.group.converged);
  CHECK(std::isnan(pooled.group.mean_se.at(0)));
  CHECK(std::isnan(pooled.fits[1].se[0]));
  CHECK_THAT(pooled.fits[1].params[0], WithinAbs(9, 1));
}

TEST_CASE("Subjects who do not differ get a deviation near zero") {
  const PooledFits pooled = fit_pooled(mean_model(), pairs_about({2.9, 3, 3.1}), {}, 1);
  CHECK(pooled.group.converged);
  CHECK(pooled.group.prior.sd[0] < 0.05);
  CHECK(pooled.group.vanished[0]);
  CHECK_THAT(pooled.fits[1].se[0], WithinAbs(std::sqrt(1.0 / 6), 1e-3));
}

TEST_CASE("The group of short subjects maximises the marginal likelihood, in few rounds") {
  const std::array<int, 4> subjects_by_ones{3, 5, 8, 14};
  std::vector<FitSubject> subjects;
  for (int ones = 0; ones < 4; ++ones)
    subjects.resize(subjects.size() + subjects_by_ones.at(ones), subject_of(flips(ones, 3 - ones)));
  const auto marginal = [&](double mean, double sd) {
    double sum = 0;
    for (int ones = 0; ones < 4; ++ones) {
      double integral = 0;
      for (int i = -80; i <= 80; ++i) {
        const double p = 1 / (1 + std::exp(-mean - sd * i / 10));
        integral += std::pow(p, ones) * std::pow(1 - p, 3 - ones) * std::exp(log_normal(i / 10.0, 0, 1).real()) / 10;
      }
      sum += subjects_by_ones.at(ones) * std::log(integral);
    }
    return sum;
  };
  int rounds = 0;
  const auto count = [&](const std::string&, const auto& work) {
    ++rounds;
    return work();
  };
  const Model model = hand_model<coin>(Response::binary, param("p", 0, 1, 0.5));
  const Group group = fit_pooled(model, subjects, {}, 1, {.compute = count}).group;
  const double mean = group.prior.mean[0], sd = group.prior.sd[0];
  CHECK(group.converged);
  CHECK(rounds < 12);
  for (const double step : {-0.04, 0.04}) {
    CHECK(marginal(mean + step, sd) < marginal(mean, sd));
    CHECK(marginal(mean, sd + step) < marginal(mean, sd));
  }
  CHECK_THAT(group.integrated_bic, WithinAbs(-2 * marginal(mean, sd) + 2 * std::log(90), 0.02));
}

Number coin_and_mean(const Number* p, double x, double y) { return log_bernoulli(y, p[0]) + log_normal(x, p[1], 1); }

TEST_CASE("One sd can vanish beside a parameter whose posterior is not Gaussian") {
  std::vector<FitSubject> subjects;
  for (int s = 0; s < 20; ++s)
    subjects.push_back(subject_of(flips(s % 5, 4 - s % 5), std::vector(4, s % 2 == 0 ? 1.8 : 2.2)));
  const Model model =
      hand_model<coin_and_mean>(Response::binary, param("p", 0, 1, 0.5), param("mean", -infinity, infinity, 0));
  const Group group = fit_pooled(model, subjects, {}, 1).group;
  CHECK(group.converged);
  CHECK(group.vanished == std::vector{false, true});
  CHECK_THAT(group.prior.mean[1], WithinAbs(2, 0.01));
  CHECK_THAT(group.mean_se[1], WithinRel(std::sqrt(1.0 / 80), 0.05));
}

TEST_CASE("A subject whose spread collapses is named as distorting the group") {
  std::vector<FitSubject> subjects = pairs_about({4, 5, 6});
  subjects.push_back(subject_of(std::vector(6, 5.0)));
  const Model model = hand_model<gaussian>(Response::real, param("mean", 0, 10, 5), param("sd", 0.01, 5, 1));
  CHECK(fit_pooled(model, subjects, {}, 1).group.distorting == std::vector<std::size_t>{3});
}

TEST_CASE("With few rows each, pooled estimates are nearer the truth than separate ones") {
  optimise::Draws draws(GENERATE(1, 2, 3));
  std::vector<FitSubject> subjects;
  std::vector<double> truths;
  for (int s = 0; s < 40; ++s) {
    truths.push_back(1 / (1 + std::exp(-0.5 - 0.6 * draws.normal())));
    std::vector<double> y(8);
    for (double& flip : y) flip = draws.uniform() < truths.back() ? 1 : 0;
    subjects.push_back(subject_of(y, {}, std::to_string(s)));
  }
  const Model model = hand_model<coin>(Response::binary, param("p", 0, 1, 0.5));
  const auto squared_error = [&](const std::vector<Fit>& fits) {
    double sum = 0;
    for (std::size_t s = 0; s < fits.size(); ++s) sum += std::pow(fits[s].params[0] - truths[s], 2);
    return sum;
  };
  CHECK(squared_error(fit_pooled(model, subjects, {}, 1).fits) <
        0.8 * squared_error(fit_subjects(model, subjects, {})));
}

TEST_CASE("Held-out rows do not reach the group prior") {
  std::vector<FitSubject> subjects = pairs_about({4, 10, 16});
  for (FitSubject& subject : subjects) subject.folds = {-1, 0};
  // The first rows alone give a mean of 9 and a variance of 24, of which 1 is noise.
  const double shrunk = 9 - 6 * 23.0 / 24;
  CHECK_THAT(fit_pooled(mean_model(), subjects, {}, 1).fits[0].loglik_heldout,
             WithinAbs(log_normal(5, shrunk, 1).real(), 1e-3));
}

}  // namespace
}  // namespace hunch::test
