// The moves that make a draw, and a chain's saved form.
#include "runtime/sample/chain.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "runtime/sample/centred.hpp"

namespace hunch::sample {
namespace {

constexpr int leaps = 2;  ///< In each of the short paths.
constexpr double short_acceptance = 0.75;

/// Writes numbers, or reads them back.
struct Archive {
  Vector numbers;
  bool reading = false, sound = true;
  std::size_t used = 0;

  template <class Number>
  requires std::is_arithmetic_v<Number>
  void one(Number& number) {
    if (!reading) return numbers.push_back(static_cast<double>(number));
    sound = sound && used < numbers.size();
    number = sound ? static_cast<Number>(numbers[used++]) : Number{};
  }
  std::size_t length(std::size_t size) {
    one(size);
    sound = sound && (!reading || size <= numbers.size());
    return sound ? size : 0;
  }
  template <class Item>
  void one(std::vector<Item>& items) {
    items.resize(length(items.size()));
    for (Item& item : items) one(item);
  }
  void one(Matrix& matrix) {
    const std::size_t size = length(matrix.size());
    if (reading) matrix = Matrix(size);
    for (std::size_t cell = 0; cell < size * size; ++cell) one(matrix(cell / size, cell % size));
  }
  void one(Columns& columns) { all(columns.units, columns.count, columns.cells); }
  void one(StandIns& each) { all(each.moving, each.precision, each.shift, each.cross); }
  void one(Mode& mode) { all(mode.at, mode.root, mode.log_determinant, mode.log_mass, mode.share); }
  template <class... Items>
  void all(Items&... items) {
    (one(items), ...);
  }
};

/// Larger for a step that was far too long, so that a poor first guess is soon put right.
double step_change(double rate, double chance) { return rate * (chance < 1e-6 ? -1.2 : chance - short_acceptance); }

}  // namespace

Chain::Chain(const Hierarchy& hierarchy, Likelihoods& likelihoods, std::uint64_t seed, long number)
    : hierarchy_(&hierarchy),
      likelihoods_(&likelihoods),
      key_(Random(seed, number)()),
      random_(key_),
      state_(hierarchy),
      trial_(hierarchy),
      scales_{{}, std::vector<StandIns>(hierarchy.tiers.size())},
      joint_(hierarchy, *this, scales_) {}

void Chain::evaluate(const Columns& values, std::span<const char> wanted, Scores& scores) {
  likelihoods_->evaluate(values, wanted, scores);
  for (std::size_t j = 0; j < hierarchy_->separate.size(); ++j) {
    const Marginal& prior = hierarchy_->separate[j];
    for (std::size_t n = 0; n < values.units; ++n) {
      if (!wanted.empty() && wanted[n] == 0) continue;
      double slope = 0;
      const double distance = (values[j][n] - prior.centre) / prior.spread;
      const double added = prior.log_density(values[j][n], slope) + distance * distance / 2;
      const bool possible = std::isfinite(added + slope);
      scores.logliks[n] = possible ? scores.logliks[n] + added : log_zero;
      if (possible) scores.slopes[j][n] += slope + distance / prior.spread;
    }
  }
}

/// Hamiltonian Monte Carlo for each unit, with a step and a verdict of its own, and the rotation that NUTS uses.
void Chain::move_units(double rate) {
  Frame& frame = joint_.last_frame();
  if (frame.size() == 0) return;
  const std::size_t units = hierarchy_->units();
  Vector& at = position_.at;
  Vector& slope = position_.slope;
  for (Vector* const each : {&at, &slope, &momentum_}) each->resize(frame.size());
  Columns scratch(units, 5);
  double *const kicks = scratch[0], *const cosines = scratch[1], *const sines = scratch[2];
  const auto each_coordinate = [&](const auto& action) {
    for (std::size_t first = 0; first < at.size(); first += units) {
      double* const x = at.data() + first;
      double* const p = momentum_.data() + first;
      const double* const force = slope.data() + first;
      for (std::size_t n = 0; n < units; ++n) action(n, x[n], p[n], force[n]);
    }
  };
  const auto weigh = [&](const State& state, double* densities) {
    std::ranges::copy(state.scores.logliks, densities);
    frame.pull(state.values.back(), state.scores.slopes, densities, slope.data());
  };
  for (std::size_t n = 0; n < units; ++n) {
    // Now and then much shorter, which gets a unit out of a narrow place.
    const double draw = random_.uniform();
    kicks[n] = std::exp(log_unit_steps_[n]) * (draw < 0.12 ? 0.1 + 2 * draw : 0.55 + 0.7 * draw) / 2;
    cosines[n] = (1 - squared(kicks[n])) / (1 + squared(kicks[n]));
    sines[n] = kicks[n] * (1 + cosines[n]);
  }
  frame.set(state_);
  frame.standardise(state_.values.back(), at.data());
  random_.fill_normal(momentum_);
  double *const before = scratch[3], *const after = scratch[4];
  weigh(state_, before);
  each_coordinate([=](std::size_t n, double, double p, double) { before[n] -= p * p / 2; });
  trial_.values.back() = state_.values.back();
  // A path may cross an impossible place, where the likelihood has no slope, but not end in one.
  for (int leap = 0; leap < leaps; ++leap) {
    each_coordinate([=](std::size_t n, double& x, double& p, double force) {
      const double kicked = p + kicks[n] * (force + x);
      p = cosines[n] * kicked - sines[n] * x;
      x = cosines[n] * x + sines[n] * kicked;
    });
    frame.place(at.data(), trial_.values.back());
    evaluate(trial_.values.back(), {}, trial_.scores);
    weigh(trial_, after);
    each_coordinate([=](std::size_t n, double x, double& p, double force) { p += kicks[n] * (force + x); });
  }
  each_coordinate([=](std::size_t n, double, double p, double) { after[n] -= p * p / 2; });
  for (std::size_t n = 0; n < units; ++n) {
    const double chance = acceptance(after[n] - before[n]);
    if (random_.uniform() < chance) state_.take_unit(trial_, n);
    if (rate == 0) continue;
    roughness_[n] += 0.01 * ((1 - chance) * std::exp(-2 * log_unit_steps_[n]) - roughness_[n]);
    log_unit_steps_[n] = std::min(log_unit_steps_[n] + step_change(rate, chance), std::log(2.4 / leaps));
  }
}

/// Hamiltonian Monte Carlo for the group, which carries each unit along at its standardised values.
void Chain::move_group(double rate) {
  const std::size_t size = scales_.group.moving.size();
  if (size == 0) return;
  joint_.begin(state_, position_);
  momentum_.resize(size);
  random_.fill_normal(momentum_);
  const auto energy = [&] { return squared_length(momentum_) / 2 - position_.log_density; };
  const double before = energy();
  const double draw = random_.uniform();
  const double step = std::exp(log_group_step_) * (draw < 0.1 ? 0.1 + 4 * draw : 0.65 + 0.55 * draw);
  for (int leap = 0; leap < leaps && std::isfinite(position_.log_density); ++leap) {
    for (std::size_t a = 0; a < size; ++a) {
      momentum_[a] += step / 2 * position_.slope[a];
      position_.at[a] += step * momentum_[a];
    }
    joint_.evaluate(position_);
    for (std::size_t a = 0; a < size; ++a) momentum_[a] += step / 2 * position_.slope[a];
  }
  const double chance = acceptance(before - energy());
  if (random_.uniform() < chance) {
    joint_.shortlist();
    joint_.choose();
  }
  log_group_step_ = std::min(log_group_step_ + step_change(rate, chance), std::log(2.4 / leaps));
}

void Chain::sweep(double rate) {
  if (hierarchy_->varying > 0) {
    jump(*this, surroundings_in(*hierarchy_, state_), modes_, state_, trial_, random_);
  }
  move_units(rate);
  for (const std::size_t param : stepped_) walk(*hierarchy_, *this, param, strides_, rate, state_, trial_, random_);
  update_centred(*hierarchy_, state_, random_);
  move_group(rate);
  update_centred(*hierarchy_, state_, random_);
}

Transition Chain::move_all(double step) {
  if (paces_.empty()) return {.acceptance = 1};
  joint_.begin(state_, position_);
  steps_ = paces_;
  // Steps of one size could keep in time with the rotation.
  const double varied = step * (0.85 + 0.3 * random_.uniform());
  for (double& each : steps_) each *= varied;
  return nuts_.move(joint_, position_, steps_, random_, depth_);
}

bool Chain::draw() {
  random_ = Random(key_, ++drawn_);
  const bool divergent = move_all(step_).divergent;
  sweep(0);
  return divergent;
}

template <class Archive>
void Chain::visit(Archive& archive) {
  archive.all(drawn_, state_.group, state_.values, state_.scores.logliks, state_.scores.slopes, scales_.group.moving,
              scales_.group.centre, scales_.group.root, scales_.tiers, modes_, stepped_, strides_.units, strides_.group,
              log_unit_steps_, paces_, log_group_step_, step_, depth_);
}

Vector Chain::save() {
  Archive archive;
  visit(archive);
  return std::move(archive.numbers);
}

bool Chain::restore(const Vector& saved) {
  Archive archive{.numbers = saved, .reading = true};
  visit(archive);
  return archive.sound && archive.used == saved.size() && state_.group.size() == trial_.group.size() &&
         state_.scores.slopes.cells.size() == trial_.scores.slopes.cells.size();
}

}  // namespace hunch::sample
