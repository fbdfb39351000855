// The density f(u, w) of the time u at which a diffusion without drift, from w between 0 and 1, leaves through 0:
//
//   f = (2πu³)^-½ Σ (w + 2k) exp(-(w + 2k)² / 2u)        over all whole k, for small u
//     = π Σ k exp(-k²π²u / 2) sin(kπw)                   over k ≥ 1, for large u
//
// Each series is taken over its leading exponential, and the others follow from one or two by multiplication.
#pragma once

#include "runtime/kernel/numbers/decay.hpp"
#include "runtime/kernel/numbers/partials.hpp"
#include "runtime/kernel/numbers/sine.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::numeric {

/// Where the series meet. On its side of it, the terms that each leaves out are below 1e-16 of its sum.
inline constexpr double passages_meet = 0.5;

/// exp(-48) no longer counts, and its ninth power is still a normal number.
inline constexpr double passage_reach = 48;

/// A series, and its like for u ∂f/∂u and ∂f/∂w.
template <class T>
struct Passage {
  T sum, by_log_u, by_w;
};

/// Over (2πu³)^-½ exp(-w² / 2u). With d the distance to the nearer boundary, the terms at n - d and n + d have
/// opposite signs, for the even n if that boundary is 0, and else for the odd. Each pair is summed by way of
/// 1 - exp(-2nd / u), so that nothing cancels as d nears 0.
template <class T>
HUNCH_INLINE Passage<T> short_passage(const T& per_u, const T& d, const Flags<width_of<T>>& even) {
  const Decay<T> across = decay(2.0 * d * per_u, passage_reach);
  const T beyond = decay(2.0 * (1.0 - d) * per_u, passage_reach).kept;
  const T lost_in_two = mul_add(across.lost, across.kept, across.lost), kept_in_two = across.kept * across.kept;
  const T round_trip = beyond * across.kept, two_trips = round_trip * round_trip, d_squared = d * d;
  T n = select(even, 2.0, 1.0), lost = select(even, lost_in_two, across.lost),
    kept = select(even, kept_in_two, across.kept);
  T first[3], third[3], slope[3];  // Of each pair: Σ x e, Σ x³ e and the slope of the former by d.
  HUNCH_UNROLL for (int pair = 0; pair < 3; ++pair) {
    const T near = n - d, far = n + d, far_squared = far * far, far_lost = far * lost;
    first[pair] = mul_add(-2.0, d, far_lost);
    third[pair] = mul_add(far_squared, far_lost, -2.0 * d * mul_add(3.0 * n, n, d_squared));
    slope[pair] = mul_add(mul_add(far_squared, kept, near * near), per_u, -1.0 - kept);
    lost = mul_add(kept, lost_in_two, lost);
    kept = kept * kept_in_two;
    n = n + 2.0;
  }
  const T to_first = select(even, -beyond, 1.0), to_second = beyond * select(even, two_trips, round_trip),
          to_third = to_second * two_trips;
  const auto total = [&](const T(&pairs)[3], const T& unpaired) HUNCH_INLINED -> T {
    return mul_add(mul_add(mul_add(pairs[2], to_third, pairs[1]), to_second, pairs[0]), to_first,
                   select(even, unpaired, 0.0));
  };
  const T sum = total(first, d), by_d = total(slope, mul_add(-d_squared, per_u, 1.0));
  return {sum, mul_add(0.5 * per_u, total(third, d * d_squared), -1.5 * sum), select(even, by_d, -by_d)};
}

/// Over (2π)^-½ exp(-π²u / 2). The multiples of the angle are Chebyshev's polynomials of its cosine.
template <class T>
HUNCH_INLINE Passage<T> long_passage(const T& u, const T& d, const Flags<width_of<T>>& even) {
  constexpr double rate = pi * pi / 2, scale = 7.8748049728612095;  // π √(2π)
  const auto steep = d > 0.25;
  const Direction<T> near = direction_reduced<T>(pi * select(steep, 0.5 - d, d));
  const T sine = scale * select(steep, near.cosine, near.sine), size = select(steep, near.sine, near.cosine);
  const T c = select(even, size, -size), four_squares = 4.0 * c * c, doubled = mul_add(0.5, four_squares, -1.0);
  const T q = decay(rate * u, passage_reach).kept, q2 = q * q, q3 = q2 * q, q5 = q3 * q2, q7 = q5 * q2;
  const auto total = [&](const T& first, const T& second, const T& third, const T& fourth) HUNCH_INLINED -> T {
    return mul_add(mul_add(mul_add(fourth, q7, third), q5, second), q3, first);
  };
  const T second = 4.0 * c, third = mul_add(3.0, four_squares, -3.0),
          fourth = 16.0 * c * doubled;  // k sin(kπw) / sin(πw)
  return {
      sine * total(1.0, second, third, fourth), -rate * u * sine * total(1.0, 4.0 * second, 9.0 * third, 16.0 * fourth),
      pi * scale * total(c, 4.0 * doubled, 9.0 * c * (four_squares - 3.0), mul_add(32.0 * doubled, doubled, -16.0))};
}

