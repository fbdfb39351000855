#include "runtime/sample/psis.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "runtime/sample/columns.hpp"

namespace hunch::sample {
namespace {

struct Pareto {
  double shape, scale;

  [[nodiscard]] double quantile(double p) const {
    const double log_above = std::log1p(-p);
    return scale * (shape == 0 ? -log_above : std::expm1(-shape * log_above) / shape);
  }
};

/// The estimate of Zhang and Stephens (2009), from sorted excesses, with the shape drawn toward 0.5 by ten draws'
/// worth.
Pareto fit_pareto(const Vector& excesses) {
  const auto count = static_cast<double>(excesses.size());
  const auto shape_at = [&](double theta) {
    return sum_over(excesses.size(), [&](std::size_t i) { return std::log1p(-theta * excesses[i]); }) / count;
  };
  const int points = 30 + static_cast<int>(std::sqrt(count));
  const double quartile = excesses[(excesses.size() + 2) / 4 - 1];
  Vector thetas, logliks;
  for (int i = 0; i < points; ++i) {
    thetas.push_back(1 / excesses.back() + (1 - std::sqrt(points / (i + 0.5))) / (3 * quartile));
    const double shape = shape_at(thetas.back());
    logliks.push_back(count * (std::log(-thetas.back() / shape) - shape - 1));
  }
  const double top = std::ranges::max(logliks);
  double weights = 0, theta = 0;
  for (int i = 0; i < points; ++i) {
    const double weight = std::exp(logliks[i] - top);
    weights += weight;
    theta += weight * thetas[i];
  }
  theta /= weights;
  const double shape = shape_at(theta);
  return {(count * shape + 5) / (count + 10), -shape / theta};
}

}  // namespace

void PointScores::LogSum::add(double term) {
  if (term > top) {
    sum = sum * std::exp(top - term) + 1;
    top = term;
  } else {
    sum += std::exp(term - top);
  }
}

double PointScores::LogSum::value() const { return top + std::log(sum); }

PointScores::PointScores(std::size_t draws) : draws_(draws) {
  const auto count = static_cast<double>(draws);
  tail_ = static_cast<std::size_t>(std::ceil(std::min(count / 5, 3 * std::sqrt(count))));
}

void PointScores::add(double loglik) {
  likelihoods_.add(loglik);
  if (-loglik <= floor_) return other_ratios_.add(-loglik);
  highest_.push_back(-loglik);
  if (highest_.size() > 2 * tail_) prune();
}

/// Leaves the tail and, last, the ratio at which it starts.
void PointScores::prune() {
  const auto cut = highest_.begin() + static_cast<long>(std::min(tail_, highest_.size() - 1));
  std::nth_element(highest_.begin(), cut, highest_.end(), std::greater());
  floor_ = *cut;
  std::for_each(cut + 1, highest_.end(), [&](double ratio) { other_ratios_.add(ratio); });
  highest_.erase(cut + 1, highest_.end());
}

LeftOut PointScores::leave_out() {
  prune();
  std::ranges::sort(highest_);
  const double top = highest_.back();
  const double start = std::max(floor_ - top, std::log(std::numeric_limits<double>::min()));
  Vector ratios, excesses;
  for (const double ratio : highest_) {
    if (ratio - top <= start) {
      other_ratios_.add(ratio);
    } else {
      ratios.push_back(ratio);
      excesses.push_back(std::exp(start) * std::expm1(ratio - top - start));
    }
  }
  // Ratios that differ by rounding alone, or whose highest are tied, have no tail to fit.
  constexpr std::size_t fewest = 5;
  const bool level = start > -1e-9 || (tail_ >= fewest && ratios.size() < fewest && start == floor_ - top);
  LeftOut result{.k = level ? std::numeric_limits<double>::quiet_NaN() : -log_zero};
  Vector weights = ratios;
  if (!level && ratios.size() >= fewest) {
    const Pareto pareto = fit_pareto(excesses);
    if (std::isfinite(pareto.shape) && pareto.scale > 0) result.k = pareto.shape;
    for (std::size_t i = 0; std::isfinite(result.k) && i < weights.size(); ++i) {
      const double excess = pareto.quantile((static_cast<double>(i) + 0.5) / static_cast<double>(weights.size()));
      weights[i] = top + std::min(0.0, std::log(excess + std::exp(start)));
    }
  }
  // Outside the tail, a weight times its likelihood is 1.
  LogSum weighted{0, static_cast<double>(draws_ - ratios.size())};
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weighted.add(weights[i] - ratios[i]);
    other_ratios_.add(weights[i]);
  }
  result.elpd = weighted.value() - other_ratios_.value();
  result.p = likelihoods_.value() - std::log(static_cast<double>(draws_)) - result.elpd;
  return result;
}

double highest_sound_k(std::size_t draws) { return std::min(1 - 1 / std::log10(static_cast<double>(draws)), 0.7); }

}  // namespace hunch::sample
