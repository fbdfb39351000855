#include "runtime/analysis/fit/pool.hpp"

#include <algorithm>
#include <map>
#include <numbers>
#include <utility>

#include "runtime/analysis/common/progress.hpp"
#include "runtime/analysis/fit/posterior.hpp"
#include "runtime/platform/parallel.hpp"

namespace hunch {
namespace {

constexpr int most_em_iterations = 400;
constexpr int most_em_restarts = 3;
/// How little a mean or a deviation moves in an iteration, as a share of the deviation, once EM has converged.
constexpr double em_tolerance = 1e-4;

/// One subject's posterior on the log or logit scale, as a Gaussian. Empty for a subject who could not be fitted.
struct PooledSubject {
  std::vector<double> mode, variance;
  std::optional<optimise::Matrix> precision;  ///< Starts the next search.
};

double quantile_of(std::vector<double> values, double p) {
  const auto chosen = values.begin() + std::lround(p * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, chosen);
  return *chosen;
}

/// Expectation-maximisation over one set of subjects.
class Pooler {
 public:
  Pooler(const Model& model, std::vector<FitSubject> subjects, FitOptions options, int threads)
      : model_(model),
        subjects_(std::move(subjects)),
        options_(std::move(options)),
        free_(free_params(model.info(), options_)),
        threads_(threads),
        members_(subjects_.size()) {
    for (FitSubject& subject : subjects_) subject.folds.clear();
    for (const int index : free_) links_.push_back(Coordinate::on_line(model.info().params[index]).link());
  }

  PooledFits run() {
    PooledFits pooled{.fits = fit_all()};
    pooled.group.prior = {std::vector(free_.size(), not_available), std::vector(free_.size(), not_available)};
    pooled.group.converged = true;
    if (std::ranges::count(pooled.fits, FitStatus::failed, &Fit::status) == std::ssize(subjects_)) return pooled;
    if (!free_.empty()) {
      take_modes(pooled.fits);
      options_.group = first_guess(pooled.fits);
      // EM follows each subject's mode locally. A full search then shows whether any has a better one elsewhere.
      for (int restart = 0; restart < most_em_restarts; ++restart) {
        pooled.group.converged = iterate();
        for (std::size_t s = 0; s < subjects_.size(); ++s) subjects_[s].hint = values_of(members_[s].mode);
        pooled.fits = fit_all();
        if (!take_modes(pooled.fits)) break;
        pooled.group.converged = false;
      }
      pooled.group.prior = *options_.group;
    }
    pooled.group.integrated_bic = integrated_bic(pooled.fits);
    return pooled;
  }

 private:
  [[nodiscard]] std::vector<Fit> fit_all() const {
    Progress progress("fit " + model_.info().name, std::ssize(subjects_));
    return fit_subjects(model_, subjects_, options_,
                        {.threads = threads_, .report = [&](long, const Fit&) { progress.advance(); }});
  }

  [[nodiscard]] std::vector<double> values_of(std::vector<double> line) const {
    for (std::size_t i = 0; i < line.size(); ++i) line[i] = links_[i].from_line(line[i]).value;
    return line;
  }

  [[nodiscard]] std::vector<Coordinate> group_axes() const {
    std::vector<Coordinate> axes;
    for (std::size_t i = 0; i < free_.size(); ++i) {
      axes.push_back(
          Coordinate::in_group(model_.info().params[free_[i]], options_.group->mean[i], options_.group->sd[i]));
    }
    return axes;
  }

  /// Returns whether any mode is not where EM had it.
  bool take_modes(const std::vector<Fit>& fits) {
    bool moved = false;
    for (std::size_t i = 0; i < free_.size(); ++i) {
      // An estimate on a bound is infinitely far along the line.
      const Coordinate axis = Coordinate::declared(model_.info().params[free_[i]]);
      const double margin = options_.group ? 0 : 0.2;
      const double least = axis.value(axis.lower() + margin).value;
      const double most = axis.value(axis.upper() - margin).value;
      for (std::size_t s = 0; s < fits.size(); ++s) {
        if (fits[s].status == FitStatus::failed) continue;
        members_[s].mode.resize(free_.size());
        const double mode = links_[i].to_line(std::clamp(fits[s].params[free_[i]], least, most));
        moved = moved || (options_.group && std::abs(mode - members_[s].mode[i]) > 0.05 * options_.group->sd[i]);
        members_[s].mode[i] = mode;
      }
    }
    return moved;
  }

