#include "runtime/sample/steps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace hunch::sample {
namespace {

constexpr double least_step = 0.01, walk_acceptance = 0.35;

struct Probe {
  double at, loglik, slope;
};

/// How far the change in log likelihood is from what the slopes predict.
double unexplained(const Probe& from, const Probe& to) {
  return std::abs(to.loglik - from.loglik - (to.at - from.at) * (from.slope + to.slope) / 2);
}

/// Halves an interval for each unit, toward what the slopes do not explain. Only a step survives that.
bool has_step(const Hierarchy& hierarchy, Likelihoods& likelihoods, const State& state, std::size_t param, double reach,
              Random& random) {
  Columns values = state.values.back();
  Scores scores = state.scores;
  const auto probe = [&](std::size_t n) { return Probe{values[param][n], scores.logliks[n], scores.slopes[param][n]}; };
  std::vector<std::pair<Probe, Probe>> ends;
  for (std::size_t n = 0; n < values.units; ++n) {
    ends.emplace_back(probe(n), probe(n));
    values[param][n] += reach * hierarchy.ranges[param].spread * random.normal();
  }
  std::vector<char> open(values.units, 1);
  for (int round = 0; round < 32; ++round) {
    likelihoods.evaluate(values, open, scores);
    for (std::size_t n = 0; n < values.units; ++n) {
      if (open[n] == 0) continue;
      auto& [near, far] = ends[n];
      const Probe middle = probe(n);
      const bool in_near_half =
          round == 0 || middle.loglik == log_zero || unexplained(near, middle) >= unexplained(middle, far);
      (in_near_half ? far : near) = middle;
      open[n] = static_cast<char>(unexplained(near, far) > least_step);
      values[param][n] = std::midpoint(near.at, far.at);
    }
    if (std::ranges::count(open, 1) == 0) return false;
  }
  for (std::size_t n = 0; n < values.units; ++n) {
    const auto& [near, far] = ends[n];
    const double change = std::abs(far.loglik - near.loglik);
    const double steepest = std::abs(far.at - near.at) * std::max(std::abs(near.slope), std::abs(far.slope));
    // A wall is no step, and nor is a cliff that the slopes see, or one that no draw would come near.
    const bool relevant = std::max(near.loglik, far.loglik) > state.scores.logliks[n] - 20;
    if (open[n] != 0 && std::isfinite(change) && change > 1000 * steepest && relevant) return true;
  }
  return false;
}

/// Sometimes far longer or shorter than the stride, as steps come at any distance.
double stride_noise(double log_stride, Random& random) {
  return std::exp(log_stride + 0.7 * random.normal()) * random.normal();
}

void walk_units(const Hierarchy& hierarchy, Likelihoods& likelihoods, std::size_t param, double* strides, double rate,
                State& state, State& trial, Random& random) {
  const Surroundings around = surroundings_in(hierarchy, state);
  Columns& values = trial.values.back();
  values = state.values.back();
  for (std::size_t n = 0; n < values.units; ++n) values[param][n] += stride_noise(strides[n], random);
  likelihoods.evaluate(values, {}, trial.scores);
  for (std::size_t n = 0; n < values.units; ++n) {
    const double chance = acceptance(trial.scores.logliks[n] + around.log_density(values, n) - state.scores.logliks[n] -
                                     around.log_density(state.values.back(), n));
    if (random.uniform() < chance) state.take_unit(trial, n);
    strides[n] += rate * (chance - walk_acceptance);
  }
}

/// Keeps each unit's distance from its mean, in sds.
void carry_units(const Hierarchy& hierarchy, std::size_t param, const State& state, State& trial) {
  for (std::size_t tier = 0; tier < hierarchy.tiers.size(); ++tier) {
    Columns before(hierarchy.tiers[tier].units, hierarchy.varying);
    Columns after = before;
    hierarchy.find_means(tier, state.group, tier > 0 ? &state.values[tier - 1] : nullptr, before);
    hierarchy.find_means(tier, trial.group, tier > 0 ? &trial.values[tier - 1] : nullptr, after);
    const double stretch =
        std::exp(hierarchy.log_sd(tier, param, trial.group) - hierarchy.log_sd(tier, param, state.group));
    for (std::size_t n = 0; n < before.units; ++n) {
      trial.values[tier][param][n] = after[param][n] + stretch * (state.values[tier][param][n] - before[param][n]);
    }
  }
}

Indices bearing_on(const Hierarchy& hierarchy, std::size_t param) {
  if (param >= hierarchy.varying) return {hierarchy.common[param - hierarchy.varying]};
  Indices numbers;
  for (const Tier& tier : hierarchy.tiers) {
    for (const Term& term : tier.terms) {
      if (term.param == param) numbers.push_back(term.coefficient);
    }
    if (!tier.log_sds.empty()) numbers.push_back(tier.log_sds[param]);
  }
  return numbers;
}

}  // namespace

Indices find_steps(const Hierarchy& hierarchy, Likelihoods& likelihoods, const State& state, Random& random) {
  // Few units need more tries to meet a step.
  const std::size_t tries = 2 + 24 / hierarchy.units();
  Indices stepped;
  for (std::size_t param = 0; param < hierarchy.params(); ++param) {
    for (std::size_t attempt = 0; attempt < tries; ++attempt) {
      if (!has_step(hierarchy, likelihoods, state, param, attempt % 2 == 0 ? 0.1 : 0.5, random)) continue;
      stepped.push_back(param);
      break;
    }
  }
  return stepped;
}

void walk(const Hierarchy& hierarchy, Likelihoods& likelihoods, std::size_t param, Strides& strides, double rate,
          State& state, State& trial, Random& random) {
  const bool varies = param < hierarchy.varying;
  if (varies) walk_units(hierarchy, likelihoods, param, strides.units[param], rate, state, trial, random);
  for (const std::size_t number : bearing_on(hierarchy, param)) {
    trial = state;
    trial.group[number] += stride_noise(strides.group[number], random);
    double slope = 0;
    double log_ratio = hierarchy.group[number].log_density(trial.group[number], slope) -
                       hierarchy.group[number].log_density(state.group[number], slope);
    if (std::isfinite(log_ratio)) {
      if (varies) carry_units(hierarchy, param, state, trial);
      trial.spread_common(hierarchy);
      likelihoods.evaluate(trial.values.back(), {}, trial.scores);
      log_ratio +=
          sum_over(hierarchy.units(), [&](std::size_t n) { return trial.scores.logliks[n] - state.scores.logliks[n]; });
    }
    const double chance = acceptance(log_ratio);
    if (random.uniform() < chance) std::swap(state, trial);
    strides.group[number] += rate * (chance - walk_acceptance);
  }
}

}  // namespace hunch::sample
