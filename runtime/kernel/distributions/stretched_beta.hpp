// beta(a, b, lo, hi): the beta density over [lo, hi].
#pragma once

#include "runtime/kernel/distributions/beta.hpp"
#include "runtime/kernel/distributions/uniform.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::stretched_beta {

inline constexpr auto valid_a = beta::valid_a;
inline constexpr auto valid_b = beta::valid_b;
inline constexpr auto valid_lo = uniform::valid_lo;
inline constexpr auto valid_hi = uniform::valid_hi;

/// -log(B(a, b) (hi - lo))
inline constexpr auto log_height =
    cellwise<206>([](const auto& a, const auto& b, const auto& lo, const auto& hi)
                      HUNCH_INLINED { return beta::log_height(a, b) + uniform::log_height(lo, hi); });

/// Each end's distance is taken from x itself, so that both keep their digits.
inline constexpr auto log_density = cellwise<62>([](const auto& x, const auto& a, const auto& b, const auto& lo,
                                                    const auto& hi, const auto& log_height) HUNCH_INLINED {
  const auto width = hi - lo;
  const auto inside = log_height + xlogy(a - 1.0, (x - lo) / width) + xlogy(b - 1.0, (hi - x) / width);
  return select(lo <= x && x <= hi && inside != -infinity, inside, -infinity);
});

inline constexpr auto mean = cellwise<9>([](const auto& a, const auto& b, const auto& lo, const auto& hi)
                                             HUNCH_INLINED { return lo + (hi - lo) * beta::mean(a, b); });

inline constexpr auto draw =
    cellwise<400>([](Stream stream, const auto& a, const auto& b, const auto& lo, const auto& hi) {
      return min(lo + (hi - lo) * beta::draw(stream, a, b), hi);
    });

}  // namespace hunch::kernel::inline HUNCH_TARGET::stretched_beta
