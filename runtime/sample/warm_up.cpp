// How a chain starts, and tunes itself.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "runtime/sample/centred.hpp"
#include "runtime/sample/chain.hpp"
#include "runtime/sample/tuning.hpp"

namespace hunch::sample {
namespace {

constexpr int first_starts = 6, later_starts = 14;

/// A window of warm-up, and what is done at its end.
struct Stage {
  double end;  ///< As a share of the whole.
  bool nuts = false, tunes_units = true, scouts = false;
};

constexpr std::array<Stage, 8> stages{{{.end = 0.03},
                                       {.end = 0.07},
                                       {.end = 0.12},
                                       {.end = 0.2, .scouts = true},
                                       {.end = 0.35},
                                       {.end = 0.8},
                                       {.end = 0.88, .nuts = true, .tunes_units = false},
                                       {.end = 1, .nuts = true, .tunes_units = false}}};

Vector picked(const Vector& all, const Indices& chosen) {
  Vector some;
  for (const std::size_t i : chosen) some.push_back(all[i]);
  return some;
}

Indices all_but(std::size_t count, const Indices& left_out) {
  Indices kept;
  for (std::size_t i = 0; i < count; ++i) {
    if (std::ranges::count(left_out, i) == 0) kept.push_back(i);
  }
  return kept;
}

}  // namespace

/// Tries the declared values first, and then points ever further from them.
void Chain::find_possible_values(const Surroundings& broad) {
  constexpr int attempts = 400, for_each_common = 40;
  const Hierarchy& hierarchy = *hierarchy_;
  std::vector<char> lacking(hierarchy.units(), 1);
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const int round = attempt / for_each_common;
    if (attempt % for_each_common == 0 && !hierarchy.common.empty()) {
      for (std::size_t c = 0; c < hierarchy.common.size(); ++c) {
        const Range& range = hierarchy.ranges[hierarchy.varying + c];
        const Marginal& prior = hierarchy.group[hierarchy.common[c]];
        const double value = range.start + (round == 1 ? 0 : 0.3 + 0.1 * round) * range.spread * random_.normal();
        double slope = 0;
        state_.group[hierarchy.common[c]] = std::isfinite(prior.log_density(value, slope)) ? value : prior.centre;
      }
      state_.spread_common(hierarchy);
      std::ranges::fill(lacking, 1);
    }
    trial_.values = state_.values;
    const double reach = 2.0 * (attempt % for_each_common) / for_each_common;
    for (std::size_t j = 0; j < hierarchy.varying; ++j) {
      for (std::size_t n = 0; n < lacking.size(); ++n) {
        trial_.values.back()[j][n] = hierarchy.ranges[j].start + reach * broad.sds[j] * random_.normal();
      }
    }
    evaluate(trial_.values.back(), lacking, trial_.scores);
    for (std::size_t n = 0; n < lacking.size(); ++n) {
      if (lacking[n] == 0 || trial_.scores.logliks[n] == log_zero) continue;
      state_.take_unit(trial_, n);
      lacking[n] = 0;
    }
    if (std::ranges::count(lacking, 1) == 0) return;
  }
  throw ImpossibleUnit(std::ranges::find(lacking, 1) - lacking.begin());
}

void Chain::take_stand_ins_from_modes(const Surroundings& around) {
  StandIns& stand_ins = scales_.tiers.back();
  const Indices& moving = stand_ins.moving;
  const Vector sds = picked(around.sds, moving);
  for (std::size_t n = 0; n < modes_.size(); ++n) {
    if (modes_[n].empty()) continue;
    const Mode& mode = modes_[n][0];
    Matrix curvature(moving.size());
    for (std::size_t i = 0; i < moving.size(); ++i) {
      for (std::size_t j = 0; j < moving.size(); ++j) {
        curvature(i, j) =
            sum_of_products(mode.at.size(), mode.root.row(moving[i]), mode.root.row(moving[j])) * sds[i] * sds[j];
      }
    }
    curvature = clipped(curvature, 1.001);
    for (std::size_t i = 0; i < moving.size(); ++i) {
      stand_ins.shift[i][n] = (mode.at[moving[i]] - around.means[moving[i]][n]) / squared(sds[i]);
      for (std::size_t j = 0; j < moving.size(); ++j) {
        const double cell = (curvature(i, j) - (i == j ? 1 : 0)) / (sds[i] * sds[j]);
        if (j <= i) stand_ins.precision[in_triangle(i, j)][n] = cell;
        stand_ins.shift[i][n] += cell * mode.at[moving[j]];
      }
    }
  }
}

