// The normal distribution's tail, by Mills' ratio R(z) = Φ(-z) / φ(z). Its continued fraction begins
//
//   R = 1 / (z + r)        r = 1 / (z + s)
//
// and from s, which falls from 1.25 to 2 / z, follow without cancellation r, R and R' = z R - 1 = -r R.
// s is a rational function, fitted to a relative 2e-16 for z ≥ -1/4: by least squares, linearised and reweighted five
// times, at 70 Chebyshev nodes of (z - 15/4) / (z + 17/4), in 120 digits.
#pragma once

#include "runtime/kernel/numbers/partials.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::numeric {

inline constexpr double mills_numerator[] = {1.2533141373155001,    1.5612410014957991,    0.9961747817510942,
                                             0.4185525188035698,    0.12668408698059083,   0.02867107698942965,
                                             0.004899689165522682,  0.000624508631096761,  5.702476419922736e-05,
                                             3.395712168444965e-06, 1.0175149838989087e-07};
inline constexpr double mills_denominator[] = {1.0,
                                               1.5881450750761323,
                                               1.267904348161254,
                                               0.661725909417237,
                                               0.2487192343676279,
                                               0.07035492193968663,
                                               0.015251927196033237,
                                               0.0025347712196770716,
                                               0.0003173478838044137,
                                               2.8665009347183554e-05,
                                               1.6978560842225084e-06,
                                               5.087574919494543e-08};
inline constexpr int mills_degree = 10;  ///< Of the numerator.
inline constexpr double mills_lowest = -0.25;

/// Further out the polynomials would overflow, and s no longer counts.
template <class T>
HUNCH_INLINE T mills_argument(const T& z) {
  return select(z > 1e20, 1e20, z);
}

template <class T>
struct Mills {
  T s, r, ratio;

  HUNCH_INLINE Mills(const T& z, const T& its_s) : s(its_s), r(1.0 / (z + s)), ratio(1.0 / (z + r)) {}
};

/// For z ≥ mills_lowest.
template <class T>
inline Mills<T> mills(const T& z) {
  const T bounded = mills_argument(z);
  return {z, polynomial(bounded, mills_numerator) / polynomial(bounded, mills_denominator)};
}

template <class T>
HUNCH_INLINE T log_bell(const T& z) {
  return mul_add(-0.5 * z, z, -log_root_two_pi);
}

/// φ(z). The rounding of z², which the exponential would magnify, is made good from a head of z whose square is exact.
template <class T>
inline T bell(const T& z) {
  constexpr double height = 0.3989422804014327, to_20_places = 0x1.8p32;
  const T squared = z * z, head = (z + to_20_places) - to_20_places, tail = z - head;
  const T error = select(squared < 4096.0, mul_add(tail, z + head, head * head - squared), 0.0);
  return exp(-0.5 * squared) * mul_add(error, -0.5 * height, height);
}

/// Φ(x)
inline constexpr auto normal_cdf = []<class T>(const T& x) HUNCH_INLINED -> Sloped<T, 1> {
  const T density = bell(x), tail = density * mills(abs(x)).ratio;
  return {select(x < 0.0, tail, 1.0 - tail), {density}};
};

/// log Φ(x)
inline constexpr auto normal_log_cdf = []<class T>(const T& x) HUNCH_INLINED -> Sloped<T, 1> {
  const auto lower = x < 0.0;
  const Mills<T> far = mills(abs(x));
  const T density = bell(select(lower, 0.0, x)), tail = density * far.ratio;
  const T logarithm = log(select(lower, far.ratio, 1.0 - tail));
  return supported<T, 1>({logarithm + select(lower, log_bell(x), complement_error(tail)),
                          {select(lower, far.r - x, density / (1.0 - tail))}});
};

}  // namespace hunch::kernel::inline HUNCH_TARGET::numeric
