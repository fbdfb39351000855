// One model bound to data, for a program that does its own optimising or sampling.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/fit/likelihood.hpp"
#include "runtime/analysis/fit/prior.hpp"
#include "runtime/cli/command.hpp"
#include "runtime/data/dataset/dataset.hpp"

namespace hunch::embed {

/// For one thread at a time. A point is a value for each free parameter, on its declared scale, and for
/// each entry of a simplex that is not declared 0.
class Session {
 public:
  /// Takes a MODEL, the options about data and --set, as the command line does. Throws what it would.
  explicit Session(const std::vector<std::string>& arguments);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// JSON: the subjects, the free parameters, and what the command line would say on standard error.
  [[nodiscard]] std::string describe() const;
  /// Takes a point for each of `subjects`. Where one is impossible or out of bounds, gives -inf and a slope of 0.
  void log_likelihood(std::span<const std::int64_t> subjects, const double* points, double* values, double* slopes);
  void log_prior(std::int64_t count, const double* points, double* values, double* slopes) const;
  /// Empty if the point is possible.
  [[nodiscard]] std::string why_impossible(std::int64_t subject, const double* point);

 private:
  explicit Session(const cli::Call& call);
  /// Why a point is outside the bounds or a simplex; empty if it is not.
  [[nodiscard]] std::string out_of_bounds(const double* point) const;
  /// Puts different subjects in the lanes, and gives the runs that it has settled.
  std::vector<bool> across_subjects(std::span<const std::int64_t> subjects, const double* points, double* values,
                                    double* slopes);

  Model model_;
  FitOptions options_;
  Dataset data_;
  Likelihood likelihood_;
  std::optional<Evaluator> by_subject_;
  std::vector<FitSubject> subjects_;
  std::vector<Prior> priors_;
  double log_dirichlet_constants_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace hunch::embed
