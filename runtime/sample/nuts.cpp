#include "runtime/sample/nuts.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hunch::sample {
namespace {

constexpr double divergent_energy = 1000;
constexpr double shortest_step = 0.002, longest_step = 1;

double log_of_sum(double a, double b) { return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b))); }

/// Adds the stretch `next` to the one that it continues. False if the two make a U-turn, or either does with the
/// nearest point of the other.
template <class Stretch>
bool join_stretches(Vector& sum, const Vector& first, const Vector& last, const Stretch& next) {
  std::array<double, 6> products{};
  for (std::size_t i = 0; i < sum.size(); ++i) {
    const double both = sum[i] + next.sum[i], early = sum[i] + next.first[i], late = next.sum[i] + last[i];
    products[0] += both * first[i];
    products[1] += both * next.last[i];
    products[2] += early * first[i];
    products[3] += early * next.first[i];
    products[4] += late * last[i];
    products[5] += late * next.last[i];
    sum[i] = both;
  }
  return std::ranges::all_of(products, [](double product) { return product > 0; });
}

}  // namespace

/// Half a kick by what the density adds to a standard normal, a rotation, and another half. Gives the energy.
double Nuts::leap(End& end, double direction) {
  const std::size_t size = kick_.size();
  double* const x = end.position.at.data();
  double* const p = end.momentum.data();
  const auto kick = [&] {
    const double* const slope = end.position.slope.data();
    for (std::size_t i = 0; i < size; ++i) p[i] += direction * kick_[i] * (slope[i] + x[i]);
  };
  kick();
  for (std::size_t i = 0; i < size; ++i) {
    const double sine = direction * sine_[i], cosine = cosine_[i], from = x[i], pace = p[i];
    x[i] = cosine * from + sine * pace;
    p[i] = cosine * pace - sine * from;
  }
  density_->evaluate(end.position);
  kick();
  return sum_of_products(size, p, p) / 2 - end.position.log_density;
}

bool Nuts::build(End& end, double direction, int depth, Stretch& stretch) {
  if (depth > 0) {
    Stretch& second = halves_[depth];
    if (!build(end, direction, depth - 1, stretch) || !build(end, direction, depth - 1, second)) return false;
    const bool onward = join_stretches(stretch.sum, stretch.first, stretch.last, second);
    stretch.last.swap(second.last);
    return onward;
  }
  const double weight = first_energy_ - leap(end, direction);
  result_.blocked = end.position.log_density == log_zero;
  if (result_.blocked) return false;
  ++result_.steps;
  result_.acceptance += acceptance(weight);
  result_.divergent = !(weight > -divergent_energy);
  if (result_.divergent) return false;
  added_weight_ = log_of_sum(added_weight_, weight);
  if (random_->uniform() < acceptance(weight - added_weight_)) {
    candidate_ = end.position;
    density_->shortlist();
  }
  stretch.sum = stretch.first = stretch.last = end.momentum;
  return true;
}

Transition Nuts::move(Density& density, Position& position, std::span<const double> steps, Random& random, int depth) {
  density_ = &density;
  random_ = &random;
  result_ = {};
  const std::size_t size = steps.size();
  for (Vector* const each : {&kick_, &cosine_, &sine_, &front_.momentum}) each->resize(size);
  for (std::size_t i = 0; i < size; ++i) {
    // A kick of the tangent of half the angle is exact for a constant force.
    const double tangent = steps[i] / 2, scale = 1 / (1 + tangent * tangent);
    kick_[i] = tangent;
    cosine_[i] = (1 - tangent * tangent) * scale;
    sine_[i] = 2 * tangent * scale;
  }
  random.fill_normal(front_.momentum);
  front_.position = position;
  back_ = front_;
  whole_.sum = front_.momentum;
  first_energy_ = sum_of_products(size, whole_.sum.data(), whole_.sum.data()) / 2 - position.log_density;
  double weight = 0;
  for (int doubling = 0; doubling < std::min(depth, deepest); ++doubling) {
    const bool forward = random.uniform() < 0.5;
    End& end = forward ? front_ : back_;
    whole_.last = end.momentum;
    added_weight_ = log_zero;
    if (!build(end, forward ? 1 : -1, doubling, added_)) break;
    if (random.uniform() < acceptance(added_weight_ - weight)) {
      std::swap(position, candidate_);
      density.choose();
    }
    weight = log_of_sum(weight, added_weight_);
    if (!join_stretches(whole_.sum, (forward ? back_ : front_).momentum, whole_.last, added_)) break;
  }
  // A wall says little about the step size: a path of any steps would reach it.
  result_.acceptance = result_.steps > 0 ? result_.acceptance / result_.steps : 0.5;
  return result_;
}

StepSize::StepSize(double first, double target)
    : anchor_(std::log(first)), target_(target), log_step_(anchor_), log_average_(anchor_) {}

void StepSize::learn(double acceptance) {
  ++count_;
  shortfall_ += (target_ - acceptance - shortfall_) / (count_ + 10);
  log_step_ = std::clamp(anchor_ - 5 * std::sqrt(count_) * shortfall_, std::log(shortest_step), std::log(longest_step));
  log_average_ += std::pow(count_, -0.75) * (log_step_ - log_average_);
}

double StepSize::next() const { return std::exp(log_step_); }

double StepSize::settled() const { return std::exp(log_average_); }

}  // namespace hunch::sample
