// Leave-one-out cross-validation by Pareto-smoothed importance sampling (Vehtari, Simpson, Gelman, Yao and Gabry 2024).
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

namespace hunch::sample {

struct LeftOut {
  double elpd = 0;
  double p = 0;  ///< What the point's log predictive density loses by being left out.
  /// The shape of the ratios' tail. NaN if they have none, as when the score is constant, and infinite if there are
  /// too few draws to tell.
  double k = 0;
};

/// One point's log likelihood under each draw. It keeps the tail of the importance ratios, and only sums of the rest.
class PointScores {
 public:
  explicit PointScores(std::size_t draws);

  void add(double loglik);
  /// Once every draw is added.
  [[nodiscard]] LeftOut leave_out();

 private:
  struct LogSum {
    double top = -std::numeric_limits<double>::infinity(), sum = 0;

    void add(double term);
    [[nodiscard]] double value() const;
  };

  void prune();

  std::size_t draws_, tail_;
  std::vector<double> highest_;  ///< Log ratios.
  double floor_ = -std::numeric_limits<double>::infinity();
  LogSum likelihoods_, other_ratios_;
};

/// Above this k, an estimate from so many draws cannot be relied on.
[[nodiscard]] double highest_sound_k(std::size_t draws);

}  // namespace hunch::sample
