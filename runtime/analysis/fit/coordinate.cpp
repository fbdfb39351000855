#include "runtime/analysis/fit/coordinate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace hunch {
namespace {

constexpr int tabled_quantiles = 32;
/// Parameters stay below this, so that their squares are finite.
constexpr double largest_value = 1e100;

/// A little way from a bound, toward `side`, and not so little as to round back to it.
double inset(double bound, double distance, double side) {
  if (std::isinf(bound)) return -side * largest_value;
  return bound + side * std::max(distance, 8 * std::numeric_limits<double>::epsilon() * std::abs(bound));
}

double log_odds(double p) { return std::log(p / (1 - p)); }

}  // namespace

Coordinate::Coordinate(const ParamInfo& param)
    : prior_(param), centre_(std::clamp(param.value, prior_.lower(), prior_.upper())), chart_(link()) {
  const double width = prior_.upper() - prior_.lower();
  const double from_bound = std::min(centre_ - prior_.lower(), prior_.upper() - centre_);
  typical_ = std::max(1.0, std::abs(centre_));
  if (from_bound > 0) typical_ = std::min(typical_, from_bound);
  if (!prior_.flat()) {
    for (int i = 0; i <= tabled_quantiles; ++i)
      quantiles_.push_back(prior_.quantile((i + 0.1) / (tabled_quantiles + 0.2)));
    const double quartiles = from_prior(0.75) - from_prior(0.25);
    if (std::isinf(width) && quartiles > 0) typical_ = std::min(quartiles, std::max(1.0, std::abs(centre_)));
  }
  typical_ = std::min(typical_, width / 2);
  remote_ = from_bound > 100 * typical_;
  if (remote_) unit_ = typical_ / chart_.from_line(chart_.to_line(centre_)).slope;
}

void Coordinate::set_range(double least, double most) {
  least_ = least;
  most_ = most;
  lower_ = chart_.to_line(least) / unit_;
  upper_ = chart_.to_line(most) / unit_;
}

Coordinate Coordinate::declared(const FreeParam& param) {
  Coordinate axis(param);
  if (param.simplex >= 0 && param.prior)
    axis.powers_ = {param.prior->first - 1, param.prior->second - 1 - param.later_sticks};
  const double lower = axis.link().lower;
  const double upper = axis.link().upper;
  // A declared value close to a bound says that small distances from it matter.
  const auto margin = [&](double bound) {
    const double usual = std::isinf(upper - lower) ? axis.typical_ / 4 : (upper - lower) / 16;
    return axis.centre_ == bound ? usual : std::min(usual, std::abs(axis.centre_ - bound) / 4);
  };
  axis.chart_ = {std::isinf(lower) ? lower : inset(lower, margin(lower), -1),
                 std::isinf(upper) ? upper : inset(upper, margin(upper), 1)};
  if (axis.remote_) {
    axis.chart_ = {-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
    axis.unit_ = axis.typical_;
  }
  // On the bound itself a derivative can vanish though it is steep just inside, as at a prior count of zero.
  axis.set_range(inset(lower, 1e-9 * margin(lower), 1), inset(upper, 1e-9 * margin(upper), -1));
  return axis;
}

Coordinate Coordinate::on_line(const ParamInfo& param) {
  Coordinate axis(param);
  axis.jacobian_ = true;
  const double nearest = 1e-30 * axis.typical_;
  axis.set_range(inset(axis.prior_.lower(), nearest, 1), inset(axis.prior_.upper(), nearest, -1));
  return axis;
}

Coordinate Coordinate::in_group(const ParamInfo& param, double mean, double sd) {
  ParamInfo range = param;
  const Prior declared(param);
  range.lower = declared.lower();
  range.upper = declared.upper();
  range.prior.reset();
  Coordinate axis = on_line(range);
  axis.group_ = {mean, sd};
  axis.unit_ = std::isinf(range.lower) && std::isinf(range.upper) ? sd : std::min(sd, 1.0);
  axis.set_range(axis.least_, axis.most_);
  return axis;
}

Sloped Coordinate::value(double coordinate) const {
  const Sloped x = chart_.from_line(coordinate * unit_);
  const double inside = coordinate <= lower_ ? least_ : coordinate >= upper_ ? most_ : x.value;
  return {std::clamp(inside, least_, most_), x.slope * unit_};
}

double Coordinate::coordinate(double value) const {
  return std::clamp(chart_.to_line(std::clamp(value, least_, most_)) / unit_, lower_, upper_);
}

double Coordinate::bend(double coordinate) const { return chart_.log_jacobian(coordinate * unit_).slope * unit_; }

Sloped Coordinate::log_prior(double value) const {
  if (!powers_) return prior_.log_density(value);
  const Sloped own = log_power(value, powers_->first), rest = log_power(1 - value, powers_->second);
  return {own.value + rest.value, own.slope - rest.slope};
}

Sloped Coordinate::log_weight(double coordinate) const {
  if (group_) {
    const double z = (coordinate * unit_ - group_->mean) / group_->sd;
    const double per_unit = unit_ / group_->sd;
    return {std::log(per_unit) - (z * z + std::log(2 * std::numbers::pi)) / 2, -z * per_unit};
  }
  if (!weighted()) return {};
  const Sloped x = value(coordinate);
  const Sloped density = log_prior(x.value);
  if (!jacobian_) return {density.value, density.slope * x.slope};
  return {density.value + std::log(x.slope), density.slope * x.slope + bend(coordinate)};
}

double Coordinate::weight_curvature(double coordinate) const {
  const double left = std::max(coordinate - 1e-5, lower_);
  const double right = std::min(coordinate + 1e-5, upper_);
  return (log_weight(left).slope - log_weight(right).slope) / (right - left);
}

double Coordinate::span(double value) const {
  const double width = prior_.upper() - prior_.lower();
  if (std::isfinite(width)) return width;
  return 10 * std::max(typical_, std::abs(value - centre_));
}

double Coordinate::from_prior(double p) const {
  const double place = p * tabled_quantiles;
  const int below = std::min(static_cast<int>(place), tabled_quantiles - 1);
  return std::lerp(quantiles_[below], quantiles_[below + 1], place - below);
}

double Coordinate::start(double p, long index) const {
  if (group_) return std::clamp((group_->mean + group_->sd * log_odds(p)) / unit_, lower_, upper_);
  const double width = prior_.upper() - prior_.lower();
  if (!prior_.flat() && index % 2 == 0) return coordinate(from_prior(p));
  // Bounds may be missing, or so wide that evenly spread points would all be absurd.
  if (std::isinf(width) || (width > 50 * typical_ && index % 4 == 1) || (remote_ && index % 4 == 3)) {
    const double spread = index % 4 == 3 ? std::sinh(log_odds(p)) : log_odds(p);
    if (remote_ || std::isfinite(width)) return coordinate(centre_ + typical_ * spread);
    return std::clamp(coordinate(centre_) + 1.5 * log_odds(p), lower_, upper_);
  }
  if (jacobian_) return coordinate(std::lerp(prior_.lower(), prior_.upper(), p));
  // A few points fall on the bounds themselves. A long search also tries the edges and corners, where optima can hide.
  constexpr long long_search = 96;
  const double on_each = index >= long_search && index % 4 >= 2 ? 0.25 : 0.02;
  return std::clamp(std::lerp(lower_, upper_, (p - on_each) / (1 - 2 * on_each)), lower_, upper_);
}

}  // namespace hunch
