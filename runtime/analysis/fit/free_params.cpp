#include "runtime/analysis/fit/free_params.hpp"

#include <algorithm>

namespace hunch {
namespace {

/// Of an entry and those after it in its row.
double mass_from(const SimplexRow& row, int index, std::span<const double> params) {
  double mass = 0;
  for (const int entry : row) mass += entry >= index ? params[entry] : 0;
  return mass;
}

}  // namespace

FreeParams::FreeParams(const ModelInfo& model, const FitOptions& options, Rows rows) {
  const auto is_set = [&](std::size_t i) { return i < options.fixed.size() && options.fixed[i]; };
  std::vector<FreeParam> all;
  std::vector<bool> estimated;
  for (std::size_t i = 0; i < model.params.size(); ++i) {
    const ParamInfo& param = model.params[i];
    all.push_back({param, static_cast<int>(i)});
    all.back().free = param.free && !is_set(i) && param.lower < param.upper;
    estimated.push_back(all.back().free);
    held_.push_back(is_set(i) ? *options.fixed[i] : param.value);
  }
  for (const SimplexRow& row : simplex_rows(model)) {
    if (rows == Rows::as_entries || !model.params[row[0]].free || is_set(row[0])) continue;
    rows_.push_back(row);
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i].simplex == all[row[0]].simplex) estimated[i] = true;
    }
    all[row.back()].free = false;
    double later_mass = all[row.back()].value, later_counts = all[row.back()].concentration;
    for (int i = static_cast<int>(row.size()) - 2, later = 0; i >= 0; --i, ++later) {
      FreeParam& stick = all[row[i]];
      stick.prior = {PriorInfo::Family::beta, stick.concentration, later_counts};
      stick.later_sticks = later;
      later_counts += stick.concentration;
      later_mass += stick.value;
      held_[row[i]] = stick.value /= later_mass;
    }
  }
  for (const auto& [index, bound] : options.on_bounds) {
    all[index].free = false;
    held_[index] = bound;
  }
  for (FreeParam& param : all) {
    if (estimated[param.index]) estimated_.push_back(param.index);
    if (param.free) free_.push_back(std::move(param));
  }
}

const SimplexRow& FreeParams::row_of(int index) const {
  return *std::ranges::find_if(rows_, [&](const SimplexRow& row) { return index <= row.back(); });
}

std::vector<int> FreeParams::moved() const {
  std::vector<int> indices;
  for (const SimplexRow& row : rows_) indices.insert(indices.end(), row.begin(), row.end());
  for (const FreeParam& param : free_) indices.push_back(param.index);
  return indices;
}

std::vector<double> FreeParams::declared() const {
  std::vector<double> values;
  values.reserve(size());
  for (const FreeParam& param : free_) values.push_back(param.value);
  return values;
}

std::vector<double> FreeParams::params(std::span<const double> values) const {
  std::vector<double> params(held_.size());
  place(values, params);
  break_sticks(params);
  return params;
}

std::vector<double> FreeParams::values(std::span<const double> params) const {
  std::vector<double> values;
  values.reserve(size());
  for (const FreeParam& param : free_) {
    const bool is_stick = param.simplex >= 0 && !rows_.empty();
    const double whole = is_stick ? mass_from(row_of(param.index), param.index, params) : 1;
    values.push_back(whole == 0 ? param.value : params[param.index] / whole);
  }
  return values;
}

std::vector<double> FreeParams::derivatives(int index, std::span<const double> values) const {
  std::vector<double> placed(held_.size()), gradient(held_.size()), slopes;
  place(values, placed);
  gradient[index] = 1;
  pull_back(placed, gradient);
  slopes.reserve(size());
  for (const FreeParam& param : free_) slopes.push_back(gradient[param.index]);
  return slopes;
}

bool FreeParams::is_idle(int index, std::span<const double> params) const {
  return std::ranges::any_of(rows_, [&](const SimplexRow& row) {
    return row.front() < index && index < row.back() && mass_from(row, index, params) < least_entry;
  });
}

void FreeParams::place(std::span<const double> values, std::span<double> placed) const {
  std::ranges::copy(held_, placed.begin());
  for (std::size_t i = 0; i < free_.size(); ++i) placed[free_[i].index] = values[i];
}

void FreeParams::break_sticks(std::span<double> placed) const {
  for (const SimplexRow& row : rows_) {
    double rest = 1;
    for (const int entry : std::span(row).first(row.size() - 1)) {
      const double stick = placed[entry];
      placed[entry] = stick * rest;
      rest *= 1 - stick;
    }
    placed[row.back()] = rest;
  }
}

// Stick i moves mass to entry i from the later ones, in their proportions.
void FreeParams::pull_back(std::span<const double> placed, std::span<double> gradient) const {
  for (const SimplexRow& row : rows_) {
    double later = gradient[row.back()], rest = 1;
    for (std::size_t i = row.size() - 1; i-- > 0;) {
      const double own = gradient[row[i]], stick = placed[row[i]];
      gradient[row[i]] = own - later;
      later = stick * own + (1 - stick) * later;
    }
    for (const int entry : std::span(row).first(row.size() - 1)) {
      gradient[entry] *= rest;
      rest *= 1 - placed[entry];
    }
  }
}

}  // namespace hunch
