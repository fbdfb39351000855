// The coordinate in which one parameter is searched, and the weight that its prior gives to each value of it.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "runtime/analysis/fit/free_params.hpp"
#include "runtime/analysis/fit/prior.hpp"

namespace hunch {

class Coordinate {
 public:
  /// For the mode on the declared scale: no Jacobian, and the bounds are all but reached. The coordinate is a logit or
  /// a log about a slightly wider range, which gives fine steps near a bound and still gets there.
  [[nodiscard]] static Coordinate declared(const FreeParam& param);
  /// For the mode on the log or logit scale, Jacobian included.
  [[nodiscard]] static Coordinate on_line(const ParamInfo& param);
  /// The same, with a Gaussian on that scale in place of the declared prior.
  [[nodiscard]] static Coordinate in_group(const ParamInfo& param, double mean, double sd);

  [[nodiscard]] const Prior& prior() const { return prior_; }
  /// The parameter's own log or logit scale.
  [[nodiscard]] Link link() const { return {prior_.lower(), prior_.upper()}; }
  /// Whether the weight favours some values of the coordinate over others.
  [[nodiscard]] bool weighted() const { return jacobian_ || (powers_ ? *powers_ != Powers{} : !prior_.flat()); }
  [[nodiscard]] double lower() const { return lower_; }
  [[nodiscard]] double upper() const { return upper_; }
  /// What a step of 1 in the coordinate is on the log or logit scale.
  [[nodiscard]] double unit() const { return unit_; }
  /// The parameter's bound beyond a coordinate that is `lower()` or `upper()`.
  [[nodiscard]] double nearer_bound(double side) const { return side <= lower_ ? prior_.lower() : prior_.upper(); }

  /// The parameter, strictly inside its bounds, and its derivative.
  [[nodiscard]] Sloped value(double coordinate) const;
  /// The nearest coordinate within range.
  [[nodiscard]] double coordinate(double value) const;
  /// The second derivative of `value`, over its first.
  [[nodiscard]] double bend(double coordinate) const;
  /// Of a value, with no Jacobian.
  [[nodiscard]] Sloped log_prior(double value) const;
  [[nodiscard]] Sloped log_weight(double coordinate) const;
  /// The second derivative of -log_weight.
  [[nodiscard]] double weight_curvature(double coordinate) const;
  /// How far apart the values worth considering lie: the bounds or, without two, the size of the value.
  [[nodiscard]] double span(double value) const;
  /// The coordinate of the screened point number `index`, from a uniform draw.
  [[nodiscard]] double start(double p, long index) const;

 private:
  struct Gaussian {
    double mean, sd;
  };

  using Powers = std::pair<double, double>;

  explicit Coordinate(const ParamInfo& param);
  void set_range(double least, double most);
  [[nodiscard]] double from_prior(double p) const;

  Prior prior_;
  std::vector<double> quantiles_;  ///< Of a prior that is not flat, evenly spaced.
  double centre_;                  ///< The declared value.
  double typical_;                 ///< The size of a large change to it.
  Link chart_;                     ///< From `unit_` times the coordinate, to the parameter.
  double unit_ = 1;
  double least_ = 0, most_ = 0;  ///< The parameter at `lower_` and `upper_`.
  double lower_ = 0, upper_ = 0;
  bool remote_ = false;  ///< Whether the bounds are too far from the declared value to set the size of a step.
  bool jacobian_ = false;
  std::optional<Gaussian> group_;
  /// Of u and 1 − u, in a stick's share of the entries' Dirichlet density. Its beta prior has a Jacobian in it.
  std::optional<Powers> powers_;
};

}  // namespace hunch
