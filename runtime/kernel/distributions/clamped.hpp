// The means of clamp(X, lo, hi), where either end may be infinite.
#pragma once

#include "runtime/kernel/distributions/lognormal.hpp"
#include "runtime/kernel/distributions/probit.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::clamped {

/// What lies beyond an end that is z deviations from the mean.
template <class T>
struct End {
  T density, below, above;
  T overshoot;  ///< The mean of max(Z - |z|, 0).

  explicit End(const T& z) : density(numeric::bell(z)) {
    const numeric::Mills<T> far = numeric::mills(abs(z));
    const T tail = density * far.ratio;
    below = select(z < 0.0, tail, 1.0 - tail);
    above = select(z < 0.0, 1.0 - tail, tail);
    overshoot = tail * far.r;
  }
};

inline constexpr auto normal_formula = []<class T>(const T& lo, const T& hi, const T& mean, const T& sd)
                                           HUNCH_INLINED -> numeric::Sloped<T, 4> {
  const End<T> low((lo - mean) / sd), high((hi - mean) / sd);
  return {mul_add(sd, low.overshoot - high.overshoot, min(max(mean, lo), hi)),
          {low.below, high.above, select(mean < lo, low.above - high.above, high.below - low.below),
           low.density - high.density}};
};

/// lo Φ(a) + hi Φ(-b) + m (Φ(b - sdlog) - Φ(a - sdlog)), where a and b are the ends' scores and m is the mean of X.
/// Since m φ(a - sdlog) = lo φ(a), m itself is needed only where it is in scale with the result.
inline constexpr auto lognormal_formula = []<class T>(const T& lo, const T& hi, const T& meanlog, const T& sdlog)
                                              HUNCH_INLINED -> numeric::Sloped<T, 4> {
  const T a = lognormal::standard_score(lo, meanlog, sdlog), b = lognormal::standard_score(hi, meanlog, sdlog);
  const End<T> low(a), high(b);
  const auto weighed = [](const T& end, const T& weight) -> T { return select(weight == 0.0, 0.0, end * weight); };
  const auto signed_ratio = [](const T& z) -> T { return select(z < 0.0, 1.0, -1.0) * numeric::mills(abs(z)).ratio; };
  const T at_lo = weighed(lo, low.density), at_hi = weighed(hi, high.density);
  const T whole = select(a < sdlog && sdlog <= b, lognormal::mean(meanlog, sdlog), 0.0);
  const T between = whole + at_hi * signed_ratio(b - sdlog) - at_lo * signed_ratio(a - sdlog);
  return {weighed(lo, low.below) + weighed(hi, high.above) + between,
          {low.below, high.above, between, mul_add(sdlog, between, at_lo - at_hi)}};
};

inline constexpr auto normal_mean =
    cellwise<150>([](const auto& lo, const auto& hi, const auto& mean, const auto& sd)
                      HUNCH_INLINED { return numeric::differentiated(normal_formula, lo, hi, mean, sd); });

inline constexpr auto lognormal_mean =
    cellwise<290>([](const auto& lo, const auto& hi, const auto& meanlog, const auto& sdlog)
                      HUNCH_INLINED { return numeric::differentiated(lognormal_formula, lo, hi, meanlog, sdlog); });

}  // namespace hunch::kernel::inline HUNCH_TARGET::clamped
