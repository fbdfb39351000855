#include "runtime/analysis/fit/group_surface.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <utility>

#include "runtime/optimise/curvature.hpp"
#include "runtime/optimise/race.hpp"

namespace hunch {
namespace {

/// The log of the most by which an sd changes in one step.
constexpr double widest_log_ratio = 1.4;
/// An sd is measurable while the subjects' own data takes this share off their prior variance.
constexpr double least_reliability = 0.1;
/// The log of how far below that an sd may go. It stands for zero.
constexpr double vanishing_log_ratio = 3.5;

}  // namespace

GroupSurface::GroupSurface(GroupPrior prior, std::span<const Moments> members) : prior_(std::move(prior)) {
  const std::size_t size = prior_.sd.size();
  optimise::Vector per_sd(size), reliability(size);
  optimise::column(per_sd) = optimise::column(prior_.sd).cwiseInverse();
  for (const Moments& member : members) {
    const Eigen::MatrixXd covariance = optimise::scaled(member.covariance, per_sd);
    const optimise::Eigensystem system(covariance);
    const Eigen::VectorXd variances = system.values.cwiseMax(1e-13).cwiseMin(1);
    members_.push_back({(member.mean - optimise::column(prior_.mean)).cwiseProduct(optimise::column(per_sd)),
                        system.with_values(variances.array().inverse() - 1), system.with_values(variances)});
    members_.back().excess = covariance - members_.back().covariance;
    members_.back().log_integral = member.log_integral;
    for (std::size_t i = 0; i < size; ++i) {
      reliability[i] += std::max(1e-12, 1 - members_.back().covariance(i, i)) / static_cast<double>(members.size());
    }
  }
  box_ = {optimise::Vector(2 * size), optimise::Vector(2 * size, widest_log_ratio)};
  for (std::size_t i = 0; i < size; ++i) {
    box_.upper[i] = 3;
    box_.lower[i] = -3;
    const double least = std::min(0.0, std::log(least_reliability / reliability[i]) / 2);
    least_measurable_.push_back(least);
    box_.lower[size + i] = least < -widest_log_ratio ? -widest_log_ratio : least - vanishing_log_ratio;
  }
}

Moments GroupSurface::posterior_at(const StandIn& member, const optimise::Vector& at) {
  const Eigen::Index size = member.mean.size();
  const Eigen::VectorXd centre = optimise::column(at).head(size) - member.mean;
  const Eigen::VectorXd precisions = (-2 * optimise::column(at).tail(size)).array().exp();
  Eigen::MatrixXd precision = member.precision;
  precision.diagonal() += precisions;
  const Eigen::LLT<Eigen::MatrixXd> factors(precision);
  Moments posterior{.covariance = factors.solve(Eigen::MatrixXd::Identity(size, size))};
  const Eigen::VectorXd pull = member.mean + precisions.cwiseProduct(centre);
  const Eigen::VectorXd shift = posterior.covariance.lazyProduct(pull);
  posterior.mean = member.mean + shift;
  // The peak of stand-in × prior, and then its width.
  posterior.log_integral = member.mean.dot(shift) - shift.dot(member.precision.lazyProduct(shift)) / 2 -
                           precisions.dot((shift - centre).cwiseAbs2()) / 2;
  for (Eigen::Index i = 0; i < size; ++i) {
    const double log_ratio = at[size + i];
    posterior.log_integral -= log_ratio + std::log(factors.matrixLLT()(i, i));
    // The excess pulls each sd up. Its true effect fades as the variance does, and is not trusted to grow with it.
    posterior.log_integral += member.excess(i, i) * (log_ratio < 0 ? std::expm1(2 * log_ratio) / 2 : log_ratio);
  }
  return posterior;
}

void GroupSurface::evaluate(std::span<optimise::Point* const> points) {
  const std::size_t size = prior_.sd.size();
  for (optimise::Point* const point : points) {
    point->cost = 0;
    point->slope.assign(2 * size, 0);
    for (const StandIn& member : members_) {
      const Moments posterior = posterior_at(member, point->at);
      point->cost -= posterior.log_integral;
      for (std::size_t i = 0; i < size; ++i) {
        const double off = posterior.mean[i] - point->at[i];
        const double precision = std::exp(-2 * point->at[size + i]);
        point->slope[i] -= off * precision;
        point->slope[size + i] -=
            (off * off + posterior.covariance(i, i)) * precision - 1 + member.excess(i, i) / std::max(precision, 1.0);
      }
    }
  }
}

optimise::Vector GroupSurface::reach(const optimise::Vector& /*at*/) const { return box_.upper; }

GroupSurface::Step GroupSurface::best_step(const GroupPrior& estimate) {
  const std::size_t size = prior_.sd.size();
  std::vector<optimise::Point> points(2, {optimise::Vector(2 * size)});
  optimise::Point& from = points[1];
  for (std::size_t i = 0; i < size; ++i) from.at[size + i] = std::log(estimate.sd[i] / prior_.sd[i]);
  evaluate_all(points);
  // Not from the estimate, since the cost is level in the log of an sd that has vanished.
  const optimise::Point best = optimise::descend(*this, points[0]).point;
  Step step{from.at, best.at, from.cost - best.cost};
  optimise::column(step.by) -= optimise::column(from.at);
  for (std::size_t i = 0; i < 2 * size; ++i) {
    const bool vanished = i >= size && best.at[i] < least_measurable_[i - size];
    step.cut_short = step.cut_short || (box_.on_side(best, i) && !vanished);
  }
  return step;
}

optimise::Vector GroupSurface::measurable(optimise::Vector at) const {
  const std::size_t size = prior_.sd.size();
  for (std::size_t i = 0; i < size; ++i) at[size + i] = std::max(at[size + i], least_measurable_[i]);
  return at;
}

GroupPrior GroupSurface::prior_at(const optimise::Vector& at) const {
  GroupPrior moved = prior_;
  for (std::size_t i = 0; i < moved.sd.size(); ++i) {
    moved.mean[i] += at[i] * prior_.sd[i];
    moved.sd[i] *= std::exp(at[moved.sd.size() + i]);
  }
  return moved;
}

Moments GroupSurface::moments_at(std::size_t member, const optimise::Vector& at) const {
  const StandIn& stand_in = members_[member];
  const Moments standard = posterior_at(stand_in, at);
  optimise::Vector fading(prior_.sd.size());
  for (std::size_t i = 0; i < fading.size(); ++i) fading[i] = std::exp(2 * std::min(at[fading.size() + i], 0.0));
  return {
      optimise::column(prior_.mean) + standard.mean.cwiseProduct(optimise::column(prior_.sd)),
      optimise::scaled(standard.covariance + optimise::scaled(stand_in.excess, fading), prior_.sd),
      stand_in.log_integral + standard.log_integral - posterior_at(stand_in, optimise::Vector(at.size())).log_integral};
}

std::vector<bool> GroupSurface::vanished_spreads() {
  const std::size_t size = prior_.sd.size();
  std::vector<optimise::Point> points(size + 1, {optimise::Vector(2 * size)});
  for (std::size_t i = 0; i < size; ++i) points[i].at[size + i] = -7;
  evaluate_all(points);
  std::vector<bool> vanished(size);
  for (std::size_t i = 0; i < size; ++i) vanished[i] = points[i].cost < points.back().cost + optimise::level_change;
  return vanished;
}

// With W = I − V for each member, the information is Σ W about the means and Σ W∘W / 2 about the variances. A member's
// mean moves by V for each unit of the first, and by V diag(m) for each of the second.
GroupSurface::Doubt GroupSurface::doubt() const {
  const Eigen::Index size = std::ssize(prior_.sd);
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(size, size);
  Eigen::MatrixXd on_means = Eigen::MatrixXd::Zero(size, size), on_variances = 1e-14 * identity;
  for (const StandIn& member : members_) {
    on_means += identity - member.covariance - member.excess;
    on_variances += (identity - member.covariance).cwiseAbs2() / 2;
  }
  const auto inverse = [&](const Eigen::MatrixXd& matrix) -> Eigen::MatrixXd {
    return Eigen::LLT<Eigen::MatrixXd>(matrix).solve(Eigen::MatrixXd::Identity(size, size));
  };
  const Eigen::MatrixXd of_means = inverse(optimise::made_definite(on_means, 1e-9));
  const Eigen::MatrixXd of_variances = inverse(on_variances);
  const Eigen::VectorXd units = optimise::column(prior_.sd).cwiseAbs2();
  Doubt doubt{of_means.diagonal().cwiseProduct(units)};
  for (const StandIn& member : members_) {
    const Eigen::MatrixXd both = of_means + optimise::scaled(of_variances, {member.mean.begin(), member.mean.end()});
    const Eigen::MatrixXd half = member.covariance.lazyProduct(both);
    doubt.of_members.emplace_back(half.cwiseProduct(member.covariance).rowwise().sum().cwiseProduct(units));
  }
  return doubt;
}

}  // namespace hunch
