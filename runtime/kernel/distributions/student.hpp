// student(df, mean, scale)
#pragma once

#include "runtime/kernel/distributions/normal.hpp"
#include "runtime/kernel/numbers/partials.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::student {

inline constexpr auto valid_df = normal::valid_sd;
inline constexpr auto valid_mean = normal::valid_mean;
inline constexpr auto valid_scale = normal::valid_sd;

/// lgamma(a + 1/2) - lgamma(a) - log(2πa) / 2, with a = df / 2. For large a those cancel, and Stirling's series serves.
inline constexpr auto standard_log_height = []<class T>(const T& df) HUNCH_INLINED -> numeric::Sloped<T, 1> {
  constexpr double series[] = {-1.0 / 8, 1.0 / 192, -1.0 / 640, 17.0 / 14336, -31.0 / 18432, 691.0 / 180224};
  constexpr double slopes[] = {1.0 / 8, -1.0 / 64, 1.0 / 128, -17.0 / 2048, 31.0 / 2048, -691.0 / 16384};
  const T a = 0.5 * df, w = 1.0 / a, squared = w * w;
  const auto large = a >= 16.0;
  const GammaTerms<T> upper = gamma_terms(a + 0.5), lower = gamma_terms(a);
  return {
      select(large, w * numeric::polynomial(squared, series), upper.lgamma - lower.lgamma - 0.5 * log(a)) -
          log_root_two_pi,
      {0.5 * select(large, squared * numeric::polynomial(squared, slopes), upper.digamma - lower.digamma - 0.5 * w)}};
};

/// log_height - (df + 1) / 2 log(1 + z² / df)
inline constexpr auto log_density_formula = []<class T>(const T& x, const T& df, const T& mean, const T& scale,
                                                        const T& log_height) HUNCH_INLINED {
  const T reciprocal = 1.0 / scale, z = (x - mean) * reciprocal, r = z * z / df, share = 1.0 / (1.0 + 1.0 / r);
  T logarithm = log1p(r);
  if (any(r == infinity)) logarithm = select(r == infinity, 2.0 * log(abs(z)) - log(df), logarithm);
  // The logarithm less r / (1 + r), which cancel where r is small.
  const T s = r / mul_add(r, 0.5, 1.0);
  const T gap = select(s <= 0.4, mul_add(0.5 * s, share, numeric::log_excess(s)), logarithm - share);
  const T by_mean = (df + 1.0) / (df / z + z) * reciprocal;
  return numeric::supported<T, 5>({mul_add(-0.5 * (df + 1.0), logarithm, log_height),
                                   {-by_mean, 0.5 * (share / df - gap), by_mean, by_mean * z, 1.0}});
};

inline constexpr auto log_height = cellwise<210>([](const auto& df, const auto& scale) HUNCH_INLINED {
  return numeric::differentiated(standard_log_height, df) - log(scale);
});

inline constexpr auto log_density = cellwise<45>(
    [](const auto& x, const auto& df, const auto& mean, const auto& scale, const auto& log_height)
        HUNCH_INLINED { return numeric::differentiated(log_density_formula, x, df, mean, scale, log_height); });

inline constexpr auto mean = cellwise<2>([](const auto& df, const auto& mean, const auto& /*scale*/)
                                             HUNCH_INLINED { return select(1.0 < df, mean, not_a_number); });

inline constexpr auto draw = cellwise<300>([](Stream stream, const auto& df, const auto& mean, const auto& scale) {
  const double z = stream.normal(), shape = 0.5 * lane(df, 0);
  return mean + scale * (z * sqrt(shape) / sqrt(stream.gamma(shape)));
});

}  // namespace hunch::kernel::inline HUNCH_TARGET::student
