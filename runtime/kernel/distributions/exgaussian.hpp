// exgaussian(mean, sd, tau): a normal plus an exponential whose mean is tau.
#pragma once

#include "runtime/kernel/distributions/normal.hpp"
#include "runtime/kernel/numbers/mills.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::exgaussian {

inline constexpr auto valid_mean = normal::valid_mean;
inline constexpr auto valid_sd = normal::valid_sd;
inline constexpr auto valid_tau = normal::valid_sd;

/// With z = (x - mean) / sd and k = sd / tau, the density is exp(k² / 2 - k z) Φ(z - k) / tau. Up to z = k that is
/// taken as φ(z) R(k - z) / tau, which does not cancel as tau nears 0.
inline constexpr auto log_density_formula = []<class T>(const T& x, const T& mean, const T& sd,
                                                        const T& tau) HUNCH_INLINED {
  const T per_sd = 1.0 / sd, per_tau = 1.0 / tau, z = (x - mean) * per_sd, k = sd * per_tau, y = k - z;
  const auto early = y >= 0.0;
  const numeric::Mills<T> far = numeric::mills(abs(y));
  const T density = numeric::bell(select(early, 0.0, y)), below = mul_add(-density, far.ratio, 1.0),
          hazard = density / below;
  const T exponent = select(early, numeric::log_bell(z), k * mul_add(0.5, k, -z));
  const T by_z = select(early, far.r - z, hazard - k);
  const T by_log_sd = select(early, -mul_add(z, by_z, k * far.r), mul_add(k, k, -hazard * (z + k)));
  const T by_log_tau = select(early, far.r * (z - far.s), mul_add(k, hazard - y, -1.0));
  return numeric::supported<T, 4>({exponent + log(select(early, far.ratio, below) * per_tau),
                                   {by_z * per_sd, -by_z * per_sd, by_log_sd * per_sd, by_log_tau * per_tau}});
};

inline constexpr auto log_density =
    cellwise<110>([](const auto& x, const auto& mean, const auto& sd, const auto& tau)
                      HUNCH_INLINED { return numeric::differentiated(log_density_formula, x, mean, sd, tau); });

inline constexpr auto mean =
    cellwise<1>([](const auto& mean, const auto& /*sd*/, const auto& tau) HUNCH_INLINED { return mean + tau; });

inline constexpr auto draw = cellwise<170>([](Stream stream, const auto& mean, const auto& sd, const auto& tau) {
  const double z = stream.normal();
  return mean + sd * z - tau * log(stream.uniform());
});

}  // namespace hunch::kernel::inline HUNCH_TARGET::exgaussian
