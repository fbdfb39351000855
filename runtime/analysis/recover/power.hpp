// What simulated studies found, and the power, bias and calibration that follow. docs/simulating.md defines each.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/data/table/table.hpp"

namespace hunch {

/// One row of one study's table. A flag is 0 or 1, and what does not apply is NaN.
struct Finding {
  std::string model, parameter;
  double study = 0, subjects = 0;
  double truth = 0, mean = 0, lower = 0, upper = 0;
  double excludes_zero = 0;
  double rank = 0;  ///< The share of the draws below the truth, if the whole group was drawn from its priors.
  double is_effect = 0;
  /// Of the whole study: a flag, the share of the transitions, and a count of subjects' draws.
  double converged = 0, divergent = 0, redrawn = 0;
};

/// The version of a file of findings, which its record gives as the job's "studies format".
inline constexpr const char* findings_format = "1";

void write_findings(std::span<const Finding> findings, const std::string& path);
[[nodiscard]] std::vector<Finding> read_findings(const TextTable& table);

/// One row of the table, over the studies of one size.
struct PowerRow {
  std::string model, parameter;
  long subjects = 0, studies = 0;
  bool is_effect = false;
  double truth = 0;  ///< NaN if it was drawn anew for each study.
  double bias = 0, rmse = 0, coverage = 0, power = 0;
  std::vector<double> ranks;  ///< How many fell in each of some equal bins; empty if they do not apply.
  double p_uniform = 0;       ///< Of the chi-squared test of those counts.
  long not_converged = 0;
  long divergent = 0;  ///< The studies in which more than 1% of the transitions diverged.
  long redrawn = 0;

  [[nodiscard]] double power_se() const;
};

/// In the order of their first findings.
[[nodiscard]] std::vector<PowerRow> summarise_findings(std::span<const Finding> findings);
void write_power(std::span<const PowerRow> rows, const std::string& path);
/// The headers, and then a rounded line for each row.
[[nodiscard]] std::vector<std::vector<std::string>> rounded_power(std::span<const PowerRow> rows);
/// The warnings, with what to do about each.
[[nodiscard]] std::vector<std::string> doubts_about(std::span<const PowerRow> rows);

}  // namespace hunch
