#include "runtime/sample/diagnostics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "runtime/sample/columns.hpp"

namespace hunch::sample {
namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// Newton's method on the log of the lower tail, which is concave.
double normal_quantile(double p) {
  if (p > 0.5) return -normal_quantile(1 - p);
  double x = -std::sqrt(-2 * std::log(2 * p));
  for (int step = 0; step < 7; ++step) {
    const double below = std::erfc(-x / std::numbers::sqrt2) / 2;
    x -= std::log(below / p) * below * std::exp(x * x / 2) * std::sqrt(2 * std::numbers::pi);
  }
  return x;
}

/// Half chains, each less its own mean.
class Halves {
 public:
  Halves(Vector values, std::size_t count)
      : values_(std::move(values)), count_(count), length_(values_.size() / count) {
    Vector means;
    for (std::size_t half = 0; half < count; ++half) {
      double* const own = values_.data() + half * length_;
      means.push_back(sum_over(length_, [=](std::size_t i) { return own[i]; }) / static_cast<double>(length_));
      for (std::size_t i = 0; i < length_; ++i) own[i] -= means.back();
    }
    const auto halves = static_cast<double>(count), length = static_cast<double>(length_);
    const double mean = sum_over(count, [&](std::size_t i) { return means[i]; }) / halves;
    const double variance = autocovariance(0);
    within_ = variance * length / (length - 1);
    total_ = variance + sum_over(count, [&](std::size_t i) { return squared(means[i] - mean); }) / (halves - 1);
  }

  [[nodiscard]] double rhat() const { return std::sqrt(total_ / within_); }

  /// Sums autocorrelations in pairs, while those are positive and keeping them from rising (Geyer 1992).
  [[nodiscard]] double ess() const {
    if (!(total_ > 0)) return undefined;
    const auto correlation = [&](std::size_t lag) { return 1 - (within_ - autocovariance(lag)) / total_; };
    double even = 1, pair = 1 + correlation(1);
    double least = pair, sum = 0;
    for (std::size_t lag = 2; lag + 2 < length_ && pair > 0; lag += 2) {
      least = std::min(least, pair);
      sum += least;
      even = correlation(lag);
      pair = even + correlation(lag + 1);
    }
    const auto draws = static_cast<double>(values_.size());
    return draws / std::max(2 * sum - 1 + (even > 0 || pair >= 0 ? even : 0), 1 / std::log10(draws));
  }

 private:
  [[nodiscard]] double autocovariance(std::size_t lag) const {
    double sum = 0;
    for (std::size_t half = 0; half < count_; ++half) {
      const double* const own = values_.data() + half * length_;
      sum += sum_of_products(length_ - lag, own, own + lag);
    }
    return sum / static_cast<double>(values_.size());
  }

  Vector values_;
  std::size_t count_, length_;
  double within_ = 0, total_ = 0;
};

}  // namespace

double quantile_of_sorted(std::span<const double> sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - static_cast<double>(below));
}

Summariser::Summariser(std::size_t chains, std::size_t length) : chains_(chains), length_(length) {
  const std::size_t kept = chains * (length / 2) * 2;
  for (std::size_t twice = 0; twice + 1 < 2 * kept; ++twice) {
    scores_.push_back(normal_quantile((static_cast<double>(twice) / 2 + 0.625) / (static_cast<double>(kept) + 0.25)));
  }
}

Vector Summariser::split(std::span<const double> draws) const {
  Vector halves;
  halves.reserve(draws.size());
  for (std::size_t chain = 0; chain < chains_; ++chain) {
    const auto own = draws.subspan(chain * length_, length_);
    for (const auto half : {own.first(length_ / 2), own.last(length_ / 2)}) {
      halves.insert(halves.end(), half.begin(), half.end());
    }
  }
  return halves;
}

Vector Summariser::normal_scores(Vector& values) const {
  std::vector<std::pair<double, std::size_t>> order(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) order[i] = {values[i], i};
  std::sort(order.begin(), order.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  Vector scores(values.size());
  for (std::size_t first = 0, end = 1; first < order.size(); first = end++) {
    while (end < order.size() && order[end].first == order[first].first) ++end;
    for (std::size_t i = first; i < end; ++i) {
      scores[order[i].second] = scores_[first + end - 1];
      values[i] = order[i].first;
    }
  }
  return scores;
}

Summary Summariser::summarise(std::span<const double> draws) const { return summarise(draws, true); }

Summary Summariser::summarise_briefly(std::span<const double> draws) const { return summarise(draws, false); }

Summary Summariser::summarise(std::span<const double> draws, bool whole) const {
  const auto count = static_cast<double>(draws.size());
  Summary summary{.mcse = undefined, .ess_bulk = undefined, .ess_tail = undefined, .rhat = undefined};
  summary.mean = sum_over(draws.size(), [&](std::size_t i) { return draws[i]; }) / count;
  const double squares = sum_over(draws.size(), [&](std::size_t i) { return squared(draws[i] - summary.mean); });
  summary.sd = std::sqrt(squares / (count - 1));
  summary.p_positive = static_cast<double>(std::ranges::count_if(draws, [](double x) { return x > 0; })) / count;

  const Vector halves = split(draws);
  Vector sorted_halves = halves;
  const Vector scores = normal_scores(sorted_halves);
  Vector sorted = sorted_halves;
  if (sorted.size() < draws.size()) {
    sorted.assign(draws.begin(), draws.end());
    std::ranges::sort(sorted);
  }
  summary.lower = quantile_of_sorted(sorted, 0.025);
  summary.median = quantile_of_sorted(sorted, 0.5);
  summary.upper = quantile_of_sorted(sorted, 0.975);
  if (length_ < 4 || sorted.front() == sorted.back()) return summary;

  const Halves bulk(scores, 2 * chains_);
  summary.ess_bulk = bulk.ess();
  summary.rhat = bulk.rhat();
  if (!whole) return summary;
  summary.mcse = summary.sd / std::sqrt(Halves(halves, 2 * chains_).ess());
  Vector changed(halves.size());
  for (const double share : {0.05, 0.95}) {
    const double cut = quantile_of_sorted(sorted, share);
    std::ranges::transform(halves, changed.begin(), [=](double x) { return x <= cut ? 1.0 : 0.0; });
    summary.ess_tail = std::fmin(summary.ess_tail, Halves(changed, 2 * chains_).ess());
  }
  const double median = quantile_of_sorted(sorted_halves, 0.5);
  std::ranges::transform(halves, changed.begin(), [=](double x) { return std::abs(x - median); });
  summary.rhat = std::fmax(summary.rhat, Halves(normal_scores(changed), 2 * chains_).rhat());
  return summary;
}

}  // namespace hunch::sample
