// The Hierarchical Gaussian Filter (Mathys et al. 2011, 2014). A belief has a mean μ and a variance σ². On each row it
// becomes a forecast of variance s, and then takes in a gain g and an error e from each observation and child.
#pragma once

#include "runtime/kernel/flaw.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::hgf {

/// s = σ² + diffusion, where the diffusion is exp(v) at the parent's last mean.
inline constexpr auto forecast_variance =
    cellwise<1>([](const auto& variance, const auto& diffusion) HUNCH_INLINED { return variance + diffusion; });

/// From a binary observation y that was forecast with probability p: g = p (1 - p) and e = y - p.
inline constexpr auto binary_gain = cellwise<2>([](const auto& p) HUNCH_INLINED { return p * (1.0 - p); });
inline constexpr auto binary_error = cellwise<1>([](const auto& y, const auto& p) HUNCH_INLINED { return y - p; });

/// From a real observation y, whose precision is g: e = (y - μ) g.
inline constexpr auto real_error = cellwise<2>([](const auto& y, const auto& mean, const auto& precision)
                                                   HUNCH_INLINED { return (y - mean) * precision; });

/// Of a child that has moved from μ to μ' and σ'²: δ = (σ'² + (μ' - μ)²) / s - 1
inline constexpr auto volatility_error =
    cellwise<9>([](const auto& new_mean, const auto& new_variance, const auto& mean, const auto& s)
                    HUNCH_INLINED { return (new_variance + square(new_mean - mean)) / s - 1.0; });

/// From a child with coupling κ and w = diffusion / s: g = κ² w (w + (2w - 1) δ) / 2 and e = κ w δ / 2.
inline constexpr auto child_gain = cellwise<8>([](const auto& kappa, const auto& w, const auto& delta) HUNCH_INLINED {
  return 0.5 * square(kappa) * w * (w + (2.0 * w - 1.0) * delta);
});
inline constexpr auto child_error = cellwise<3>([](const auto& kappa, const auto& w, const auto& delta)
                                                    HUNCH_INLINED { return 0.5 * kappa * w * delta; });

/// σ'² = 1 / (1/s + Σg) = s / shrinkage, with one division.
inline constexpr auto shrinkage =
    cellwise<2>([](const auto& s, const auto& gain) HUNCH_INLINED { return 1.0 + s * gain; });

/// A new precision that is not positive and finite.
inline constexpr auto bad_precision = cellwise<3>([](const auto& shrinkage, const auto& s) HUNCH_INLINED {
  return flaw(!(0.0 < shrinkage && shrinkage < infinity), value(shrinkage) / value(s));
});

/// μ' = μ + σ'² Σe
inline constexpr auto updated_mean = cellwise<2>([](const auto& mean, const auto& new_variance, const auto& error)
                                                     HUNCH_INLINED { return mean + new_variance * error; });

/// log Normal(y | mean, variance)
inline constexpr auto log_forecast =
    cellwise<30>([](const auto& y, const auto& mean, const auto& variance) HUNCH_INLINED {
      return -0.5 * (log(6.283185307179586 * variance) + square(y - mean) / variance);
    });

}  // namespace hunch::kernel::inline HUNCH_TARGET::hgf
