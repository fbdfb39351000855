// exp(-x) together with 1 - exp(-x), which keeps its digits however small x is.
#pragma once

#include "runtime/kernel/numbers/functions.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::numeric {

template <class T>
struct Decay {
  T kept, lost;
};

/// For x ≥ 0. Beyond `reach`, which is at most 700, nothing is kept: that spares its users the slow subnormal numbers.
template <Floating T>
HUNCH_INLINE Decay<T> decay(const T& x, double reach = 700) {
  const auto beyond = x > reach;
  const T exponent = select(beyond, -reach, -x);
  const T rounded = mul_add(exponent, log2e, rounder), k = rounded - rounder;
  const T r = mul_add(k, -ln2_tail, mul_add(k, -ln2_head, exponent));
  const T growth = mul_add(r * r, polynomial(r, exp_series), r);
  const T scale = select(beyond, 0.0, bit_add(static_cast<T>(1.0), bit_to_exponent(rounded)));
  return {mul_add(scale, growth, scale), mul_add(-scale, growth, 1.0 - scale)};
}

inline Decay<Wide> decay(Wide x, double /*reach*/ = 700) {
  return {exp(-x), is_tiny(x) ? x : decay(static_cast<double>(x)).lost};
}

/// Up to this size of x, polynomial(x, exp_series) is (exp(x) - 1 - x) / x².
inline constexpr double exp_series_reach = 0.34;

}  // namespace hunch::kernel::inline HUNCH_TARGET::numeric