  /// Centred on the separate fits, and wide.
  [[nodiscard]] GroupPrior first_guess(const std::vector<Fit>& fits) const {
    GroupPrior guess;
    for (std::size_t i = 0; i < free_.size(); ++i) {
      std::vector<double> modes, errors;
      for (std::size_t s = 0; s < fits.size(); ++s) {
        if (!members_[s].mode.empty()) modes.push_back(members_[s].mode[i]);
        if (std::isfinite(fits[s].se[free_[i]])) errors.push_back(fits[s].se[free_[i]]);
      }
      const bool has_units = std::isinf(links_[i].lower) && std::isinf(links_[i].upper);
      const double least = has_units && !errors.empty() ? quantile_of(errors, 0.5) : 1;
      guess.mean.push_back(quantile_of(modes, 0.5));
      guess.sd.push_back(std::max(least, quantile_of(modes, 0.75) - quantile_of(modes, 0.25)));
    }
    return guess;
  }

  void update_member(Likelihood& likelihood, const std::vector<Coordinate>& axes, std::size_t s) {
    PooledSubject& member = members_[s];
    if (member.mode.empty()) return;
    likelihood.use(subjects_[s], subjects_[s].series);
    Posterior posterior(likelihood, axes);
    optimise::Point point{posterior.coordinates(values_of(member.mode))};
    posterior.evaluate_all({&point, 1});
    optimise::Vector units(free_.size());
    for (std::size_t i = 0; i < units.size(); ++i) units[i] = axes[i].unit();
    std::optional<optimise::Spread> spread;
    if (point.possible()) {
      const auto guess = member.precision ? std::optional(optimise::scaled(*member.precision, units)) : std::nullopt;
      optimise::End end = optimise::descend(posterior, point, guess);
      point = std::move(end.point);
      if (!end.hessian || !optimise::well_conditioned(*end.hessian)) {
        const optimise::Curvature curvature = optimise::measure_curvature(posterior, point);
        end.hessian = curvature.shape == optimise::Shape::smooth ? std::optional(curvature.hessian) : std::nullopt;
      }
      if (end.hessian) spread = optimise::spread_of(*end.hessian);
      for (double& unit : units) unit = 1 / unit;
      member.precision = spread ? std::optional(optimise::scaled(*end.hessian, units)) : std::nullopt;
    }
    member.variance.resize(free_.size());
    for (std::size_t i = 0; i < free_.size(); ++i) {
      const Sloped x = axes[i].value(point.at[i]);
      member.mode[i] = links_[i].to_line(x.value);
      const double stretch = x.slope / links_[i].from_line(member.mode[i]).slope;
      // Where the mode is all but level, its curvature would claim a posterior far wider than the prior.
      const double of_prior = options_.group->sd[i] * options_.group->sd[i];
      member.variance[i] = spread ? std::min(spread->covariance(i, i) * stretch * stretch, 2 * of_prior) : of_prior;
    }
  }

  /// mean ← the average mode; sd² ← the average of (mode − mean)² + variance. Returns the largest move, in deviations.
  double update_group() {
    double moved = 0;
    for (std::size_t i = 0; i < free_.size(); ++i) {
      double count = 0, mean = 0, squares = 0;
      for (const PooledSubject& member : members_) {
        if (member.mode.empty()) continue;
        const double off = member.mode[i] - mean;
        mean += off / ++count;
        squares += off * (member.mode[i] - mean) + member.variance[i];
      }
      const double sd = std::max(std::sqrt(squares / count), 1e-9 * (1 + std::abs(mean)));
      moved = std::max({moved, std::abs(mean - std::exchange(options_.group->mean[i], mean)) / sd,
                        std::abs(sd - std::exchange(options_.group->sd[i], sd)) / sd});
    }
    return moved;
  }

