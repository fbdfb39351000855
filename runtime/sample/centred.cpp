#include "runtime/sample/centred.hpp"

#include <algorithm>
#include <cmath>

namespace hunch::sample {
namespace {

/// `width` must not depend on `from`.
template <class LogLikelihood>
double slice(const Marginal& prior, const LogLikelihood& log_likelihood, double from, double width, Random& random) {
  constexpr int most_widths = 32;
  const auto height = [&](double value) {
    double slope = 0;
    return prior.log_density(value, slope) + log_likelihood(value);
  };
  const double level = height(from) + std::log(random.uniform());
  double low = from - width * random.uniform();
  double high = low + width;
  int down = static_cast<int>(most_widths * random.uniform());
  for (int up = most_widths - 1 - down; up > 0 && height(high) > level; --up) high += width;
  for (; down > 0 && height(low) > level; --down) low -= width;
  for (int attempt = 0; attempt < 100; ++attempt) {
    const double value = std::lerp(low, high, random.uniform());
    if (height(value) > level) return value;
    (value < from ? low : high) = value;
  }
  return from;
}

void update_upper_values(const Hierarchy& hierarchy, State& state, Random& random) {
  Columns& upper = state.values[0];
  Columns means(upper.units, hierarchy.varying), offsets(hierarchy.units(), hierarchy.varying);
  hierarchy.find_means(0, state.group, nullptr, means);
  hierarchy.find_means(1, state.group, nullptr, offsets);
  for (std::size_t j = 0; j < hierarchy.varying; ++j) {
    const double between = std::exp(-2 * hierarchy.log_sd(0, j, state.group));
    const double within = std::exp(-2 * hierarchy.log_sd(1, j, state.group));
    Vector precisions(upper.units, between), shifts(upper.units);
    for (std::size_t n = 0; n < offsets.units; ++n) {
      const std::size_t parent = hierarchy.tiers[1].parents[n];
      precisions[parent] += within;
      shifts[parent] += within * (state.values[1][j][n] - offsets[j][n]);
    }
    for (std::size_t n = 0; n < upper.units; ++n) {
      upper[j][n] = (shifts[n] + between * means[j][n]) / precisions[n] + random.normal() / std::sqrt(precisions[n]);
    }
  }
}

void update_tier(const Hierarchy& hierarchy, std::size_t index, State& state, Random& random) {
  const Tier& tier = hierarchy.tiers[index];
  const std::size_t units = tier.units;
  Columns residuals(units, hierarchy.varying);
  hierarchy.find_means(index, state.group, index > 0 ? &state.values[index - 1] : nullptr, residuals);
  const Vector& values = state.values[index].cells;
  for (std::size_t i = 0; i < residuals.cells.size(); ++i) residuals.cells[i] = values[i] - residuals.cells[i];
  for (const Term& term : tier.terms) {
    const Marginal& prior = hierarchy.group[term.coefficient];
    const double* const weights = term.weights.data();
    double* const residual = residuals[term.param];
    const double squares = sum_of_products(units, weights, weights);
    const double before = state.group[term.coefficient];
    const double best = before + sum_of_products(units, weights, residual) / squares;
    const double error = std::exp(state.group[tier.log_sds[term.param]]) / std::sqrt(squares);
    const auto log_likelihood = [=](double value) { return -squared((value - best) / error) / 2; };
    const double after = slice(prior, log_likelihood, before, 3 * std::min(error, prior.spread), random);
    for (std::size_t n = 0; n < units; ++n) residual[n] -= (after - before) * weights[n];
    state.group[term.coefficient] = after;
  }
  const auto count = static_cast<double>(units);
  for (std::size_t j = 0; j < hierarchy.varying; ++j) {
    const double squares = sum_of_products(units, residuals[j], residuals[j]);
    const auto log_likelihood = [=](double log_sd) { return -count * log_sd - squares * std::exp(-2 * log_sd) / 2; };
    double& log_sd = state.group[tier.log_sds[j]];
    log_sd = slice(hierarchy.group[tier.log_sds[j]], log_likelihood, log_sd, 2 / std::sqrt(count), random);
  }
}

}  // namespace

void update_centred(const Hierarchy& hierarchy, State& state, Random& random) {
  if (!hierarchy.separate.empty()) return;
  if (hierarchy.tiers.size() > 1) update_upper_values(hierarchy, state, random);
  for (std::size_t tier = 0; tier < hierarchy.tiers.size(); ++tier) update_tier(hierarchy, tier, state, random);
}

}  // namespace hunch::sample
