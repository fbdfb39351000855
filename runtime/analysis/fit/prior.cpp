#include "runtime/analysis/fit/prior.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "runtime/analysis/common/special.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

using PriorFamily = PriorInfo::Family;

const double log_root_two_pi = std::log(2 * std::numbers::pi) / 2;

/// The untruncated mass below x, or above it.
double prior_mass(const PriorInfo& shape, double x, bool above) {
  const auto [family, first, second, lo, hi] = shape;
  if (family == PriorFamily::beta)
    return (above ? special::beta_above : special::beta_below)(first, second, (x - lo) / (hi - lo));
  if (family == PriorFamily::gamma) return (above ? special::gamma_above : special::gamma_below)(first, second * x);
  const double z = ((family == PriorFamily::lognormal ? std::log(x) : x) - first) / second;
  return std::erfc((above ? z : -z) / std::numbers::sqrt2) / 2;
}

double log_normaliser(const PriorInfo& shape) {
  using special::log_gamma;
  const auto [family, first, second, lo, hi] = shape;
  if (family == PriorFamily::beta)
    return log_gamma(first) + log_gamma(second) - log_gamma(first + second) + (first + second - 1) * std::log(hi - lo);
  if (family == PriorFamily::gamma) return log_gamma(first) - first * std::log(second);
  return log_root_two_pi + std::log(second);
}

/// Numbers doubles in their order, so that bisection needs at most 64 steps on any range.
std::int64_t rank_of_double(double x) {
  const auto size = std::bit_cast<std::int64_t>(std::abs(x));
  return x < 0 ? -size : size;
}

double double_of_rank(std::int64_t rank) {
  return rank < 0 ? -std::bit_cast<double>(-rank) : std::bit_cast<double>(rank);
}

double logistic(double z) { return 1 / (1 + std::exp(-z)); }

}  // namespace

Sloped log_power(double x, double power) { return power == 0 ? Sloped{} : Sloped{power * std::log(x), power / x}; }

Prior::Prior(const ParamInfo& param) : shape_(param.prior), lower_(param.lower), upper_(param.upper) {
  if (shape_ && shape_->family == PriorFamily::uniform) {
    lower_ = std::max(lower_, shape_->first);
    upper_ = std::min(upper_, shape_->second);
    shape_.reset();
  }
  if (shape_ && shape_->family != PriorFamily::normal) lower_ = std::max(lower_, shape_->lo);
  if (shape_ && shape_->family == PriorFamily::beta) upper_ = std::min(upper_, shape_->hi);
  double mass = upper_ - lower_;
  if (shape_ && mass > 0) {
    from_above_ = prior_mass(*shape_, lower_, false) > 0.5;
    mass_at_lower_ = prior_mass(*shape_, lower_, from_above_);
    mass_at_upper_ = prior_mass(*shape_, upper_, from_above_);
    mass = std::abs(mass_at_upper_ - mass_at_lower_);
  }
  if (!(mass > 0) && param.lower < param.upper) {
    throw Error(fmt::format("the prior of '{}' has no mass within its bounds, [{}, {}]; change one or the other",
                            param.name, param.lower, param.upper));
  }
  if (proper() && mass > 0) log_constant_ = -std::log(mass) - (shape_ ? log_normaliser(*shape_) : 0);
}

bool Prior::proper() const { return shape_ || std::isfinite(upper_ - lower_); }

Sloped Prior::log_density(double x) const {
  if (x < lower_ || x > upper_) return {-std::numeric_limits<double>::infinity(), 0};
  if (!shape_) return {log_constant_, 0};
  const auto [family, first, second, lo, hi] = *shape_;
  if (family == PriorFamily::beta) {
    const Sloped left = log_power(x - lo, first - 1);
    const Sloped right = log_power(hi - x, second - 1);
    return {log_constant_ + left.value + right.value, left.slope - right.slope};
  }
  if (family == PriorFamily::gamma) {
    const Sloped left = log_power(x, first - 1);
    return {log_constant_ + left.value - second * x, left.slope - second};
  }
  if (family == PriorFamily::normal) {
    const double z = (x - first) / second;
    return {log_constant_ - z * z / 2, -z / second};
  }
  if (x == 0) return {-std::numeric_limits<double>::infinity(), 0};
  const double z = (std::log(x) - first) / second;
  return {log_constant_ - z * z / 2 - std::log(x), -(z / second + 1) / x};
}

double Prior::quantile(double p) const {
  if (!shape_ || lower_ >= upper_) return std::lerp(lower_, upper_, p);
  const double target = std::lerp(mass_at_lower_, mass_at_upper_, p);
  std::int64_t low = rank_of_double(lower_);
  std::int64_t high = rank_of_double(upper_);
  while (low + 1 < high) {
    const std::int64_t middle = std::midpoint(low, high);
    const double mass = prior_mass(*shape_, double_of_rank(middle), from_above_);
    ((from_above_ ? mass > target : mass < target) ? low : high) = middle;
  }
  return double_of_rank(high == rank_of_double(upper_) ? low : high);
}

double Link::to_line(double x) const {
  if (std::isinf(lower) && std::isinf(upper)) return x;
  return (std::isinf(lower) ? 0 : std::log(x - lower)) - (std::isinf(upper) ? 0 : std::log(upper - x));
}

Sloped Link::from_line(double z) const {
  if (std::isinf(lower) && std::isinf(upper)) return {z, 1};
  if (std::isinf(lower) || std::isinf(upper)) {
    const double distance = std::exp(std::isinf(upper) ? z : -z);
    return {std::isinf(upper) ? lower + distance : upper - distance, distance};
  }
  const double share = logistic(-std::abs(z));
  // Measured from the nearest of the bounds and their middle, where it keeps the most digits.
  const double distance = (upper - lower) * share;
  if (std::abs(z) < 1) return {(lower + upper) / 2 + (upper - lower) / 2 * std::tanh(z / 2), distance * (1 - share)};
  return {z < 0 ? lower + distance : upper - distance, distance * (1 - share)};
}

Sloped Link::log_jacobian(double z) const {
  if (std::isinf(lower) && std::isinf(upper)) return {};
  if (std::isinf(upper)) return {z, 1};
  if (std::isinf(lower)) return {-z, -1};
  return {std::log(upper - lower) - std::abs(z) - 2 * std::log1p(std::exp(-std::abs(z))), -std::tanh(z / 2)};
}

const char* Link::name() const {
  if (std::isinf(lower) && std::isinf(upper)) return "declared";
  return std::isinf(lower) || std::isinf(upper) ? "log" : "logit";
}

}  // namespace hunch
