// A parameter's prior, and the unbounded scale on which it is integrated.
#pragma once

#include <optional>

#include "runtime/model/info.hpp"

namespace hunch {

/// A function's value and its derivative.
struct Sloped {
  double value = 0;
  double slope = 0;
};

/// log x^power, which is 0 for a power of 0 even at x = 0.
[[nodiscard]] Sloped log_power(double x, double power);

/// The declared prior, truncated to the bounds and normalised; uniform if none is declared.
class Prior {
 public:
  /// Throws Error if the prior has no mass within the bounds.
  explicit Prior(const ParamInfo& param);

  /// The bounds, narrowed to where the density is not zero.
  [[nodiscard]] double lower() const { return lower_; }
  [[nodiscard]] double upper() const { return upper_; }
  [[nodiscard]] bool flat() const { return !shape_; }
  /// False if it is flat on an infinite range. Its log density is then 0.
  [[nodiscard]] bool proper() const;
  [[nodiscard]] Sloped log_density(double x) const;
  /// Of a proper prior, for 0 < p < 1.
  [[nodiscard]] double quantile(double p) const;

 private:
  std::optional<PriorInfo> shape_;
  double lower_, upper_;
  bool from_above_ = false;  ///< Whether masses are measured from +∞, as they must be far in the upper tail.
  double mass_at_lower_ = 0, mass_at_upper_ = 1;
  double log_constant_ = 0;
};

/// Maps a range onto the whole line: by the logit between two bounds, by the log of the distance to a lone bound
/// (negated for an upper one, so that it always rises), and unchanged with none.
struct Link {
  double lower = 0;
  double upper = 0;

  [[nodiscard]] double to_line(double x) const;
  /// x and dx/dz
  [[nodiscard]] Sloped from_line(double z) const;
  /// log dx/dz, and its derivative in z
  [[nodiscard]] Sloped log_jacobian(double z) const;
  /// "logit", "log" or "declared"
  [[nodiscard]] const char* name() const;
};

}  // namespace hunch