  /// Returns whether it converged.
  bool iterate() {
    Progress progress("pool " + model_.info().name, most_em_iterations);
    std::vector<Likelihood> likelihoods;
    while (std::ssize(likelihoods) < std::min<long>(threads_, std::ssize(subjects_))) {
      likelihoods.emplace_back(model_, options_);
    }
    double moved = 0;
    for (int iteration = 0; iteration < most_em_iterations; ++iteration) {
      const std::vector<Coordinate> axes = group_axes();
      parallel_for(std::ssize(subjects_), static_cast<int>(likelihoods.size()),
                   [&](long s, int thread) { update_member(likelihoods[thread], axes, s); });
      moved = update_group();
      if (moved < em_tolerance) return true;
      progress.advance();
    }
    // Where subjects do not differ, a deviation falls toward zero for ever, by a share of about 1 / (2 iterations).
    return moved < 2.0 / most_em_iterations;
  }

  /// The log of the mean likelihood over draws from the group.
  [[nodiscard]] double sampled_evidence(const FitSubject& subject) const {
    constexpr int count = 4096;
    optimise::Draws draws(options_.seed, subject.name);
    std::vector<double> values, logliks(count), slopes(count * free_.size());
    for (std::size_t cell = 0; cell < slopes.size(); ++cell) {
      const std::size_t i = cell % free_.size();
      const double radius = std::sqrt(-2 * std::log(draws.uniform()));
      const double normal = radius * std::cos(2 * std::numbers::pi * draws.uniform());
      values.push_back(links_[i].from_line(options_.group->mean[i] + options_.group->sd[i] * normal).value);
    }
    Likelihood likelihood(model_, options_);
    likelihood.use(subject, subject.series);
    likelihood.evaluate(values, logliks, slopes);
    const double highest = std::ranges::max(logliks);
    double sum = 0;
    for (const double loglik : logliks) sum += std::exp(loglik - highest);
    return highest + std::log(sum / count);
  }

  [[nodiscard]] double integrated_bic(const std::vector<Fit>& fits) const {
    double evidence = 0, responses = 0;
    for (std::size_t s = 0; s < fits.size(); ++s) {
      const Fit& fit = fits[s];
      const bool silent = !fit.tallies.empty() && fit.n_responses == 0;
      if (silent) continue;
      // Leaving out a subject whom the model cannot explain would flatter it.
      if (fit.status == FitStatus::failed) return not_available;
      evidence += std::isnan(fit.log_evidence) ? sampled_evidence(subjects_[s]) : fit.log_evidence;
      responses += static_cast<double>(fit.n_responses);
    }
    return -2 * evidence + 2 * static_cast<double>(free_.size()) * std::log(responses);
  }

  Model model_;
  std::vector<FitSubject> subjects_;
  FitOptions options_;
  std::vector<int> free_;
  int threads_;
  std::vector<Link> links_;
  std::vector<PooledSubject> members_;
};

std::vector<FitSubject> without_fold(std::span<const FitSubject> subjects, int fold) {
  std::vector<FitSubject> training(subjects.begin(), subjects.end());
  for (FitSubject& subject : training) {
    std::vector<bool> held_out(subject.series.rows());
    for (std::size_t row = 0; row < subject.folds.size(); ++row) held_out[row] = subject.folds[row] == fold;
    subject.series = subject.series.holding_out(held_out);
  }
  return training;
}

}  // namespace

PooledFits fit_pooled(const Model& model, std::span<const FitSubject> subjects, const FitOptions& options,
                      int threads) {
  PooledFits pooled = Pooler(model, {subjects.begin(), subjects.end()}, options, threads).run();
  std::map<int, std::vector<std::size_t>> subjects_by_fold;
  for (std::size_t s = 0; s < subjects.size(); ++s) {
    for (const int fold : begin_cross_validation(subjects[s], pooled.fits[s])) subjects_by_fold[fold].push_back(s);
  }
  for (const auto& entry : subjects_by_fold) {
    const int fold = entry.first;
    const std::vector<std::size_t>& tested = entry.second;
    FitOptions trained = options;
    const GroupPrior prior = Pooler(model, without_fold(subjects, fold), options, threads).run().group.prior;
    if (!prior.sd.empty() && !std::isnan(prior.sd[0])) trained.group = prior;
    const auto test = [&](Fitter& fitter, long i) {
      fitter.cross_validate(subjects[tested[i]], fold, pooled.fits[tested[i]]);
    };
    parallel_for(
        std::ssize(tested), threads, [&] { return Fitter(model, trained); }, test);
  }
  return pooled;
}

}  // namespace hunch
