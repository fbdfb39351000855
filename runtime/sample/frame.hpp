// Standardises each unit given the group. A Gaussian of precision L and shift h stands in for the unit's likelihood.
// With P = diag(1 / sd²), A = L + P = C C' and m = A⁻¹(h + P μ), the unit's values are z = m + C'⁻¹ u, and u is close
// to a standard normal whatever the group is. A poor stand-in costs speed, and never changes what is sampled.
#pragma once

#include "runtime/sample/hierarchy.hpp"

namespace hunch::sample {

/// Where the cell (i, j) of a lower triangle is kept, for j <= i.
[[nodiscard]] constexpr std::size_t in_triangle(std::size_t i, std::size_t j) { return i * (i + 1) / 2 + j; }

/// Of one tier's units.
struct StandIns {
  Indices moving;     ///< The parameters that they cover. The others stay where they are.
  Columns precision;  ///< A lower triangle.
  Columns shift;
  Columns cross;  ///< Column i × commons + c: what common parameter c adds to shift i.

  StandIns() = default;
  /// Flat ones.
  StandIns(std::size_t units, Indices covered, std::size_t commons);
};

/// Standardised values, and slopes by them, are a column for each moving parameter, one after another.
class Frame {
 public:
  /// The hierarchy and the stand-ins must outlive it.
  Frame(const Hierarchy& hierarchy, std::size_t tier, const StandIns& stand_ins);

  [[nodiscard]] std::size_t size() const { return units_ * stand_ins_->moving.size(); }
  /// Takes the group, and the tier above, from a state. All that follows refers to them.
  void set(const State& state);
  void standardise(const Columns& values, double* standard) const;
  void place(const double* standard, Columns& values) const;

  /// `slopes` are those, by the values, of all that lies below this tier. Adds each unit's Gaussian log density, less
  /// its constant, to `densities`, and gives the slopes of the sum by the standardised values.
  void pull(const Columns& values, const Columns& slopes, double* densities, double* standard_slopes);
  /// After `pull`: adds the slopes by the group, and by the parents' values, at fixed standardised values. Gives the
  /// rest of the log density: the constants and the Jacobian.
  [[nodiscard]] double pull_group(const Columns& values, const double* standard, const double* standard_slopes,
                                  Vector& group_slopes, Columns* parent_slopes);

 private:
  void factorise();
  void find_centres(const Vector& group);
  [[nodiscard]] double log_jacobian() const;

  const Hierarchy* hierarchy_;
  std::size_t tier_, units_;
  const StandIns* stand_ins_;
  Vector log_sds_, precisions_;
  Columns means_, centres_;
  Columns factor_, inverse_;  ///< C below its diagonal, and C⁻¹.
  Columns scratch_, mean_slopes_;
};

}  // namespace hunch::sample
