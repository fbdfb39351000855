// Summaries of chains, and the diagnostics of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace hunch::sample {

/// A diagnostic is NaN if the chains have fewer than four draws, or never vary.
struct Summary {
  double mean = 0, sd = 0;
  double lower = 0, median = 0, upper = 0;  ///< The 2.5%, 50% and 97.5% quantiles.
  double p_positive = 0;
  double mcse = 0;  ///< Of the mean.
  double ess_bulk = 0, ess_tail = 0;
  double rhat = 0;  ///< Rank-normalised and split: the larger of that of the draws and that of the folded draws.
};

/// For quantities whose draws have one shape: chains of equal length, one after another.
class Summariser {
 public:
  Summariser(std::size_t chains, std::size_t length);

  [[nodiscard]] Summary summarise(std::span<const double> draws) const;
  /// In a third of the time: with no `mcse` or `ess_tail`, and an `rhat` without folding.
  [[nodiscard]] Summary summarise_briefly(std::span<const double> draws) const;

 private:
  [[nodiscard]] Summary summarise(std::span<const double> draws, bool whole) const;
  [[nodiscard]] std::vector<double> split(std::span<const double> draws) const;
  /// Also sorts the values.
  [[nodiscard]] std::vector<double> normal_scores(std::vector<double>& values) const;

  std::size_t chains_, length_;
  std::vector<double> scores_;  ///< Of each rank and half rank.
};

/// Interpolated, as by default in R and NumPy.
[[nodiscard]] double quantile_of_sorted(std::span<const double> sorted, double share);

}  // namespace hunch::sample
