#include "runtime/analysis/compare/random_effects.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/analysis/common/special.hpp"

namespace hunch {
namespace {

double total_of(std::span<const double> values) { return std::accumulate(values.begin(), values.end(), 0.0); }

/// Each subject's evidences, as shares of their highest.
std::vector<double> relative_evidence(std::span<const double> log_evidence, std::size_t models) {
  std::vector<double> evidence(log_evidence.size());
  for (std::size_t row = 0; row < evidence.size(); row += models) {
    const double highest = std::ranges::max(log_evidence.subspan(row, models));
    for (std::size_t k = row; k < row + models; ++k) evidence[k] = std::exp(log_evidence[k] - highest);
  }
  return evidence;
}

/// exp E[log r], for r ~ Dirichlet(counts)
std::vector<double> geometric_frequencies(std::span<const double> counts) {
  const double whole = special::digamma(total_of(counts));
  std::vector<double> weights(counts.size());
  for (std::size_t k = 0; k < counts.size(); ++k) weights[k] = std::exp(special::digamma(counts[k]) - whole);
  return weights;
}

/// The variational posterior over frequencies: each subject is shared out among the models until nothing moves.
std::vector<double> posterior_counts(const std::vector<double>& evidence, std::size_t models) {
  constexpr int most_iterations = 1'000'000;
  std::vector<double> counts(models, 1), next;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    const std::vector<double> weights = geometric_frequencies(counts);
    next.assign(models, 1);
    for (const double* row = evidence.data(); row != evidence.data() + evidence.size(); row += models) {
      const double share = 1 / std::inner_product(weights.begin(), weights.end(), row, 0.0);
      for (std::size_t k = 0; k < models; ++k) next[k] += weights[k] * row[k] * share;
    }
    double moved = 0;
    for (std::size_t k = 0; k < models; ++k) moved += std::abs(next[k] - counts[k]);
    counts.swap(next);
    if (moved < 1e-12 * total_of(counts)) break;
  }
  return counts;
}

/// F₁ − F₀: the free energy of frequencies that differ, less that of equal ones.
double advantage_of_differing(const std::vector<double>& evidence, const std::vector<double>& counts) {
  const std::size_t models = counts.size();
  const std::vector<double> weights = geometric_frequencies(counts);
  double advantage = special::log_gamma(static_cast<double>(models)) - special::log_gamma(total_of(counts));
  for (std::size_t k = 0; k < models; ++k) {
    advantage += special::log_gamma(counts[k]) - (counts[k] - 1) * std::log(weights[k]);
  }
  for (const double* row = evidence.data(); row != evidence.data() + evidence.size(); row += models) {
    const double if_equal = total_of({row, models}) / static_cast<double>(models);
    advantage += std::log(std::inner_product(weights.begin(), weights.end(), row, 0.0) / if_equal);
  }
  return advantage;
}

}  // namespace

RandomEffects select_models(std::span<const double> log_evidence, std::size_t models) {
  const std::vector<double> evidence = relative_evidence(log_evidence, models);
  const std::vector<double> counts = posterior_counts(evidence, models);
  RandomEffects selection{.xp = exceedance(counts),
                          .omnibus_risk = 1 / (1 + std::exp(advantage_of_differing(evidence, counts)))};
  for (std::size_t k = 0; k < models; ++k) {
    selection.frequency.push_back(counts[k] / total_of(counts));
    selection.pxp.push_back(std::lerp(selection.xp[k], 1 / static_cast<double>(models), selection.omnibus_risk));
  }
  return selection;
}

double selection_free_energy(std::span<const double> log_evidence, std::size_t models) {
  const std::vector<double> evidence = relative_evidence(log_evidence, models);
  double energy = advantage_of_differing(evidence, posterior_counts(evidence, models));
  for (std::size_t row = 0; row < evidence.size(); row += models) {
    energy += std::ranges::max(log_evidence.subspan(row, models)) +
              std::log(total_of({evidence.data() + row, models}) / static_cast<double>(models));
  }
  return energy;
}

// A Dirichlet variable is independent Gamma variables over their sum, so entry k is the largest with probability
// ∫ Gamma(x; αₖ) ∏ P(αⱼ, x) dx, over j ≠ k. In log x the trapezoid rule converges geometrically.
std::vector<double> exceedance(std::span<const double> counts) {
  if (counts.size() == 2) {
    return {special::beta_above(counts[0], counts[1], 0.5), special::beta_above(counts[1], counts[0], 0.5)};
  }
  const double largest = std::ranges::max(counts);
  const double step = 0.6 / std::sqrt(largest + 6) / (1 + std::log(static_cast<double>(counts.size())) / 4);
  std::vector<double> xp(counts.size()), below(counts.size()), log_gammas(counts.size());
  std::ranges::transform(counts, log_gammas.begin(), special::log_gamma);
  double all_below = 1;
  for (double log_x = std::log(largest + 9 * std::sqrt(largest) + 40); all_below > 1e-17; log_x -= step) {
    const double x = std::exp(log_x);
    all_below = 1;
    for (std::size_t k = 0; k < counts.size(); ++k) all_below *= below[k] = special::gamma_below(counts[k], x);
    for (std::size_t k = 0; all_below > 0 && k < counts.size(); ++k) {
      xp[k] += std::exp(counts[k] * log_x - x - log_gammas[k]) * (all_below / below[k]);
    }
  }
  const double total = total_of(xp);
  for (double& share : xp) share /= total;
  return xp;
}

}  // namespace hunch
