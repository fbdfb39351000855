#include "runtime/sample/hierarchy.hpp"

#include <cmath>

namespace hunch::sample {

double Hierarchy::log_sd(std::size_t tier, std::size_t param, const Vector& values) const {
  return separate.empty() ? values[tiers[tier].log_sds[param]] : std::log(separate[param].spread);
}

void Hierarchy::find_means(std::size_t tier, const Vector& values, const Columns* above, Columns& means) const {
  const Tier& own = tiers[tier];
  for (std::size_t j = 0; j < varying; ++j) {
    double* const mean = means[j];
    std::fill_n(mean, own.units, separate.empty() ? 0 : separate[j].centre);
    if (above == nullptr) continue;
    for (std::size_t n = 0; n < own.units; ++n) mean[n] = (*above)[j][own.parents[n]];
  }
  for (const Term& term : own.terms) {
    double* const mean = means[term.param];
    const double coefficient = values[term.coefficient];
    for (std::size_t n = 0; n < own.units; ++n) mean[n] += coefficient * term.weights[n];
  }
}

State::State(const Hierarchy& hierarchy)
    : group(hierarchy.group.size()), scores{Vector(hierarchy.units()), {hierarchy.units(), hierarchy.params()}} {
  for (const Tier& tier : hierarchy.tiers) {
    values.emplace_back(tier.units, &tier == &hierarchy.tiers.back() ? hierarchy.params() : hierarchy.varying);
  }
}

void State::spread_common(const Hierarchy& hierarchy) {
  for (std::size_t c = 0; c < hierarchy.common.size(); ++c) {
    std::fill_n(values.back()[hierarchy.varying + c], hierarchy.units(), group[hierarchy.common[c]]);
  }
}

void State::take_unit(const State& other, std::size_t unit) {
  values.back().copy_row(other.values.back(), unit);
  scores.slopes.copy_row(other.scores.slopes, unit);
  scores.logliks[unit] = other.scores.logliks[unit];
}

double Surroundings::log_density(const Columns& values, std::size_t unit) const {
  double sum = 0;
  for (std::size_t j = 0; j < sds.size(); ++j) sum -= squared((values[j][unit] - means[j][unit]) / sds[j]) / 2;
  return sum;
}

Surroundings surroundings_in(const Hierarchy& hierarchy, const State& state) {
  const std::size_t last = hierarchy.tiers.size() - 1;
  Surroundings around{{hierarchy.units(), hierarchy.varying}, {}};
  hierarchy.find_means(last, state.group, last > 0 ? &state.values[last - 1] : nullptr, around.means);
  for (std::size_t j = 0; j < hierarchy.varying; ++j) {
    around.sds.push_back(std::exp(hierarchy.log_sd(last, j, state.group)));
  }
  return around;
}

}  // namespace hunch::sample
