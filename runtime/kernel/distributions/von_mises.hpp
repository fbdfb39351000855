// von_mises(mean, kappa), of an angle in radians.
#pragma once

#include "runtime/kernel/distributions/angle.hpp"
#include "runtime/kernel/numbers/partials.hpp"
#include "runtime/kernel/random.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::von_mises {

inline constexpr auto valid_mean = cellwise<1>([](const auto& mean) HUNCH_INLINED { return is_finite(mean); });
inline constexpr auto valid_kappa =
    cellwise<2>([](const auto& kappa) HUNCH_INLINED { return is_finite(kappa) && 0.0 <= kappa; });

/// The coefficients of I₀(κ) in κ² / 4, and of its asymptotic series, I₀(κ) √(2πκ) exp(-κ) in 1 / κ.
struct BesselSeries {
  static constexpr int terms = 36;
  static constexpr double meeting = 20;  ///< The κ at which both have converged.
  double near[terms] = {1}, far[terms] = {1};

  constexpr BesselSeries() {
    for (int k = 1; k < terms; ++k) {
      near[k] = near[k - 1] / (k * k);
      far[k] = far[k - 1] * ((2 * k - 1) * (2 * k - 1)) / (8 * k);
    }
  }
};
inline constexpr BesselSeries bessel_series;

/// κ - log(2π I₀(κ))
inline constexpr auto log_height_formula = []<class T>(const T& kappa) HUNCH_INLINED -> numeric::Sloped<T, 1> {
  const auto large = kappa >= BesselSeries::meeting;
  const T w = select(large, 1.0 / kappa, 0.25 * kappa * kappa);
  T total = 0.0, slope = 0.0;
  for (int k = BesselSeries::terms - 1; k >= 0; --k) {
    slope = mul_add(slope, w, total);
    total = mul_add(total, w, select(large, bessel_series.far[k], bessel_series.near[k]));
  }
  const T growth = slope / total;
  return {select(large, -log_root_two_pi, kappa - 2 * log_root_two_pi) - log(total * select(large, sqrt(w), 1.0)),
          {select(large, w * mul_add(w, growth, 0.5), mul_add(-0.5 * kappa, growth, 1.0))}};
};

inline constexpr auto log_height =
    cellwise<110>([](const auto& kappa) HUNCH_INLINED { return numeric::differentiated(log_height_formula, kappa); });

/// log_height + κ (cos(x - mean) - 1), by the half angle so that a large κ magnifies no rounding.
inline constexpr auto log_density =
    cellwise<40>([](const auto& x, const auto& mean, const auto& kappa, const auto& log_height)
                     HUNCH_INLINED { return log_height - kappa * (2.0 * square(angle::sin(0.5 * (x - mean)))); });

/// The mean direction, which the uniform circle lacks.
inline constexpr auto mean = cellwise<2>([](const auto& mean, const auto& kappa)
                                             HUNCH_INLINED { return select(0.0 < kappa, mean, not_a_number); });

/// By rejection, from the uniform circle or else from a normal, which covers it since |sin(θ / 2)| ≥ |θ| / π. Either
/// keeps more than 2 tries in 5.
inline double draw_around_zero(Stream stream, double kappa) {
  if (!valid_kappa(kappa)) return not_a_number;
  while (true) {
    const double z = kappa < 1 ? 0 : stream.normal();
    const double theta = pi * (kappa < 1 ? 2 * stream.uniform() - 1 : 0.5 * z / sqrt(kappa));
    const double log_ratio = 0.5 * z * z - kappa * (2 * square(angle::sin(0.5 * theta)));
    if (abs(theta) <= pi && log(stream.uniform()) < log_ratio) return theta;
  }
}

/// In (-π, π].
inline constexpr auto draw = cellwise<300>([](Stream stream, const auto& mean, const auto& kappa) {
  const double turned = __builtin_remainder(lane(mean, 0) + draw_around_zero(stream, lane(kappa, 0)), 2 * pi);
  return turned == -pi ? pi : turned;
});

}  // namespace hunch::kernel::inline HUNCH_TARGET::von_mises
