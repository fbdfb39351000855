#include "runtime/sample/tuning.hpp"

#include <cmath>
#include <numeric>

namespace hunch::sample {
namespace {

Matrix precision_of_unit(const StandIns& stand_ins, std::size_t unit) {
  Matrix precision(stand_ins.moving.size());
  for (std::size_t i = 0; i < precision.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j)
      precision(i, j) = precision(j, i) = stand_ins.precision[in_triangle(i, j)][unit];
  }
  return precision;
}

/// Regresses the variables before `first` on the others. Their scatter becomes that of the residuals, and the cell
/// (c, i) the coefficient of variable c in variable i.
void partial_out(Matrix& scatter, std::size_t first, double count) {
  const std::size_t size = scatter.size();
  for (std::size_t c = first; c < size; ++c) scatter(c, c) *= 1 + static_cast<double>(size - first) / squared(count);
  for (std::size_t c = first; c < size; ++c) {
    const double scale = scatter(c, c) > 1e-200 ? 1 / scatter(c, c) : 0;
    for (std::size_t j = 0; j < size; ++j) scatter(c, j) *= scale;
    for (std::size_t i = 0; i < size; ++i) {
      const double factor = i == c ? 0 : scatter(i, c);
      for (std::size_t j = 0; j < size; ++j) scatter(i, j) -= factor * scatter(c, j);
    }
  }
}

}  // namespace

Moments::Moments(std::size_t units, std::size_t variables)
    : means_(units, variables), before_(means_), scatter_(units, in_triangle(variables, 0)) {}

void Moments::add(const std::vector<const double*>& columns) {
  const double share = 1 / ++count_;
  const std::size_t units = means_.units;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    double* const mean = means_[i];
    double* const own = before_[i];
    for (std::size_t n = 0; n < units; ++n) {
      own[n] = columns[i][n] - mean[n];
      mean[n] += share * own[n];
    }
    for (std::size_t j = 0; j <= i; ++j) {
      double* const sum = scatter_[in_triangle(i, j)];
      const double* const other = before_[j];
      for (std::size_t n = 0; n < units; ++n) sum[n] += (1 - share) * own[n] * other[n];
    }
  }
}

Vector Moments::means(std::size_t unit) const {
  Vector result(means_.count);
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = means_[i][unit];
  return result;
}

Matrix Moments::scatter(std::size_t unit) const {
  Matrix result(means_.count);
  for (std::size_t i = 0; i < result.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) result(i, j) = result(j, i) = scatter_[in_triangle(i, j)][unit];
  }
  return result;
}

Window::Window(const Hierarchy& hierarchy, Scales& scales)
    : hierarchy_(&hierarchy),
      scales_(&scales),
      group_(1, 2 * hierarchy.group.size()),
      units_(hierarchy.units(), 2 * scales.tiers.back().moving.size() + hierarchy.common.size()) {}

void Window::add(const State& state, const Vector& group_slopes) {
  std::vector<const double*> columns;
  for (const double& value : state.group) columns.push_back(&value);
  for (const double& slope : group_slopes) columns.push_back(&slope);
  group_.add(columns);
  columns.clear();
  const Columns& values = state.values.back();
  for (const std::size_t j : scales_->tiers.back().moving) columns.push_back(values[j]);
  for (const std::size_t j : scales_->tiers.back().moving) columns.push_back(state.scores.slopes[j]);
  for (std::size_t j = hierarchy_->varying; j < values.count; ++j) columns.push_back(values[j]);
  units_.add(columns);
}

void Window::tune_group() const {
  GroupScale& scale = scales_->group;
  const std::size_t size = scale.moving.size(), all = hierarchy_->group.size();
  const Matrix scatter = group_.scatter(0);
  const Vector means = group_.means(0);
  // Few draws say little about many correlations. The scale so far counts as one more draw.
  const double trust = group_.count() / (group_.count() + 2 * static_cast<double>(size));
  const Matrix inverse = inverse_of_lower(scale.root);
  Matrix of_values(size), of_slopes(size);
  for (std::size_t a = 0; a < size; ++a) {
    scale.centre[a] = means[scale.moving[a]];
    for (std::size_t b = 0; b < size; ++b) {
      const double weight = a == b ? 1 : trust;
      of_values(a, b) = weight * scatter(scale.moving[a], scale.moving[b]);
      of_slopes(a, b) = weight * scatter(all + scale.moving[a], all + scale.moving[b]);
      for (std::size_t k = 0; k < size; ++k) {
        of_values(a, b) += scale.root(a, k) * scale.root(b, k);
        of_slopes(a, b) += inverse(k, a) * inverse(k, b);
      }
    }
  }
  const auto covariance = carrier(of_slopes, of_values);
  if (const auto root = covariance ? cholesky(*covariance) : std::nullopt) scale.root = *root;
}

