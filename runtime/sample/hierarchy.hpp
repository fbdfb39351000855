// What a chain samples: units, each with a log likelihood of its own, whose values are Gaussian about a group's.
// Every number here lies on the whole line.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "runtime/sample/columns.hpp"

namespace hunch::sample {

/// The prior of one number.
struct Marginal {
  /// Up to a constant, and -inf outside its support. Sets the slope.
  std::function<double(double value, double& slope)> log_density;
  double centre = 0, spread = 1;                 ///< Roughly. The centre is possible.
  std::function<double(double share)> quantile;  ///< For simulating from it. A chain does without.
};

/// Adds a coefficient of the group, times each unit's weight, to the mean of one parameter.
struct Term {
  std::size_t param = 0, coefficient = 0;
  Vector weights;
};

/// Units whose values are Normal(their parent's + the terms, sd).
struct Tier {
  std::size_t units = 0;
  Indices parents;  ///< In the tier above, if there is one.
  std::vector<Term> terms;
  Indices log_sds;  ///< For each parameter that varies: where the group has its log sd.
};

/// Where to look for a parameter before anything is known of the group.
struct Range {
  double start = 0, centre = 0, spread = 1;
};

/// The first `varying` parameters differ between units, and the others are common to all.
struct Hierarchy {
  std::size_t varying = 0;
  std::vector<Marginal> group;  ///< The prior of each of the group's numbers.
  std::vector<Tier> tiers;      ///< One or two, from the top. The units of the last have the likelihoods.
  Indices common;               ///< For each common parameter: where the group has it.
  /// If there are any, the units are unrelated: these are the priors of the parameters that vary, and the one tier has
  /// no terms and no sds. A Gaussian of their centre and spread then stands in for the group.
  std::vector<Marginal> separate;
  std::vector<Range> ranges;  ///< For each parameter.

  [[nodiscard]] std::size_t params() const { return varying + common.size(); }
  [[nodiscard]] std::size_t units() const { return tiers.back().units; }
  [[nodiscard]] double log_sd(std::size_t tier, std::size_t param, const Vector& values) const;
  /// The means of a tier's units. `above` has their parents' values, or is null to leave those out.
  void find_means(std::size_t tier, const Vector& values, const Columns* above, Columns& means) const;
};

/// The log likelihood of each unit, and its slope by each parameter.
struct Scores {
  Vector logliks;
  Columns slopes;
};

class Likelihoods {
 public:
  virtual ~Likelihoods() = default;

  /// `values` has a column for each parameter. An impossible unit gets -inf and slopes of 0, and any other finite
  /// numbers. If `wanted` is not empty, the scores of units with a 0 in it may be anything.
  virtual void evaluate(const Columns& values, std::span<const char> wanted, Scores& scores) = 0;
};

/// Where a chain is.
struct State {
  Vector group;
  /// For each tier. The last also has a column for each common parameter, which repeats the group's value.
  std::vector<Columns> values;
  Scores scores;

  State() = default;
  explicit State(const Hierarchy& hierarchy);
  void spread_common(const Hierarchy& hierarchy);
  /// Takes one unit of the last tier from another state.
  void take_unit(const State& other, std::size_t unit);
};

/// A Gaussian for each unit, with independent parameters.
struct Surroundings {
  Columns means;
  Vector sds;

  /// Up to a constant.
  [[nodiscard]] double log_density(const Columns& values, std::size_t unit) const;
};

/// What the rest of the state says of the last tier's units.
[[nodiscard]] Surroundings surroundings_in(const Hierarchy& hierarchy, const State& state);

}  // namespace hunch::sample
