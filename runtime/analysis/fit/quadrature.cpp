#include "runtime/analysis/fit/quadrature.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <boost/random/sobol.hpp>
#include <numbers>

#include "runtime/optimise/curvature.hpp"
#include "runtime/optimise/draws.hpp"

namespace hunch {
namespace {

/// Replaces logs by shares that sum to 1, and returns the log of what they summed to.
double to_shares(Eigen::VectorXd& logs) {
  const double highest = logs.maxCoeff();
  for (double& entry : logs) entry = std::exp(entry - highest);
  const double total = logs.sum();
  logs /= total;
  return highest + std::log(total);
}

/// Σ share x xᵀ, over the columns x.
Eigen::MatrixXd second_moments(const Eigen::MatrixXd& points, const Eigen::VectorXd& shares) {
  const Eigen::MatrixXd rows = shares.cwiseSqrt().asDiagonal() * points.transpose();
  return rows.transpose().lazyProduct(rows);
}

}  // namespace

Quadrature::Quadrature(std::size_t dimensions, long points, std::uint64_t seed)
    : nodes_(dimensions, points), log_volumes_(Eigen::VectorXd::Zero(points)) {
  // Wider than the guess, but less so in many dimensions, where width wastes most of the points.
  const double scale = std::numbers::sqrt3 / std::numbers::pi * (1 + 0.8 / static_cast<double>(dimensions));
  boost::random::sobol sequence(dimensions);
  optimise::Draws draws(seed);
  std::vector<std::uint64_t> shifts(dimensions);
  for (std::uint64_t& shift : shifts) shift = draws.bits();
  for (long p = 0; p < points; p += 2) {
    for (std::size_t i = 0; i < dimensions; ++i) {
      // Boost leaves out the sequence's first point, which is 0.
      const std::uint64_t bits = (p == 0 ? 0 : sequence()) ^ shifts[i];
      const double u = (static_cast<double>(bits >> 12U) + 0.5) * 0x1p-52;
      nodes_(i, p) = scale * std::log(u / (1 - u));
      log_volumes_[p] -= std::log(u * (1 - u));
    }
    nodes_.col(p + 1) = -nodes_.col(p);
    log_volumes_[p + 1] = log_volumes_[p];
  }
  const Eigen::VectorXd log_weights = log_volumes_ - nodes_.colwise().squaredNorm().transpose() / 2;
  Eigen::VectorXd shares = log_weights;
  const double log_total = to_shares(shares);
  const optimise::Eigensystem spread(second_moments(nodes_, shares));
  nodes_ = spread.with_values(spread.values.cwiseSqrt().cwiseInverse()).lazyProduct(nodes_).eval();
  log_volumes_ = log_weights + nodes_.colwise().squaredNorm().transpose() / 2;
  log_volumes_.array() += static_cast<double>(dimensions) * std::log(2 * std::numbers::pi) / 2 - log_total;
}

Moments Quadrature::integrate(Likelihood& likelihood, std::span<const Coordinate> axes, const Moments& guess) const {
  const Eigen::LLT<Eigen::MatrixXd> factors(guess.covariance);
  Eigen::MatrixXd root = factors.matrixL();
  if (factors.info() != Eigen::Success) root = guess.covariance.diagonal().cwiseSqrt().asDiagonal();
  Eigen::MatrixXd offsets = root.lazyProduct(nodes_);
  Eigen::MatrixXd values(offsets.rows(), offsets.cols());
  Eigen::VectorXd shares = log_volumes_, logliks(offsets.cols());
  double log_stretch = 0;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    log_stretch += std::log(root(i, i) / axes[i].unit());
    for (Eigen::Index p = 0; p < offsets.cols(); ++p) {
      const double at = (guess.mean[i] + offsets(i, p)) / axes[i].unit();
      values(i, p) = axes[i].value(at).value;
      shares[p] += axes[i].log_weight(at).value;
    }
  }
  likelihood.evaluate({values.data(), values.data() + values.size()},
                      {logliks.data(), logliks.data() + logliks.size()});
  shares += logliks;
  for (double& share : shares) share = std::isfinite(share) ? share : -optimise::impossible;
  if (std::isinf(shares.maxCoeff())) return {guess.mean, guess.covariance};

  Moments moments{.log_integral = log_stretch + to_shares(shares)};
  moments.effective_points = 1 / shares.squaredNorm();
  const Eigen::VectorXd shift = offsets.lazyProduct(shares);
  offsets.colwise() -= shift;
  const double trust = std::min(1.0, moments.effective_points / static_cast<double>(4 * (axes.size() + 1)));
  moments.mean = guess.mean + std::max(trust, 0.5) * shift;
  moments.covariance = trust * second_moments(offsets, shares) + (1 - trust) * guess.covariance;
  return moments;
}

std::optional<double> integrated_evidence(Likelihood& likelihood, std::span<const Coordinate> on_line,
                                          std::span<const double> estimate, std::span<const double> se,
                                          std::uint64_t seed) {
  constexpr int most_passes = 12;
  const std::size_t size = on_line.size();
  Moments moments{Eigen::VectorXd(size), Eigen::MatrixXd::Zero(size, size)};
  for (std::size_t i = 0; i < size; ++i) {
    const Link link = on_line[i].link();
    const double low = link.to_line(on_line[i].prior().quantile(0.02));
    const double high = link.to_line(on_line[i].prior().quantile(0.98));
    const double at = link.to_line(estimate[i]);
    const double error = se[i] / link.from_line(at).slope;
    const bool known = error < (high - low) / 4;
    moments.mean[i] = known ? at : std::min(std::max(at, low), high);
    moments.covariance(i, i) = std::pow(known ? error : (high - low) / 4, 2);
  }
  const Quadrature rule(size, 4096, seed);
  for (int pass = 0; pass < most_passes; ++pass) {
    const double before = moments.log_integral;
    moments = rule.integrate(likelihood, on_line, moments);
    if (moments.effective_points > 100 && std::abs(moments.log_integral - before) < 0.05) return moments.log_integral;
  }
  return std::nullopt;
}

}  // namespace hunch
