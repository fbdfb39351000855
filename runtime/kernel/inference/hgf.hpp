// The Hierarchical Gaussian Filter (Mathys et al. 2011, 2014). A belief has a mean μ and a variance σ². On each row it
// becomes a forecast of variance s, and then takes in a gain g and an error e from each observation and child.
#pragma once

#include "runtime/kernel/flaw.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::hgf {

/// s = σ² + diffusion, where the diffusion is exp(v) at the parent's mean.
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

/// From a real observation, to the parent of its noise: g = κ² (1 + δ) / 2 and e = κ δ / 2.
inline constexpr auto noise_gain =
    cellwise<4>([](const auto& kappa, const auto& delta) HUNCH_INLINED { return 0.5 * square(kappa) * (1.0 + delta); });
inline constexpr auto noise_error =
    cellwise<2>([](const auto& kappa, const auto& delta) HUNCH_INLINED { return 0.5 * kappa * delta; });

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

// The enhanced and unbounded updates ask what a child would send if its parent's mean were m. With the child's last
// variance σ², its diffusion V(m) and B = σ'² + (μ' - μ)², they take `odds` = log(V(m) / σ²) and `ratio` = B / σ².
// Then w(m) = sigmoid(odds), and nothing overflows.

/// δ(m) = B / (σ² + V(m)) - 1
inline constexpr auto error_at =
    cellwise<27>([](const auto& odds, const auto& ratio) HUNCH_INLINED { return ratio * sigmoid(-odds) - 1.0; });

/// c(m) = 1/s + κ² w (1 - w) / 2
inline constexpr auto concave_precision =
    cellwise<10>([](const auto& s, const auto& kappa, const auto& w)
                     HUNCH_INLINED { return 1.0 / s + 0.5 * square(kappa) * w * (1.0 - w); });

/// Lambert's W of exp(x): Newton's method on w + log w = x, from a guess that is within 2%.
template <class T>
Common<T, double> lambert_of_log(const T& x) {
  const PlainOf<T> target = value(x), softplus = -log_sigmoid(-target);
  PlainOf<T> w = softplus * (1.0 - log1p(softplus) / (2.0 + softplus));
  for (int step = 0; step < 4; ++step) w = w * ((1.0 + (target - log(w))) / (1.0 + w));
  w = select(target < -37.0, softplus, w);
  if constexpr (has_dual<T>) {
    return numeric::chain(w, w / (1.0 + w), x);
  } else {
    return w;
  }
}

/// x - μ̂ = (W(A h exp(h)) - h) / κ, with h = κ² s / 2 and A = B / V(μ̂). Since W = A h exp(h - W), it needs no division
/// by a small κ.
inline constexpr auto lambert_mode =
    cellwise<250>([](const auto& s, const auto& kappa, const auto& odds, const auto& ratio) {
      const auto h = 0.5 * square(kappa) * s, log_a = log(ratio) - odds;
      const auto w = lambert_of_log(log_a + log(h) + h);
      return select(h < 1.0, 0.5 * kappa * s * (exp(log_a + h - w) - 1.0), (w - h) / kappa);
    });

/// I(m) = -(log(σ² + V(m)) + B / (σ² + V(m)) + (m - μ̂)² / s) / 2, less a constant. `move` is m - μ̂.
inline constexpr auto energy =
    cellwise<80>([](const auto& odds, const auto& ratio, const auto& move, const auto& s)
                     HUNCH_INLINED { return -0.5 * (ratio * sigmoid(-odds) - log_sigmoid(-odds) + square(move) / s); });

/// Of (1 - r) N(m₁, 1/π₁) + r N(m₂, 1/π₂), where `gap` is m₂ - m₁.
inline constexpr auto mixed_variance =
    cellwise<16>([](const auto& r, const auto& first, const auto& second, const auto& gap)
                     HUNCH_INLINED { return (1.0 - r) / first + r / second + r * (1.0 - r) * square(gap); });

/// log Normal(y | mean, variance)
inline constexpr auto log_forecast =
    cellwise<30>([](const auto& y, const auto& mean, const auto& variance) HUNCH_INLINED {
      return -0.5 * (log(6.283185307179586 * variance) + square(y - mean) / variance);
    });

}  // namespace hunch::kernel::inline HUNCH_TARGET::hgf