/// Works in units of the group's sds, where the group's precision is the identity.
void Window::tune_unit(std::size_t unit, const Vector& sds) const {
  StandIns& stand_ins = scales_->tiers.back();
  const std::size_t size = sds.size(), commons = hierarchy_->common.size();
  Matrix scatter = units_.scatter(unit);
  partial_out(scatter, 2 * size, units_.count());
  Matrix of_slopes = precision_of_unit(stand_ins, unit);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) of_slopes(i, j) *= sds[i] * sds[j];
    of_slopes(i, i) += 1;
  }
  // The stand-in so far counts as one more draw.
  Matrix of_values = inverse_of_definite(of_slopes).value_or(Matrix(size, 1));
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) {
      const double values = scatter(i, j) / (sds[i] * sds[j]);
      of_values(i, j) += values;
      of_slopes(i, j) += scatter(size + i, size + j) * sds[i] * sds[j] + values -
                         scatter(size + i, j) * sds[i] / sds[j] - scatter(i, size + j) * sds[j] / sds[i];
    }
  }
  const auto whole = carrier(of_values, of_slopes);
  if (!whole) return;
  const Matrix precision = clipped(*whole, 1);
  const Vector means = units_.means(unit);
  for (std::size_t i = 0; i < size; ++i) {
    double shift = means[size + i];
    Vector cross(commons);
    for (std::size_t c = 0; c < commons; ++c) cross[c] = scatter(2 * size + c, size + i);
    for (std::size_t j = 0; j < size; ++j) {
      const double cell = (precision(i, j) - (i == j ? 1 - 1e-9 * precision(i, i) : 0)) / (sds[i] * sds[j]);
      if (j <= i) stand_ins.precision[in_triangle(i, j)][unit] = cell;
      shift += cell * means[j];
      for (std::size_t c = 0; c < commons; ++c) cross[c] += cell * scatter(2 * size + c, j);
    }
    for (std::size_t c = 0; c < commons; ++c) {
      stand_ins.cross[i * commons + c][unit] = cross[c];
      shift -= cross[c] * means[2 * size + c];
    }
    stand_ins.shift[i][unit] = shift;
  }
}

void Window::tune_units(const State& state) const {
  const Vector group = typical_group();
  Vector sds;
  for (const std::size_t j : scales_->tiers.back().moving) {
    sds.push_back(std::exp(hierarchy_->log_sd(hierarchy_->tiers.size() - 1, j, group)));
  }
  for (std::size_t unit = 0; unit < hierarchy_->units(); ++unit) tune_unit(unit, sds);
  tune_upper_tier(*hierarchy_, group, state, *scales_);
}

void tune_upper_tier(const Hierarchy& hierarchy, const Vector& group, const State& state, Scales& scales) {
  if (hierarchy.tiers.size() < 2) return;
  const StandIns& lower = scales.tiers[1];
  const Indices& moving = lower.moving;
  const std::size_t commons = hierarchy.common.size();
  StandIns& upper = scales.tiers[0];
  upper = StandIns(hierarchy.tiers[0].units, upper.moving, commons);
  Columns offsets(hierarchy.units(), hierarchy.varying);
  hierarchy.find_means(1, group, nullptr, offsets);
  Vector p(hierarchy.varying);
  for (std::size_t j = 0; j < p.size(); ++j) p[j] = std::exp(-2 * hierarchy.log_sd(1, j, group));
  for (std::size_t unit = 0; unit < hierarchy.units(); ++unit) {
    const std::size_t parent = hierarchy.tiers[1].parents[unit];
    for (std::size_t j = 0; j < p.size(); ++j) {
      if (std::ranges::count(moving, j) > 0) continue;
      upper.precision[in_triangle(j, j)][parent] += p[j];
      upper.shift[j][parent] += p[j] * (state.values[1][j][unit] - offsets[j][unit]);
    }
    // The parent's likelihood has the precision P A⁻¹ L, and the shift P A⁻¹ (h - L offset).
    const Matrix own = precision_of_unit(lower, unit);
    Matrix whole = own;
    for (std::size_t i = 0; i < moving.size(); ++i) whole(i, i) += p[moving[i]];
    const Matrix inverse = inverse_of_definite(whole).value_or(Matrix(moving.size()));
    for (std::size_t i = 0; i < moving.size(); ++i) {
      for (std::size_t k = 0; k < moving.size(); ++k) {
        const double passed = p[moving[i]] * inverse(i, k);
        upper.shift[moving[i]][parent] += passed * lower.shift[k][unit];
        for (std::size_t j = 0; j < moving.size(); ++j) {
          upper.shift[moving[i]][parent] -= passed * own(k, j) * offsets[moving[j]][unit];
          if (j <= i) upper.precision[in_triangle(moving[i], moving[j])][parent] += passed * own(k, j);
        }
        for (std::size_t c = 0; c < commons; ++c) {
          upper.cross[moving[i] * commons + c][parent] += passed * lower.cross[k * commons + c][unit];
        }
      }
    }
  }
}

}  // namespace hunch::sample
