// wald(drift, bound), a runner of a race: the time at which a diffusion of unit variance from 0 first reaches the
// bound.
#pragma once

#include "runtime/kernel/distributions/normal.hpp"
#include "runtime/kernel/numbers/decay.hpp"
#include "runtime/kernel/numbers/mills.hpp"
#include "runtime/kernel/numbers/root.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::wald {

inline constexpr auto valid_drift = normal::valid_mean;
inline constexpr auto valid_bound = normal::valid_sd;

/// b (2πt³)^-½ exp(-(b - vt)² / 2t)
inline constexpr auto log_density_formula = []<class T>(const T& time, const T& v, const T& b) HUNCH_INLINED {
  const T t = select(time > 0.0, time, 1.0), per_t = 1.0 / t, left = mul_add(-v, t, b), pace = left * per_t;
  const T exponent = mul_add(-0.5 * left, pace, -log_root_two_pi);
  return numeric::supported<T, 3>({mul_add(-1.5, log(t), log(b)) + exponent,
                                   {mul_add(0.5 * pace, mul_add(b, per_t, v), -1.5 * per_t), left, 1.0 / b - pace}},
                                  time > 0.0);
};

/// Mills' ratio R at two points, and its fall between them over their distance, which does not cancel as they meet.
template <class T>
struct MillsPair {
  numeric::Mills<T> near, far;
  T fall;
};

/// For near ≤ far. The divided difference of s passes up through the continued fraction.
template <class T>
HUNCH_INLINE MillsPair<T> mills_pair(const T& near, const T& far) {
  using namespace numeric;
  const T u = mills_argument(near), v = mills_argument(far);
  Differences<T> p, q;
  HUNCH_UNROLL for (int k = mills_degree; k >= 0; --k) p.extend(u, v, mills_numerator[k]);
  HUNCH_UNROLL for (int k = mills_degree + 1; k >= 0; --k) q.extend(u, v, mills_denominator[k]);
  const T inverse = 1.0 / q.v;
  const Mills<T> first(near, p.u / q.u), second(far, p.v * inverse);
  const T s_rise = mul_add(-first.s, q.uv, p.uv) * inverse;
  const T r_fall = (1.0 + s_rise) * first.r * second.r;
  return {first, second, (1.0 - r_fall) * first.ratio * second.ratio};
}

/// With m = |v| √t and h = b / √t, a runner that drifts towards the bound survives with probability
///
///     φ(m - h) (R(m - h) - R(m + h))  =  1 - φ(m - h) (R(h - m) + R(m + h))
///
/// The first form serves late and the second early. One that drifts away finishes with probability q = exp(2vb), and
/// then takes as long as if it drifted towards it.
inline constexpr auto log_survival_formula = []<class T>(const T& time, const T& v, const T& b) HUNCH_INLINED {
  const T t = select(time > 0.0, time, 1.0), root = sqrt(t), per_root = 1.0 / root;
  const T m = abs(v) * root, h = b * per_root, z = mul_add(abs(v), t, -b) * per_root;
  const auto early = z < numeric::mills_lowest, away = v < 0.0, scaled = !early && !away;
  const MillsPair<T> pair = mills_pair<T>(select(early, -z, z), m + h);
  numeric::Decay<T> finishing = {1.0, 0.0};
  if (any(away)) finishing = numeric::decay(select(away, -2.0 * v * b, 0.0));
  // Where it is scaled, this and the survival are over φ(z), which may underflow.
  const T density = select(scaled, 1.0, finishing.kept * numeric::bell<T>(select(scaled, 0.0, z)));
  const T gone = select(early, density * (pair.near.ratio + pair.far.ratio), 0.0);
  const T survival = select(early, 1.0 - gone, mul_add(density, 2.0 * h * pair.fall, finishing.lost));
  // exp(2vb) Φ(-(b + vt) / √t)
  const T tail = density * pair.near.ratio;
  const T mirrored = select(away, select(early, tail, finishing.kept - tail), density * pair.far.ratio);
  const T lift = select(away, mul_add(m, mirrored, density), mirrored * (pair.far.r + h));
  const T inverse = 1.0 / survival;
  const numeric::Sloped<T, 3> found = {
      log(survival) + select(scaled, numeric::log_bell(z), numeric::complement_error(gone)),
      {-density * inverse * h * per_root * per_root, -2.0 * b * mirrored * inverse, 2.0 * per_root * lift * inverse}};
  return numeric::only_where(time > 0.0, numeric::supported(found), 0.0);
};

inline constexpr auto log_density = cellwise<55>([](const auto& t, const auto& drift, const auto& bound) HUNCH_INLINED {
  return numeric::differentiated(log_density_formula, t, drift, bound);
});

inline constexpr auto log_survival =
    cellwise<190>([](const auto& t, const auto& drift, const auto& bound)
                      HUNCH_INLINED { return numeric::differentiated(log_survival_formula, t, drift, bound); });

inline constexpr auto log_finishes = cellwise<3>(
    [](const auto& drift, const auto& bound) HUNCH_INLINED { return select(drift < 0.0, 2.0 * drift * bound, 0.0); });

/// The time by which a share p of those who finish have done so.
inline double quantile(double p, double drift, double bound) {
  const double speed = abs(drift), log_left = log1p(-p);
  return numeric::time_of_root(bound / (speed + 1 / bound), [&](double t) {
    const auto survival = log_survival_formula(t, speed, bound);
    return numeric::Sloped<double, 1>{log_left - survival.value, {-survival.slopes[0]}};
  });
}

inline constexpr auto draw = cellwise<1500>([](Stream stream, const auto& drift, const auto& bound) {
  return quantile(stream.uniform(), lane(drift, 0), lane(bound, 0));
});

}  // namespace hunch::kernel::inline HUNCH_TARGET::wald
