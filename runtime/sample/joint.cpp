#include "runtime/sample/joint.hpp"

#include <cmath>
#include <limits>

namespace hunch::sample {

Joint::Joint(const Hierarchy& hierarchy, Likelihoods& likelihoods, const Scales& scales)
    : hierarchy_(&hierarchy),
      likelihoods_(&likelihoods),
      scales_(&scales),
      group_slopes_(hierarchy.group.size()),
      upper_slopes_(hierarchy.tiers.front().units, hierarchy.varying) {
  for (std::size_t tier = 0; tier < hierarchy.tiers.size(); ++tier) {
    frames_.emplace_back(hierarchy, tier, scales.tiers[tier]);
  }
}

double Joint::log_prior(const Vector& group) {
  double sum = 0;
  for (std::size_t a = 0; a < group.size(); ++a) sum += hierarchy_->group[a].log_density(group[a], group_slopes_[a]);
  return sum;
}

void Joint::begin(State& state, Position& position) {
  state_ = &state;
  trial_ = state;
  const GroupScale& scale = scales_->group;
  Vector& at = position.at;
  at.resize(scale.moving.size());
  for (std::size_t a = 0; a < at.size(); ++a) {
    double rest = state.group[scale.moving[a]] - scale.centre[a];
    for (std::size_t b = 0; b < a; ++b) rest -= scale.root(a, b) * at[b];
    at[a] = rest / scale.root(a, a);
  }
  for (std::size_t tier = 0; tier < frames_.size(); ++tier) {
    const std::size_t first = at.size();
    at.resize(first + frames_[tier].size());
    frames_[tier].set(state);
    frames_[tier].standardise(state.values[tier], at.data() + first);
  }
  position.slope.resize(at.size());
  position.log_density = log_prior(state.group);
  finish(state, position);
}

void Joint::evaluate(Position& position) {
  const GroupScale& scale = scales_->group;
  const double* at = position.at.data();
  for (std::size_t a = 0; a < scale.moving.size(); ++a) {
    trial_.group[scale.moving[a]] = scale.centre[a] + sum_of_products(a + 1, scale.root.row(a), at);
  }
  position.log_density = log_prior(trial_.group);
  if (!std::isfinite(position.log_density)) return;
  at += scale.moving.size();
  for (std::size_t tier = 0; tier < frames_.size(); ++tier) {
    frames_[tier].set(trial_);
    frames_[tier].place(at, trial_.values[tier]);
    at += frames_[tier].size();
  }
  trial_.spread_common(*hierarchy_);
  likelihoods_->evaluate(trial_.values.back(), {}, trial_.scores);
  finish(trial_, position);
}

void Joint::finish(const State& state, Position& position) {
  std::size_t first = position.at.size();
  upper_slopes_.zero();
  densities_ = state.scores.logliks;
  for (std::size_t tier = frames_.size(); tier-- > 0;) {
    Frame& frame = frames_[tier];
    first -= frame.size();
    double* const slopes = position.slope.data() + first;
    const bool last = tier + 1 == frames_.size();
    if (!last) densities_.assign(hierarchy_->tiers[tier].units, 0);
    frame.pull(state.values[tier], last ? state.scores.slopes : upper_slopes_, densities_.data(), slopes);
    position.log_density += sum_over(densities_.size(), [&](std::size_t n) { return densities_[n]; }) +
                            frame.pull_group(state.values[tier], position.at.data() + first, slopes, group_slopes_,
                                             tier > 0 ? &upper_slopes_ : nullptr);
  }
  for (std::size_t c = 0; c < hierarchy_->common.size(); ++c) {
    const double* const slopes = state.scores.slopes[hierarchy_->varying + c];
    group_slopes_[hierarchy_->common[c]] += sum_over(hierarchy_->units(), [=](std::size_t n) { return slopes[n]; });
  }
  const GroupScale& scale = scales_->group;
  for (std::size_t b = 0; b < scale.moving.size(); ++b) {
    position.slope[b] = 0;
    for (std::size_t a = b; a < scale.moving.size(); ++a) {
      position.slope[b] += scale.root(a, b) * group_slopes_[scale.moving[a]];
    }
  }
  // Overflow must not pass for a density that is certain to be accepted.
  if (position.log_density == -log_zero) position.log_density = std::numeric_limits<double>::quiet_NaN();
}

}  // namespace hunch::sample