void Chain::find_start() {
  const Hierarchy& hierarchy = *hierarchy_;
  const std::size_t units = hierarchy.units();
  for (std::size_t a = 0; a < state_.group.size(); ++a) state_.group[a] = hierarchy.group[a].centre;
  Surroundings broad{{units, hierarchy.varying}, {}};
  for (std::size_t j = 0; j < hierarchy.varying; ++j) {
    std::fill_n(broad.means[j], units, hierarchy.ranges[j].centre);
    broad.sds.push_back(hierarchy.ranges[j].spread);
  }
  if (!hierarchy.separate.empty()) broad = surroundings_in(hierarchy, state_);
  find_possible_values(broad);
  modes_ = find_modes(*this, broad, state_.values.back(), {}, first_starts, random_);
  for (int i = 0; i < 8; ++i) jump(*this, broad, modes_, state_, trial_, random_);
  stepped_ = find_steps(hierarchy, *this, state_, random_);

  for (std::size_t tier = 0; tier < hierarchy.tiers.size(); ++tier) {
    const bool last = tier + 1 == hierarchy.tiers.size();
    scales_.tiers[tier] = StandIns(hierarchy.tiers[tier].units, all_but(hierarchy.varying, last ? stepped_ : Indices()),
                                   hierarchy.common.size());
  }
  take_stand_ins_from_modes(broad);
  for (int i = 0; i < 10; ++i) update_centred(hierarchy, state_, random_);
  tune_upper_tier(hierarchy, state_.group, state_, scales_);

  Indices held;
  for (const std::size_t param : stepped_) {
    if (param >= hierarchy.varying) held.push_back(hierarchy.common[param - hierarchy.varying]);
  }
  GroupScale& scale = scales_.group;
  scale.moving = all_but(state_.group.size(), held);
  scale.centre = picked(state_.group, scale.moving);
  scale.root = Matrix(scale.moving.size());
  const double shrink = 0.5 / std::sqrt(static_cast<double>(units));
  for (std::size_t a = 0; a < scale.moving.size(); ++a) {
    scale.root(a, a) = shrink * hierarchy.group[scale.moving[a]].spread;
  }
  strides_ = {{units, hierarchy.varying}, {}};
  for (std::size_t j = 0; j < hierarchy.varying; ++j) std::fill_n(strides_.units[j], units, std::log(broad.sds[j] / 4));
  for (const Marginal& prior : hierarchy.group) strides_.group.push_back(std::log(shrink * prior.spread));
  log_unit_steps_.assign(units, -0.7);
  roughness_.assign(units, 0);
}

/// Looks for modes again, now that the group is roughly known. A unit may go wherever its parent could.
void Chain::scout(const Vector& group) {
  State typical = state_;
  typical.group = group;
  const bool nested = hierarchy_->tiers.size() > 1;
  if (nested) hierarchy_->find_means(0, group, nullptr, typical.values[0]);
  Surroundings around = surroundings_in(*hierarchy_, typical);
  for (std::size_t j = 0; nested && j < around.sds.size(); ++j) {
    around.sds[j] = std::hypot(around.sds[j], std::exp(hierarchy_->log_sd(0, j, group)));
  }
  modes_ = find_modes(*this, around, state_.values.back(), modes_, later_starts, random_);
}

/// A unit that needs short steps by itself is slowed down in NUTS, so that it does not hold all the others back.
void Chain::set_paces() {
  paces_.assign(scales_.group.moving.size(), 1);
  if (scales_.tiers.size() > 1) paces_.resize(paces_.size() + scales_.tiers[0].shift.cells.size(), 1);
  // The error in energy grows as the roughness times the squared step. A unit that is all but Gaussian costs nothing.
  Vector sorted = roughness_;
  std::ranges::sort(sorted);
  const double usual = std::max(sorted[sorted.size() / 2], 0.05);
  for (std::size_t j = 0; j < scales_.tiers.back().moving.size(); ++j) {
    for (const double own : roughness_) paces_.push_back(std::sqrt(usual / std::max(usual, own)));
  }
}

void Chain::warm_up(long iterations, double acceptance, const std::function<void()>& tick) {
  find_start();
  StepSize step(0.4, acceptance);
  double paths = 0, leaps_taken = 0;
  long done = 0;
  for (const Stage& stage : stages) {
    const long length = std::lround(stage.end * static_cast<double>(iterations)) - done;
    Window window(*hierarchy_, scales_);
    if (stage.nuts) set_paces();
    for (long i = 0; i < length; ++i, ++done) {
      if (stage.nuts) {
        const Transition transition = move_all(step.next());
        step.learn(transition.acceptance);
        ++paths;
        leaps_taken += transition.steps;
      }
      sweep((stage.nuts ? 0.3 : 1) / std::sqrt(static_cast<double>(i + 3)));
      if (tick) tick();
      if (&stage == &stages.back()) continue;
      joint_.begin(state_, position_);
      window.add(state_, joint_.group_slopes());
    }
    if (length < 2 || !stage.tunes_units) continue;
    window.tune_group();
    window.tune_units(state_);
    if (stage.scouts) scout(window.typical_group());
    // The steps were those of the old scales.
    if (stage.end < 0.3) log_group_step_ = std::max(log_group_step_, -1.0);
    for (double& own : log_unit_steps_) own = std::max(own, -3.0);
  }
  step_ = step.settled();
  // Paths that turn within a few periods show that no direction is slow. Half a period is then enough, and NUTS would
  // often go on to twice that.
  if (leaps_taken * step_ < 20 * paths) depth_ = static_cast<int>(std::ceil(std::log2(2.4 / step_ + 1)));
}

}  // namespace hunch::sample
