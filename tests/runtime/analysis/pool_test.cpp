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
  CHECK_THAT(pooled.fits[0].se[0], WithinAbs(std::sqrt(3.5 * 0.5 / 4), 1e-3));
  CHECK(pooled.fits[5].status == FitStatus::failed);
  const double each = -std::log(2 * std::numbers::pi) - 1 - std::log(8) / 2 - 0.5;
  CHECK_THAT(pooled.group.integrated_bic, WithinAbs(-10 * each + 2 * std::log(10), 1e-4));
  CHECK(fit_pooled(mean_model(), subjects, {}, 1).group.prior.sd == pooled.group.prior.sd);
}

TEST_CASE("Subjects who do not differ get a deviation near zero") {
  const PooledFits pooled = fit_pooled(mean_model(), pairs_about({2.9, 3, 3.1}), {}, 1);
  CHECK(pooled.group.converged);
  CHECK(pooled.group.prior.sd[0] < 0.05);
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
