// How well parameters and models were recovered. docs/simulating.md defines each figure.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/compare/compare.hpp"

namespace hunch {

/// One fit to one simulated subject.
struct Refit {
  struct Estimate {
    std::string param;
    double truth = 0;
    double value = 0;
    double se = 0;
  };

  std::string generated_by;
  Score score;
  std::vector<Estimate> estimates;  ///< Only where the generating model itself was fitted, and did not fail.
};

/// What is not known is NaN.
struct ParamRecovery {
  std::string model, param;
  std::vector<double> truths, estimates;
  double correlation = not_available;
  double bias = not_available;
  double rmse = not_available;
  double coverage = not_available;  ///< Of the 95% intervals, among the fits that have a standard error.
  long with_se = 0;
  /// Of its true values with the fitted values of each of its model's parameters, itself among them.
  std::vector<double> correlations;
};

struct Recovery {
  Evidence evidence = Evidence::bic;
  std::vector<ParamRecovery> params;
  std::vector<std::string> models;
  /// By generating model and winner: how many subjects. Those that tie share the subject.
  std::vector<std::vector<double>> wins;
  /// Subjects on whom the models cannot be compared: one lacks the evidence, or they scored different numbers of cells.
  long left_out = 0;

  [[nodiscard]] std::vector<const ParamRecovery*> params_of(const std::string& model) const;
  /// p(winner | generator)
  [[nodiscard]] double confusion(std::size_t generator, std::size_t winner) const;
  /// p(generator | winner), with the generators equally likely beforehand.
  [[nodiscard]] double inversion(std::size_t generator, std::size_t winner) const;
};

/// The rows of a table that `recover` wrote.
[[nodiscard]] std::vector<Refit> read_refits(const TextTable& table, Evidence evidence);
[[nodiscard]] Recovery summarise_recovery(std::span<const Refit> refits, Evidence evidence);
/// For standard error: aligned and rounded.
[[nodiscard]] std::string format_recovery(const Recovery& recovery);

}  // namespace hunch
