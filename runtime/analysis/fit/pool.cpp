#include "runtime/analysis/fit/pool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "runtime/analysis/common/progress.hpp"
#include "runtime/analysis/fit/group_surface.hpp"
#include "runtime/analysis/fit/posterior.hpp"
#include "runtime/platform/parallel.hpp"

namespace hunch {
namespace {

constexpr int most_pool_rounds = 60;
constexpr int most_pool_restarts = 3;

double quantile_of(std::vector<double> values, double p) {
  const auto chosen = values.begin() + std::lround(p * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, chosen);
  return *chosen;
}

/// Estimates the group of one set of subjects.
class Pooler {
 public:
  Pooler(const Model& model, std::vector<FitSubject> subjects, FitOptions options, int threads,
         const PoolStages& stages, std::string label)
      : model_(model),
        subjects_(std::move(subjects)),
        options_(std::move(options)),
        free_(model.info(), options_),
        threads_(threads),
        stages_(&stages),
        label_(std::move(label)) {
    for (FitSubject& subject : subjects_) subject.folds.clear();
    for (const FreeParam& param : free_) {
      declared_axes_.push_back(Coordinate::declared(param));
      links_.push_back(declared_axes_.back().link());
    }
  }

  PooledFits run() {
    const std::vector<Fit> separate = fit_all(label_);
    PooledFits pooled{.fits = separate};
    Group& group = pooled.group;
    group.prior = {std::vector(free_.size(), not_available), std::vector(free_.size(), not_available)};
    group.converged = true;
    for (std::size_t s = 0; s < separate.size(); ++s) {
      if (separate[s].status != FitStatus::failed) members_.push_back(s);
    }
    if (members_.empty()) return pooled;
    if (!free_.empty()) {
      options_.group = first_guess(separate);
      moments_.resize(members_.size());
      for_each_member([&](Likelihood& likelihood, std::size_t m) { start_at(likelihood, m, separate[members_[m]]); });
      // The integrals follow each subject locally. A full search then shows whether any has a better mode elsewhere.
      for (int restart = 1;; ++restart) {
        group.converged = maximise();
        for (std::size_t m = 0; m < members_.size(); ++m) subjects_[members_[m]].hint = values_of(moments_[m].mean);
        pooled.fits = fit_all(fmt::format("{} in its group, pass {}", label_, restart));
        bool missed = false;
        for (std::size_t m = 0; m < members_.size(); ++m) missed = missed || missed_mode(m, pooled.fits[members_[m]]);
        if (!missed) break;
        group.converged = false;
        if (restart == most_pool_restarts) break;
        options_.group = measurable_;
        for_each_member([&](Likelihood& likelihood, std::size_t m) {
          const Fit& fit = pooled.fits[members_[m]];
          start_at(likelihood, m, fit.status == FitStatus::failed ? separate[members_[m]] : fit);
        });
      }
      describe_into(pooled, separate);
    }
    group.integrated_bic = integrated_bic(pooled.fits);
    return pooled;
  }

 private:
  [[nodiscard]] std::vector<Fit> fit_all(const std::string& label) const {
    return stages_->fit ? stages_->fit(label, subjects_, options_)
                        : fit_subjects(model_, subjects_, options_, {.threads = threads_});
  }

  void for_each_member(const std::function<void(Likelihood&, std::size_t member)>& work) {
    axes_.clear();
    for (std::size_t i = 0; i < free_.size(); ++i) {
      axes_.push_back(Coordinate::in_group(free_[i], options_.group->mean[i], options_.group->sd[i]));
    }
    parallel_for(
        std::ssize(members_), threads_, [&] { return Likelihood(model_, options_); },
        [&](Likelihood& likelihood, long m) {
          likelihood.use(subjects_[members_[m]], subjects_[members_[m]].series);
          work(likelihood, m);
        });
  }

