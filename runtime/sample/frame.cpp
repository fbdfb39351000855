#include "runtime/sample/frame.hpp"

#include <cmath>
#include <utility>

namespace hunch::sample {
namespace {

void add_products(std::size_t count, double* __restrict sums, const double* a, const double* b) {
  for (std::size_t n = 0; n < count; ++n) sums[n] += a[n] * b[n];
}

void subtract_products(std::size_t count, double* __restrict sums, const double* a, const double* b) {
  for (std::size_t n = 0; n < count; ++n) sums[n] -= a[n] * b[n];
}

void set_products(std::size_t count, double* __restrict products, const double* a, const double* b) {
  for (std::size_t n = 0; n < count; ++n) products[n] = a[n] * b[n];
}

/// Takes in one cell x of a column of C⁻¹. Over the column, `carried` becomes that entry of A⁻¹ times the slope, and
/// `bent` minus the derivative by that entry of P, through C'⁻¹ u and the Jacobian.
void add_cell_of_inverse(std::size_t count, const double* x, const double* standard, const double* slopes,
                         double* __restrict carried, double* __restrict bent) {
  for (std::size_t n = 0; n < count; ++n) {
    const double added = x[n] * slopes[n];
    bent[n] += x[n] * (standard[n] * (carried[n] + added / 2) + x[n] / 2);
    carried[n] += added;
  }
}

}  // namespace

StandIns::StandIns(std::size_t units, Indices covered, std::size_t commons)
    : moving(std::move(covered)),
      precision(units, in_triangle(moving.size(), 0)),
      shift(units, moving.size()),
      cross(units, moving.size() * commons) {}

Frame::Frame(const Hierarchy& hierarchy, std::size_t tier, const StandIns& stand_ins)
    : hierarchy_(&hierarchy),
      tier_(tier),
      units_(hierarchy.tiers[tier].units),
      stand_ins_(&stand_ins),
      log_sds_(hierarchy.varying),
      precisions_(hierarchy.varying),
      means_(units_, hierarchy.varying),
      centres_(means_),
      factor_(units_, in_triangle(hierarchy.varying, 0)),
      inverse_(factor_),
      scratch_(units_, hierarchy.varying + 2),
      mean_slopes_(means_) {}

void Frame::set(const State& state) {
  for (std::size_t j = 0; j < hierarchy_->varying; ++j) {
    log_sds_[j] = hierarchy_->log_sd(tier_, j, state.group);
    precisions_[j] = std::exp(-2 * log_sds_[j]);
  }
  hierarchy_->find_means(tier_, state.group, tier_ > 0 ? &state.values[tier_ - 1] : nullptr, means_);
  factorise();
  find_centres(state.group);
}

void Frame::factorise() {
  const Indices& moving = stand_ins_->moving;
  const std::size_t units = units_;
  for (std::size_t i = 0; i < moving.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      double* const cell = factor_[in_triangle(i, j)];
      std::copy_n(stand_ins_->precision[in_triangle(i, j)], units, cell);
      for (std::size_t k = 0; k < j; ++k) {
        subtract_products(units, cell, factor_[in_triangle(i, k)], factor_[in_triangle(j, k)]);
      }
      double* const diagonal = inverse_[in_triangle(j, j)];
      if (j < i) {
        for (std::size_t n = 0; n < units; ++n) cell[n] *= diagonal[n];
      } else {
        const double precision = precisions_[moving[i]];
        for (std::size_t n = 0; n < units; ++n) diagonal[n] = 1 / std::sqrt(cell[n] + precision);
      }
    }
    const double* const diagonal = inverse_[in_triangle(i, i)];
    for (std::size_t j = 0; j < i; ++j) {
      double* const cell = inverse_[in_triangle(i, j)];
      set_products(units, cell, factor_[in_triangle(i, j)], inverse_[in_triangle(j, j)]);
      for (std::size_t k = j + 1; k < i; ++k) {
        add_products(units, cell, factor_[in_triangle(i, k)], inverse_[in_triangle(k, j)]);
      }
      for (std::size_t n = 0; n < units; ++n) cell[n] *= -diagonal[n];
    }
  }
}

void Frame::find_centres(const Vector& group) {
  const Indices& moving = stand_ins_->moving;
  const Indices& common = hierarchy_->common;
  const std::size_t units = units_;
  for (std::size_t i = 0; i < moving.size(); ++i) {
    double* const pulled = centres_[i];
    const double* const shift = stand_ins_->shift[i];
    const double* const mean = means_[moving[i]];
    const double precision = precisions_[moving[i]];
    for (std::size_t n = 0; n < units; ++n) pulled[n] = shift[n] + precision * mean[n];
    for (std::size_t c = 0; c < common.size(); ++c) {
      const double* const cross = stand_ins_->cross[i * common.size() + c];
      const double value = group[common[c]];
      for (std::size_t n = 0; n < units; ++n) pulled[n] += value * cross[n];
    }
    set_products(units, scratch_[i], inverse_[in_triangle(i, i)], pulled);
    for (std::size_t j = 0; j < i; ++j) add_products(units, scratch_[i], inverse_[in_triangle(i, j)], centres_[j]);
  }
  for (std::size_t j = 0; j < moving.size(); ++j) {
    set_products(units, centres_[j], inverse_[in_triangle(j, j)], scratch_[j]);
    for (std::size_t i = j + 1; i < moving.size(); ++i) {
      add_products(units, centres_[j], inverse_[in_triangle(i, j)], scratch_[i]);
    }
  }
}