/// log(sum a / t^(3/2)) if it is early and else log(sum / a²), with half the log of `damping`, factor by factor.
template <class T>
[[gnu::noinline]] T log_passage_scale(const T& sum, const T& t, const T& a, const T& damping,
                                      const Flags<width_of<T>>& early) {
  return log(sum) + select(early, mul_add(-1.5, log(t), log(a)), -2.0 * log(a)) + 0.5 * log(damping);
}

/// The log density of leaving at time t through 0 (level 0) or a (level 1), from `start` × a, at a drift that is normal
/// around v. Its slopes are by the arguments in their order.
template <bool Drifting, class T>
HUNCH_INLINE Sloped<T, 6> log_first_passage(const T& level, const T& time, const T& drift, const T& a, const T& start,
                                            const T& drift_sd) {
  // The upper boundary is the lower one in a mirror.
  const auto upper = level == 1.0;
  const T sign = select(upper, -1.0, 1.0), v = sign * drift, rest = 1.0 - start, w = select(upper, rest, start);
  const T d = select(start < rest, start, rest);
  const auto even = w == d;
  const T a_squared = a * a, t = select(time > 0.0, time, 0.25 * a_squared), per_t = 1.0 / t, per_a = 1.0 / a;
  const T per_u = a_squared * per_t;
  const auto early = per_u > 1 / passages_meet;

  Passage<T> series = {0.0, 0.0, 0.0};
  T exponent = -0.5 * w * w * per_u, factor = a * per_t;
  if (any(early)) series = short_passage(per_u, d, even);
  if (!all(early)) {
    const T per_area = per_a * per_a, u = t * per_area;
    const Passage<T> late = long_passage(u, d, even);
    series = {select(early, series.sum, late.sum), select(early, series.by_log_u, late.by_log_u),
              select(early, series.by_w, late.by_w)};
    exponent = select(early, exponent, -pi * pi / 2 * u);
    factor = select(early, factor, per_area);
  }

  // The drift's factor is exp(tilt) √damping. `likely` is the drift's mean, given this passage.
  const T distance = a * w;
  T tilt = -v * mul_add(0.5 * v, t, distance), by_v = -mul_add(v, t, distance), likely = v;
  T damping = 1.0, by_t = 0.0, by_sd = 0.0, under_root = select(early, per_t, 1.0);
  if constexpr (Drifting) {
    const T variance = drift_sd * drift_sd;
    damping = 1.0 / mul_add(variance, t, 1.0);
    tilt = mul_add(0.5 * variance * distance, distance, tilt) * damping;
    by_v = by_v * damping;
    likely = mul_add(-variance, distance, v) * damping;
    by_t = -0.5 * variance * damping;
    by_sd = drift_sd * mul_add(by_v, by_v, -t * damping);
    under_root = under_root * damping;
  }

  // One logarithm takes all the factors, unless their product is out of range.
  const T amplitude = series.sum * factor, product = amplitude * amplitude * under_root;
  const auto in_range = product > 1e-200 && product < 1e200;
  T logarithm = 0.5 * log(product);
  if (!all(in_range)) logarithm = select(in_range, logarithm, log_passage_scale(series.sum, t, a, damping, early));

  const T inverse = 1.0 / series.sum, by_log_u = series.by_log_u * inverse;
  return supported<T, 6>({(exponent + tilt) + (logarithm - log_root_two_pi),
                          {0.0, mul_add(by_log_u, per_t, mul_add(-0.5 * likely, likely, by_t)), sign * by_v,
                           -mul_add(mul_add(2.0, by_log_u, 2.0), per_a, likely * w),
                           sign * mul_add(series.by_w, inverse, -likely * a), by_sd}},
                         time > 0.0);
}

}  // namespace hunch::kernel::inline HUNCH_TARGET::numeric