  [[nodiscard]] std::vector<double> values_of(const Eigen::VectorXd& line) const {
    std::vector<double> values(free_.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = links_[i].from_line(line[i]).value;
    return values;
  }

  /// An estimate on a bound is infinitely far along the line, so it is taken a little way inside.
  [[nodiscard]] Eigen::VectorXd line_of(const Fit& fit) const {
    Eigen::VectorXd line(free_.size());
    const std::vector<double> values = free_.values(fit.params);
    for (std::size_t i = 0; i < free_.size(); ++i) {
      const Coordinate& axis = declared_axes_[i];
      const double margin = rounds_ > 0 ? 0 : 0.2;
      line[i] = links_[i].to_line(
          std::clamp(values[i], axis.value(axis.lower() + margin).value, axis.value(axis.upper() - margin).value));
    }
    return line;
  }

  /// Centred on the separate fits, and wide.
  [[nodiscard]] GroupPrior first_guess(const std::vector<Fit>& fits) const {
    std::vector<std::vector<double>> modes(free_.size()), errors(free_.size());
    for (const std::size_t s : members_) {
      const Eigen::VectorXd line = line_of(fits[s]);
      for (std::size_t i = 0; i < free_.size(); ++i) {
        modes[i].push_back(line[i]);
        if (std::isfinite(fits[s].se[free_[i].index])) errors[i].push_back(fits[s].se[free_[i].index]);
      }
    }
    GroupPrior guess;
    for (std::size_t i = 0; i < free_.size(); ++i) {
      const bool has_units = std::isinf(links_[i].lower) && std::isinf(links_[i].upper);
      const double least = has_units && !errors[i].empty() ? quantile_of(errors[i], 0.5) : 1;
      guess.mean.push_back(quantile_of(modes[i], 0.5));
      guess.sd.push_back(std::max(least, quantile_of(modes[i], 0.75) - quantile_of(modes[i], 0.25)));
    }
    return guess;
  }

  /// The member's first moments are the Laplace approximation about the mode that is nearest to a fit.
  void start_at(Likelihood& likelihood, std::size_t member, const Fit& fit) {
    Posterior posterior(likelihood, axes_);
    optimise::Point point{posterior.coordinates(values_of(line_of(fit)))};
    posterior.evaluate_all({&point, 1});
    const std::size_t size = free_.size();
    optimise::Vector per_sd(size);
    for (std::size_t i = 0; i < size; ++i) per_sd[i] = options_.group->sd[i] / axes_[i].unit();
    Eigen::MatrixXd precision = Eigen::MatrixXd::Identity(size, size);
    if (point.possible()) {
      point = optimise::descend(posterior, point).point;
      const optimise::Curvature curvature = optimise::measure_curvature(posterior, point);
      if (curvature.shape == optimise::Shape::smooth) precision = optimise::scaled(curvature.hessian, per_sd);
    }
    // Where the mode is all but level, its curvature would claim a posterior far wider than the prior.
    const optimise::Eigensystem system(precision);
    Moments& moments = moments_[member];
    moments.covariance =
        optimise::scaled(system.with_values(system.values.cwiseMax(1).cwiseInverse()), options_.group->sd);
    moments.mean.resize(size);
    for (std::size_t i = 0; i < size; ++i) moments.mean[i] = point.at[i] * axes_[i].unit();
  }

  /// Replaces each member's moments, which are the guess, by its integrals under the present group.
  void integrate_members(std::span<const Quadrature> rules) {
    const std::string label = fmt::format("{}, pooling round {}", label_, ++rounds_);
    const auto work = [&] {
      Progress progress("fit " + model_.info().name + label, std::ssize(members_));
      for_each_member([&](Likelihood& likelihood, std::size_t m) {
        moments_[m] = rules[m % rules.size()].integrate(likelihood, axes_, moments_[m]);
        progress.advance();
      });
      std::vector<double> numbers;
      for_each_number([&](double number) { numbers.push_back(number); });
      return numbers;
    };
    const std::vector<double> numbers = stages_->compute ? stages_->compute(label, work) : work();
    std::size_t next = 0;
    for_each_number([&](double& number) { number = numbers.at(next++); });
  }

  void for_each_number(const std::function<void(double&)>& visit) {
    for (Moments& moments : moments_) {
      for (double& number : moments.mean) visit(number);
      for (double& number : moments.covariance.reshaped()) visit(number);
      visit(moments.log_integral);
      visit(moments.effective_points);
    }
  }

  /// The gain that the integrals' own error would account for.
  [[nodiscard]] double gain_of_noise() const {
    double variance = 0;
    for (const Moments& moments : moments_) variance += 1 / std::max(1.0, moments.effective_points);
    return std::min(0.05, variance * static_cast<double>(free_.size()) / static_cast<double>(4 * moments_.size()));
  }

  /// Leaves the moments as they are under the last group. Returns whether it converged.
  bool maximise() {
    // Under one rule the members would all err in the same way, and the errors would not average out.
    std::vector<Quadrature> rules;
    optimise::Draws seeds(options_.seed);
    const long points = std::min(8192L, 256L * static_cast<long>(std::bit_ceil(free_.size())));
    while (rules.size() < std::min<std::size_t>(members_.size(), 64)) {
      rules.emplace_back(free_.size(), points, seeds.bits());
    }
    GroupPrior estimate = *options_.group;
    GroupSurface::Step last{.by = optimise::Vector(2 * free_.size())};
    double share = 1;
    for (int round = 1, settled = 0;; ++round) {
      integrate_members(rules);
      GroupSurface surface(*options_.group, moments_);
      const GroupSurface::Step step = surface.best_step(estimate);
      const bool small = step.gain < gain_of_noise();
      settled = small && !step.cut_short ? settled + 1 : 0;
      const bool ends = settled == 2 || round == most_pool_rounds;
      // A step that undoes the last, and promises almost as much, has overshot.
      const bool swings = optimise::dot(step.by, last.by) < 0 && step.gain > last.gain / 2;
      share = swings ? std::max(share / 2, 0.125) : std::min(1.25 * share, 1.0);
      last = step;
      optimise::Vector to = step.from;
      optimise::column(to) += share * optimise::column(step.by);
      estimate = surface.prior_at(to);
      if (!ends) to = surface.measurable(to);
      options_.group = surface.prior_at(to);
      for (std::size_t m = 0; m < moments_.size(); ++m) {
        const double effective_points = moments_[m].effective_points;
        moments_[m] = surface.moments_at(m, to);
        moments_[m].effective_points = effective_points;
      }
      if (!ends) continue;
      measurable_ = surface.prior_at(surface.measurable(to));
      return small;
    }
  }

  /// Whether the fit's mode lies outside what was integrated, and holds more than all of that.
  [[nodiscard]] bool missed_mode(std::size_t member, const Fit& fit) const {
    const Moments& moments = moments_[member];
    if (!(fit.log_evidence > moments.log_integral)) return false;
    return ((line_of(fit) - moments.mean).array().square() > 9 * moments.covariance.diagonal().array()).any();
  }

  void describe_into(PooledFits& pooled, const std::vector<Fit>& separate) const {
    GroupSurface surface(*options_.group, moments_);
    const GroupSurface::Doubt doubt = surface.doubt();
    Group& group = pooled.group;
    group.prior = *options_.group;
    group.vanished = surface.vanished_spreads();
    // Away from the maximum, the curvature may be nothing but the integrals' noise.
    const auto error_of = [&](double variance) { return group.converged ? std::sqrt(variance) : not_available; };
    for (const double variance : doubt.of_means) group.mean_se.push_back(error_of(variance));
    for (std::size_t m = 0; m < members_.size(); ++m) {
      Fit& fit = pooled.fits[members_[m]];
      if (fit.status == FitStatus::failed) continue;
      fit.log_evidence = moments_[m].log_integral;
      if (moments_[m].effective_points < 10) {
        fit.notes.emplace_back("the posterior is far from Gaussian, so log_evidence is rough");
      }
      const std::vector<double> values = free_.values(fit.params);
      for (const int index : free_.estimated()) {
        const std::vector<double> slopes = free_.derivatives(index, values);
        double variance = fit.se[index] * fit.se[index];
        for (std::size_t i = 0; i < free_.size(); ++i) {
          if (slopes[i] == 0) continue;
          const double stretch = slopes[i] * links_[i].from_line(links_[i].to_line(values[i])).slope;
          variance += doubt.of_members[m][i] * stretch * stretch;
        }
        fit.se[index] = error_of(variance);
      }
      // Alone, any subject with no more responses than parameters collapses.
      const bool collapses = fit.collapsed || (separate[members_[m]].collapsed && fit.n_responses > fit.n_params);
      if (collapses) group.distorting.push_back(members_[m]);
    }
  }

  [[nodiscard]] double integrated_bic(const std::vector<Fit>& fits) const {
    double evidence = 0, responses = 0;
    for (const Fit& fit : fits) {
      const bool silent = !fit.tallies.empty() && fit.n_responses == 0;
      if (silent) continue;
      // Leaving out a subject whom the model cannot explain would flatter it.
      if (fit.status == FitStatus::failed) return not_available;
      evidence += fit.log_evidence;
      responses += static_cast<double>(fit.n_responses);
    }
    return -2 * evidence + 2 * static_cast<double>(free_.size()) * std::log(responses);
  }

  Model model_;
  std::vector<FitSubject> subjects_;
  FitOptions options_;
  FreeParams free_;
  int threads_;
  const PoolStages* stages_;
  std::string label_;
  std::vector<Link> links_;
  std::vector<Coordinate> declared_axes_;
  std::vector<Coordinate> axes_;      ///< Under the present group.
  std::vector<std::size_t> members_;  ///< The subjects who could be fitted.
  std::vector<Moments> moments_;      ///< By member.
  GroupPrior measurable_;             ///< The group, with no sd too small to integrate under.
  int rounds_ = 0;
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

PooledFits fit_pooled(const Model& model, std::span<const FitSubject> subjects, const FitOptions& options, int threads,
                      const PoolStages& stages) {
  if (!FreeParams(model.info(), options).empty()) model.prefetch(Purpose::loglik, Lanes::points);
  PooledFits pooled = Pooler(model, {subjects.begin(), subjects.end()}, options, threads, stages, "").run();
  std::map<int, std::vector<std::size_t>> subjects_by_fold;
  for (std::size_t s = 0; s < subjects.size(); ++s) {
    for (const int fold : begin_cross_validation(subjects[s], pooled.fits[s])) subjects_by_fold[fold].push_back(s);
  }
  for (const auto& entry : subjects_by_fold) {
    const int fold = entry.first;
    const std::vector<std::size_t>& tested = entry.second;
    FitOptions trained = options;
    const std::string label = fmt::format(" without fold {}", fold + 1);
    const GroupPrior prior =
        Pooler(model, without_fold(subjects, fold), options, threads, stages, label).run().group.prior;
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
