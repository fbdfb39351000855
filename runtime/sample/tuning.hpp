// Learns the scales from a window of warm-up.
#pragma once

#include "runtime/sample/joint.hpp"

namespace hunch::sample {

/// The means and covariances of some variables, for each unit.
class Moments {
 public:
  Moments(std::size_t units, std::size_t variables);

  /// A column for each variable.
  void add(const std::vector<const double*>& columns);
  [[nodiscard]] double count() const { return count_; }
  [[nodiscard]] Vector means(std::size_t unit) const;
  /// The sums of products about the means.
  [[nodiscard]] Matrix scatter(std::size_t unit) const;

 private:
  double count_ = 0;
  Columns means_, before_, scatter_;
};

class Window {
 public:
  /// Both must outlive it.
  Window(const Hierarchy& hierarchy, Scales& scales);

  /// `group_slopes` are those of Joint.
  void add(const State& state, const Vector& group_slopes);
  /// The mean of the group's numbers.
  [[nodiscard]] Vector typical_group() const { return group_.means(0); }
  void tune_group() const;
  void tune_units(const State& state) const;

 private:
  void tune_unit(std::size_t unit, const Vector& sds) const;

  const Hierarchy* hierarchy_;
  Scales* scales_;
  Moments group_;  ///< The numbers, and then their slopes.
  Moments units_;  ///< The moving values, their slopes, and the common parameters.
};

/// With two tiers: the upper one's stand-ins, which follow from the lower one's once those units are integrated out.
void tune_upper_tier(const Hierarchy& hierarchy, const Vector& group, const State& state, Scales& scales);

}  // namespace hunch::sample