void Frame::standardise(const Columns& values, double* standard) const {
  const Indices& moving = stand_ins_->moving;
  const std::size_t units = units_;
  for (std::size_t j = moving.size(); j-- > 0;) {
    double* const own = standard + j * units;
    const double* const value = values[moving[j]];
    const double* const centre = centres_[j];
    const double* const diagonal = inverse_[in_triangle(j, j)];
    for (std::size_t n = 0; n < units; ++n) own[n] = value[n] - centre[n];
    for (std::size_t i = j + 1; i < moving.size(); ++i) {
      subtract_products(units, own, inverse_[in_triangle(i, j)], standard + i * units);
    }
    for (std::size_t n = 0; n < units; ++n) own[n] /= diagonal[n];
  }
}

void Frame::place(const double* standard, Columns& values) const {
  const Indices& moving = stand_ins_->moving;
  for (std::size_t j = 0; j < moving.size(); ++j) {
    std::copy_n(centres_[j], units_, values[moving[j]]);
    for (std::size_t i = j; i < moving.size(); ++i) {
      add_products(units_, values[moving[j]], inverse_[in_triangle(i, j)], standard + i * units_);
    }
  }
}

void Frame::pull(const Columns& values, const Columns& slopes, double* densities, double* standard_slopes) {
  const Indices& moving = stand_ins_->moving;
  const std::size_t units = units_;
  for (std::size_t j = 0; j < hierarchy_->varying; ++j) {
    const double* const value = values[j];
    const double* const mean = means_[j];
    double* const pulled = mean_slopes_[j];
    const double precision = precisions_[j];
    for (std::size_t n = 0; n < units; ++n) {
      const double distance = value[n] - mean[n];
      pulled[n] = precision * distance;
      densities[n] -= precision * distance * distance / 2;
    }
  }
  for (std::size_t i = 0; i < moving.size(); ++i) {
    double* const whole = scratch_[i];
    const double* const slope = slopes[moving[i]];
    const double* const pulled = mean_slopes_[moving[i]];
    for (std::size_t n = 0; n < units; ++n) whole[n] = slope[n] - pulled[n];
    double* const own = standard_slopes + i * units;
    set_products(units, own, inverse_[in_triangle(i, i)], whole);
    for (std::size_t j = 0; j < i; ++j) add_products(units, own, inverse_[in_triangle(i, j)], scratch_[j]);
  }
}

double Frame::log_jacobian() const {
  double sum = 0;
  for (std::size_t i = 0; i < stand_ins_->moving.size(); ++i) {
    const double* const x = inverse_[in_triangle(i, i)];
    std::size_t n = 0;
    for (; n + 8 <= units_; n += 8) {
      sum += std::log((x[n] * x[n + 1] * (x[n + 2] * x[n + 3])) * (x[n + 4] * x[n + 5] * (x[n + 6] * x[n + 7])));
    }
    for (; n < units_; ++n) sum += std::log(x[n]);
  }
  return sum;
}

double Frame::pull_group(const Columns& values, const double* standard, const double* standard_slopes,
                         Vector& group_slopes, Columns* parent_slopes) {
  const Tier& tier = hierarchy_->tiers[tier_];
  const Indices& moving = stand_ins_->moving;
  const Indices& common = hierarchy_->common;
  const std::size_t units = units_;
  const auto count = static_cast<double>(units);
  double rest = log_jacobian();
  for (std::size_t j = 0; j < tier.log_sds.size(); ++j) {
    const double* const value = values[j];
    const double* const mean = means_[j];
    rest -= count * log_sds_[j];
    group_slopes[tier.log_sds[j]] +=
        precisions_[j] * sum_over(units, [=](std::size_t n) { return squared(value[n] - mean[n]); }) - count;
  }
  for (std::size_t j = 0; j < moving.size(); ++j) {
    double* const carried = scratch_[0];
    double* const bent = scratch_[1];
    std::fill_n(carried, 2 * units, 0.0);
    for (std::size_t i = j; i < moving.size(); ++i) {
      add_cell_of_inverse(units, inverse_[in_triangle(i, j)], standard + i * units, standard_slopes + i * units,
                          carried, bent);
    }
    const double precision = precisions_[moving[j]];
    const double* const mean = means_[moving[j]];
    const double* const centre = centres_[j];
    double* const pulled = mean_slopes_[moving[j]];
    for (std::size_t n = 0; n < units; ++n) pulled[n] += precision * carried[n];
    for (std::size_t c = 0; c < common.size(); ++c) {
      group_slopes[common[c]] += sum_of_products(units, carried, stand_ins_->cross[j * common.size() + c]);
    }
    if (tier.log_sds.empty()) continue;
    group_slopes[tier.log_sds[moving[j]]] +=
        2 * precision * sum_over(units, [=](std::size_t n) { return bent[n] - carried[n] * (mean[n] - centre[n]); });
  }
  for (const Term& term : tier.terms) {
    group_slopes[term.coefficient] += sum_of_products(units, mean_slopes_[term.param], term.weights.data());
  }
  for (std::size_t j = 0; parent_slopes != nullptr && j < hierarchy_->varying; ++j) {
    for (std::size_t n = 0; n < units; ++n) (*parent_slopes)[j][tier.parents[n]] += mean_slopes_[j][n];
  }
  return rest;
}

}  // namespace hunch::sample
