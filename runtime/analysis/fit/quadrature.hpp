// Integrates one subject's posterior on the log or logit scale, with no derivatives, by importance sampling.
#pragma once

#include <optional>
#include <span>

#include "runtime/analysis/fit/coordinate.hpp"
#include "runtime/analysis/fit/likelihood.hpp"
#include "runtime/optimise/objective.hpp"

namespace hunch {

/// Of likelihood × prior, on the log or logit scale.
struct Moments {
  Eigen::VectorXd mean;
  Eigen::MatrixXd covariance;
  double log_integral = not_available;
  double effective_points = 0;
};

/// A fixed rule: Sobol points under logistic tails, in mirrored pairs, adjusted so that a Gaussian which is guessed
/// rightly is integrated exactly. Safe to use from several threads.
class Quadrature {
 public:
  /// `points` is a power of 2, and many times `dimensions`.
  Quadrature(std::size_t dimensions, long points, std::uint64_t seed);

  /// The points are spread about `guess`. Where few of them carry weight, the moments move only part of the way from
  /// it. The axes are Coordinate::on_line or Coordinate::in_group.
  [[nodiscard]] Moments integrate(Likelihood& likelihood, std::span<const Coordinate> axes, const Moments& guess) const;

 private:
  Eigen::MatrixXd nodes_;  ///< A column for each point, for a guess of N(0, I).
  Eigen::VectorXd log_volumes_;
};

/// The log evidence under proper priors, from an estimate and such standard errors as it has. Nothing unless
/// successive integrals come to agree.
[[nodiscard]] std::optional<double> integrated_evidence(Likelihood& likelihood, std::span<const Coordinate> on_line,
                                                        std::span<const double> estimate, std::span<const double> se,
                                                        std::uint64_t seed);

}  // namespace hunch
