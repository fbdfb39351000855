#include "runtime/optimise/search.hpp"

#include <algorithm>
#include <utility>

#include "runtime/optimise/curvature.hpp"

namespace hunch::optimise {
namespace {

// The weak Wolfe conditions, which also carry BFGS along creases (Lewis and Overton 2013).
constexpr double enough_descent = 1e-4;
constexpr double enough_flattening = 0.9;

constexpr double longest_first_try = 2;
constexpr int most_trials = 24;
constexpr double probe_size = 1e-6;

double largest_entry(const Vector& vector) { return vector.empty() ? 0 : column(vector).cwiseAbs().maxCoeff(); }

/// The multiple of `step` that takes `from` to a side of the box.
double room_for(const Box& box, std::size_t i, double from, double step) {
  if (step == 0) return impossible;
  return std::max(0.0, ((step > 0 ? box.upper[i] : box.lower[i]) - from) / step);
}

/// Where, between 0 and 1, the cubic with these slopes at the ends and this rise between them is lowest. May be NaN.
double cubic_minimum(double first_slope, double last_slope, double rise) {
  const double bend = first_slope + last_slope - 3 * rise;
  const double root = std::sqrt(bend * bend - first_slope * last_slope);
  return 1 - (last_slope + root - bend) / (last_slope - first_slope + 2 * root);
}

/// The Hessian, with its curvature raised along each direction in which Newton's step would be uphill or long.
Matrix restrained(const Matrix& hessian, const Vector& slope) {
  const Eigensystem system(hessian);
  const Eigen::VectorXd least = system.vectors.transpose().lazyProduct(column(slope)).cwiseAbs() / longest_first_try;
  return system.with_values(system.values.cwiseAbs().cwiseMax(least).cwiseMax(1e-9));
}

}  // namespace

Search::Search(const Box& box, Point start, double tolerance, std::optional<Matrix> hessian)
    : box_(&box), tolerance_(tolerance), best_(std::move(start)), trial_(best_), informed_(hessian) {
  if (hessian) {
    hessian_ = std::move(*hessian);
    steps_ = static_cast<int>(box.size());
  } else {
    forget_curvature();
  }
  plan_step();
}

double Search::progress() const {
  if (done_) return 0;
  if (in_bowl_ && unmeasured_steps() == 0) return std::max(gained_ / 10, -descent_);
  return steps_ > std::ssize(best_.at) ? std::max(gained_, -descent_) : impossible;
}

std::optional<Matrix> Search::bowl() const {
  if (!in_bowl_ || unmeasured_steps() > 0 || -descent_ > 2 * tolerance_) return std::nullopt;
  for (std::size_t i = 0; i < box_->size(); ++i) {
    if (box_->on_side(best_, i)) return std::nullopt;
  }
  return hessian_;
}

std::size_t Search::probes_wanted() const {
  if (trials_ >= 2 || !probed_.empty()) return 0;
  std::size_t count = 0;
  for (std::size_t i = 0; i < box_->size(); ++i) count += box_->on_side(trial_, i) ? 0 : 1;
  return count;
}

std::span<Point> Search::ask_probes() {
  probes_.resize(box_->size());
  for (std::size_t i = 0; i < box_->size(); ++i) {
    if (box_->on_side(trial_, i)) continue;
    Vector& at = probes_[probed_.size()].at = trial_.at;
    const double below = at[i] - box_->lower[i];
    const double above = box_->upper[i] - at[i];
    at[i] += (above < below ? -probe_size : probe_size) * std::min({1.0, 100 * below, 100 * above});
    probed_.push_back(i);
  }
  return {probes_.data(), probed_.size()};
}

/// Takes the Hessian from the probes about the trial, for the coordinates that they moved.
bool Search::take_probes() {
  Matrix measured = Matrix::Zero(probed_.size(), probed_.size());
  for (std::size_t p = 0; p < probed_.size(); ++p) {
    const double step = probes_[p].at[probed_[p]] - trial_.at[probed_[p]];
    if (step == 0 || !probes_[p].possible()) return false;
    for (std::size_t q = 0; q < probed_.size(); ++q) {
      const double half = (probes_[p].slope[probed_[q]] - trial_.slope[probed_[q]]) / step / 2;
      measured(p, q) += half;
      measured(q, p) += half;
    }
  }
  const Vector slope = part(trial_.slope, probed_);
  step_ = slope;
  factors_ = measured;
  in_bowl_ = solve_definite(factors_, step_) && largest_entry(step_) < longest_first_try;
  if (!in_bowl_) measured = restrained(measured, slope);
  for (std::size_t p = 0; p < probed_.size(); ++p) {
    for (std::size_t j = 0; j < box_->size(); ++j) hessian_(probed_[p], j) = hessian_(j, probed_[p]) = 0;
    for (std::size_t q = 0; q <= p; ++q)
      hessian_(probed_[p], probed_[q]) = hessian_(probed_[q], probed_[p]) = measured(p, q);
  }
  return true;
}

/// The next step is then one unit down the steepest slope.
void Search::forget_curvature() {
  double steepest = std::numeric_limits<double>::min();
  for (std::size_t i = 0; i < box_->size(); ++i) {
    if (!box_->holds(best_, i)) steepest = std::max(steepest, std::abs(best_.slope[i]));
  }
  hessian_ = steepest * Matrix::Identity(box_->size(), box_->size());
  informed_ = in_bowl_ = false;
}

void Search::plan_step() {
  if (!find_direction()) {
    forget_curvature();
    done_ = !find_direction();
  }
  descent_ = dot(best_.slope, direction_);
  const int most_steps = 200 + 30 * static_cast<int>(box_->size());
  done_ = done_ || -descent_ <= 2 * tolerance_ || stalls_ >= 3 || steps_ >= most_steps;
  if (done_) return;
  longest_ = impossible;
  for (std::size_t i = 0; i < box_->size(); ++i) {
    longest_ = std::min(longest_, room_for(*box_, i, best_.at[i], direction_[i]));
  }
  too_short_ = 0;
  too_long_ = impossible;
  trials_ = 0;
  try_length(std::min(1.0, longest_first_try / largest_entry(direction_)));
}

/// Heads for the minimum of the quadratic model. A coordinate that meets a side stays there, and the rest go on.
bool Search::find_direction() {
  direction_.assign(box_->size(), 0);
  moving_.clear();
  for (std::size_t i = 0; i < box_->size(); ++i) {
    if (!box_->holds(best_, i)) moving_.push_back(i);
  }
  while (!moving_.empty()) {
    step_.resize(moving_.size());
    for (std::size_t m = 0; m < moving_.size(); ++m) {
      step_[m] = -best_.slope[moving_[m]] - hessian_.col(moving_[m]).dot(column(direction_));
    }
    factors_ = hessian_(std::span(moving_), std::span(moving_));
    if (!solve_definite(factors_, step_)) return false;
    double share = 1;
    std::size_t stopped = moving_.size();
    for (std::size_t m = 0; m < moving_.size(); ++m) {
      const double room = room_for(*box_, moving_[m], best_.at[moving_[m]] + direction_[moving_[m]], step_[m]);
      if (room >= share) continue;
      share = room;
      stopped = m;
    }
    for (std::size_t m = 0; m < moving_.size(); ++m) direction_[moving_[m]] += share * step_[m];
    if (stopped == moving_.size()) break;
    const std::size_t i = moving_[stopped];
    direction_[i] = (step_[stopped] > 0 ? box_->upper[i] : box_->lower[i]) - best_.at[i];
    moving_.erase(moving_.begin() + static_cast<long>(stopped));
  }
  return true;
}

void Search::try_length(double length) {
  probed_.clear();
  length_ = std::min(length, longest_);
  for (std::size_t i = 0; i < box_->size(); ++i) {
    const double step = direction_[i];
    // A coordinate that reaches a side lands on it exactly.
    const bool arrives = length_ >= room_for(*box_, i, best_.at[i], step);
    trial_.at[i] = box_->clamp(arrives ? step * impossible : best_.at[i] + length_ * step, i);
  }
}

void Search::tell() {
  ++trials_;
  const bool descends = trial_.cost <= best_.cost + enough_descent * length_ * descent_ + best_.noise();
  if (!descends || (too_short_ > 0 && trial_.cost > short_point_.cost + best_.noise())) return shorten();
  const bool flattens = dot(trial_.slope, direction_) >= enough_flattening * descent_;
  if (flattens || length_ >= longest_ || trials_ >= most_trials) return accept(trial_);
  too_short_ = length_;
  short_point_ = trial_;
  try_length(too_long_ < impossible ? (too_short_ + too_long_) / 2 : 4 * length_);
}

void Search::shorten() {
  too_long_ = length_;
  if (too_short_ > 0) {
    return trials_ >= most_trials / 2 ? accept(short_point_) : try_length((too_short_ + too_long_) / 2);
  }
  if (trials_ >= most_trials || -descent_ * length_ < best_.noise()) {
    // What it had learned may be at fault; if it had learned nothing, there is no way down.
    stalls_ = informed_ ? stalls_ + 1 : 3;
    forget_curvature();
    return plan_step();
  }
  double share = 0.3;
  if (trial_.possible()) {
    const double lowest =
        cubic_minimum(descent_ * length_, dot(trial_.slope, direction_) * length_, trial_.cost - best_.cost);
    share = lowest > 0.1 ? std::min(lowest, 0.6) : 0.1;
  }
  try_length(share * length_);
}

void Search::accept(Point& point) {
  learn_curvature(point);
  if (&point == &trial_ && !probed_.empty() && take_probes()) {
    informed_ = true;
    measured_at_ = steps_ + 1;
  }
  probed_.clear();
  gained_ = best_.cost - point.cost;
  stalls_ = gained_ > best_.noise() ? 0 : stalls_ + 1;
  std::swap(best_, point);
  ++steps_;
  plan_step();
}

/// B ← B − B s sᵀ B / (sᵀ B s) + y yᵀ / (sᵀ y), for a step s that changed the slope by y.
void Search::learn_curvature(const Point& next) {
  const std::size_t size = box_->size();
  for (Vector* const scratch : {&step_, &change_, &expected_}) scratch->resize(size);
  for (std::size_t i = 0; i < size; ++i) {
    step_[i] = next.at[i] - best_.at[i];
    // The slope into a side may be huge, and says nothing about the coordinates that move.
    change_[i] = step_[i] == 0 && box_->holds(next, i) ? 0 : next.slope[i] - best_.slope[i];
  }
  const double found = dot(step_, change_);
  if (!(found > 1e-10 * std::sqrt(dot(step_, step_) * dot(change_, change_)))) return;
  if (!informed_) hessian_ = found / dot(step_, step_) * Matrix::Identity(size, size);
  informed_ = true;
  column(expected_) = hessian_.lazyProduct(column(step_));
  const double believed = dot(step_, expected_);
  // BFGS is slow to unlearn the steep walls that a search starts among, so it is scaled down too (Al-Baali 1998).
  const double scale = std::clamp(found / believed, 0.5, 1.0);
  for (std::size_t j = 0; j < size; ++j) {
    hessian_.col(j) =
        scale * (hessian_.col(j) - expected_[j] / believed * column(expected_)) + change_[j] / found * column(change_);
  }
}

}  // namespace hunch::optimise
