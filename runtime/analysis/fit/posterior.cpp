#include "runtime/analysis/fit/posterior.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

namespace hunch {

using optimise::Matrix;
using optimise::Minimum;
using optimise::Point;
using optimise::Vector;

namespace {

/// The Jacobian vanishes on a bound, so the mode on the line lies about one fall of the posterior inside it.
Vector moved_inside(const Posterior& declared, const Point& point, const Matrix& hessian) {
  Vector values = declared.values(point.at);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Coordinate& axis = declared.axes()[i];
    const double slope = point.slope[i] / axis.value(point.at[i]).slope;
    const double margin = 1 / (std::abs(slope) + std::sqrt(std::abs(hessian(i, i))) + 3 / axis.span(values[i]));
    values[i] = std::clamp(values[i], axis.prior().lower() + margin, axis.prior().upper() - margin);
  }
  return values;
}

/// The likelihood's Hessian, carried over to the line.
Matrix guess_hessian(const Posterior& on_line, const Point& point, const Matrix& data_hessian) {
  const Vector data_slope = on_line.data_slope(point);
  Vector stretches(point.at.size());
  for (std::size_t i = 0; i < stretches.size(); ++i) stretches[i] = on_line.axes()[i].value(point.at[i]).slope;
  Matrix hessian = optimise::scaled(data_hessian, stretches);
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    const Coordinate& axis = on_line.axes()[i];
    hessian(i, i) += axis.weight_curvature(point.at[i]) + data_slope[i] * stretches[i] * axis.bend(point.at[i]);
  }
  return optimise::made_definite(hessian, 0.25);
}

}  // namespace

Posterior::Posterior(Likelihood& likelihood, std::vector<Coordinate> axes)
    : likelihood_(&likelihood), axes_(std::move(axes)) {
  for (const Coordinate& axis : axes_) {
    box_.lower.push_back(axis.lower());
    box_.upper.push_back(axis.upper());
  }
}

void Posterior::evaluate(std::span<Point* const> points) {
  const std::size_t size = axes_.size();
  values_.clear();
  stretches_.clear();
  for (const Point* const point : points) {
    for (std::size_t i = 0; i < size; ++i) {
      const Sloped x = axes_[i].value(point->at[i]);
      values_.push_back(x.value);
      stretches_.push_back(x.slope);
    }
  }
  logliks_.resize(points.size());
  slopes_.resize(values_.size());
  likelihood_->evaluate(values_, logliks_, slopes_);
  for (std::size_t p = 0; p < points.size(); ++p) {
    Point& point = *points[p];
    point.cost = -logliks_[p];
    point.slope.resize(size);
    for (std::size_t i = 0; i < size; ++i) {
      const Sloped weight = axes_[i].log_weight(point.at[i]);
      point.cost -= weight.value;
      point.slope[i] = -slopes_[p * size + i] * stretches_[p * size + i] - weight.slope;
    }
    if (!std::isfinite(point.cost + optimise::dot(point.slope, point.slope))) point.cost = optimise::impossible;
    for (std::size_t i = 0; i < size && point.possible(); ++i) {
      if (box_.on_side(point, i)) note_if_steep(point, i, values_[p * size + i], slopes_[p * size + i]);
    }
  }
}

void Posterior::note_if_steep(const Point& point, std::size_t axis, double value, double loglik_slope) {
  const double bound = axes_[axis].nearer_bound(point.at[axis]);
  if (std::isinf(bound) || loglik_slope * (bound - value) < steep_gain) return;
  const auto known = std::ranges::find_if(
      steep_bounds_, [&](const Bound& other) { return other.axis == axis && other.value == bound; });
  if (known == steep_bounds_.end()) {
    steep_bounds_.push_back({axis, bound, point});
  } else if (point.cost < known->beside.cost) {
    known->beside = point;
  }
}

Vector Posterior::reach(const Vector& at) const {
  Vector result(at.size());
  for (std::size_t i = 0; i < at.size(); ++i) {
    const Sloped x = axes_[i].value(at[i]);
    result[i] = axes_[i].span(x.value) / x.slope;
  }
  return result;
}

std::vector<double> Posterior::values(const Vector& at) const {
  std::vector<double> result(at.size());
  for (std::size_t i = 0; i < at.size(); ++i) result[i] = axes_[i].value(at[i]).value;
  return result;
}

Vector Posterior::coordinates(std::span<const double> values) const {
  Vector at(values.size());
  for (std::size_t i = 0; i < at.size(); ++i) at[i] = axes_[i].coordinate(values[i]);
  return at;
}

Vector Posterior::data_slope(const Point& point) const {
  Vector slope = point.slope;
  for (std::size_t i = 0; i < slope.size(); ++i) {
    slope[i] = (slope[i] + axes_[i].log_weight(point.at[i]).slope) / axes_[i].value(point.at[i]).slope;
  }
  return slope;
}

Matrix Posterior::data_hessian(const Minimum& minimum) const {
  const Point& point = minimum.point;
  Matrix hessian = minimum.curvature.hessian;
  Vector shrinks(axes_.size());
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    const double at = point.at[i];
    hessian(i, i) -=
        axes_[i].weight_curvature(at) + (point.slope[i] + axes_[i].log_weight(at).slope) * axes_[i].bend(at);
    shrinks[i] = 1 / axes_[i].value(at).slope;
  }
  return optimise::scaled(hessian, shrinks);
}

std::optional<double> laplace_integral(const optimise::Box& box, const Minimum& minimum) {
  if (!minimum.converged || minimum.curvature.shape != optimise::Shape::smooth) return std::nullopt;
  for (std::size_t i = 0; i < box.size(); ++i) {
    if (box.on_side(minimum.point, i)) return std::nullopt;
  }
  const auto spread = optimise::spread_of(minimum.curvature.hessian);
  if (!spread) return std::nullopt;
  const auto size = static_cast<double>(box.size());
  return -minimum.point.cost + (size * std::log(2 * std::numbers::pi) - spread->log_determinant) / 2;
}

std::optional<double> laplace_evidence(Posterior& on_line, const Posterior& declared, const Minimum& best,
                                       std::span<const Point> rivals, optimise::Draws& draws) {
  constexpr std::size_t most_starts = 4;
  constexpr double close = 5;
  const bool smooth = best.curvature.shape == optimise::Shape::smooth;
  const Matrix hessian = declared.data_hessian(best);
  std::vector<Point> starts{{on_line.coordinates(moved_inside(declared, best.point, hessian))}};
  for (const Point& rival : rivals) {
    if (starts.size() == most_starts || rival.cost > best.point.cost + close) break;
    starts.push_back({on_line.coordinates(moved_inside(declared, rival, hessian))});
  }
  on_line.evaluate_all(starts);
  if (!starts[0].possible()) {
    starts[0].at = on_line.coordinates(declared.values(best.point.at));
    on_line.evaluate_all({starts.data(), 1});
  }
  optimise::Race race(on_line);
  for (const Point& start : starts) {
    if (start.possible())
      race.enter(start, smooth ? std::optional(guess_hessian(on_line, start, hessian)) : std::nullopt);
  }
  if (race.running() == 0) return std::nullopt;
  return laplace_integral(on_line.box(), optimise::settle(on_line, race.finish(), draws));
}

}  // namespace hunch
