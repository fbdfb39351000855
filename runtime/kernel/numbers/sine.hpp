// Sines and cosines. The polynomials are least-squares fits at 40 Chebyshev nodes, in 120 digits.
#pragma once

#include "runtime/kernel/numbers/functions.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::numeric {

/// (sin r - r) / r³ and (cos r - 1 + r² / 2) / r⁴ in r², for |r| ≤ π / 4.
inline constexpr double sine_series[] = {-0.16666666666666666,  0.008333333333330925,    -0.0001984126983672365,
                                         2.755731608437336e-06, -2.5051128046999444e-08, 1.5917855189307062e-10};
inline constexpr double cosine_series[] = {0.041666666666666664,  -0.0013888888888887382, 2.4801587298743754e-05,
                                           -2.75573172603185e-07, 2.08761438852483e-09,   -1.138246048323943e-11};

/// π / 2 in three parts. The first two have 33 bits, so their products with a whole number below 2^20 are exact.
inline constexpr double right_angle[] = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};

template <class T>
struct Direction {
  T sine, cosine;
};

/// For |r| ≤ π / 4.
template <class T>
HUNCH_INLINE Direction<T> direction_reduced(const T& r) {
  const T squared = r * r;
  return {mul_add(r * squared, horner<0, 1>(squared, sine_series), r),
          mul_add(squared, mul_add(squared, horner<0, 1>(squared, cosine_series), -0.5), 1.0)};
}

template <Floating T>
[[gnu::noinline]] Direction<T> direction(const T& x) {
  const T quarters = mul_add(x, 2 / pi, rounder) - rounder;
  T r = x;
  for (const double part : right_angle) r = mul_add(quarters, -part, r);
  const Direction<T> near = direction_reduced(r);
  const T quadrant = quarters - 4.0 * floor(0.25 * quarters);
  const auto odd = quadrant == 1.0 || quadrant == 3.0;
  const T sine = select(odd, near.cosine, near.sine), cosine = select(odd, near.sine, near.cosine);
  Direction<T> result = {select(quadrant >= 2.0, -sine, sine),
                         select(quadrant == 1.0 || quadrant == 2.0, -cosine, cosine)};
  // Huge angles are rare, so libm does them lane by lane.
  const auto huge = abs(x) > 1e6 && is_finite(x);
  if (!any(huge)) return result;
  for (int i = 0; i < width_of<T>; ++i) {
    if (!lane(huge, i)) continue;
    set_lane(result.sine, i, __builtin_sin(lane(x, i)));
    set_lane(result.cosine, i, __builtin_cos(lane(x, i)));
  }
  return result;
}

inline Direction<Wide> direction(Wide x) {
  const Direction<double> narrow = direction(static_cast<double>(x));
  return {is_tiny(x) ? x : narrow.sine, narrow.cosine};
}

}  // namespace hunch::kernel::inline HUNCH_TARGET::numeric
