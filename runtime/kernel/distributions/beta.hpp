// beta(a, b)
#pragma once

#include "runtime/kernel/axes/cellwise.hpp"
#include "runtime/kernel/random.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::beta {

inline constexpr auto valid_a = cellwise<2>([](const auto& a) HUNCH_INLINED { return is_finite(a) && 0.0 < a; });
inline constexpr auto valid_b = valid_a;

/// -log B(a, b)
inline constexpr auto log_height =
    cellwise<183>([](const auto& a, const auto& b) HUNCH_INLINED { return lgamma(a + b) - lgamma(a) - lgamma(b); });

/// log_height + (a - 1) log x + (b - 1) log(1 - x), for x in [0, 1].
inline constexpr auto log_density =
    cellwise<48>([](const auto& x, const auto& a, const auto& b, const auto& log_height) HUNCH_INLINED {
      return select(0.0 <= x && x <= 1.0, log_height + xlogy(a - 1.0, x) + xlogy(b - 1.0, 1.0 - x), -infinity);
    });

inline constexpr auto mean = cellwise<6>([](const auto& a, const auto& b) HUNCH_INLINED { return a / (a + b); });

inline constexpr auto draw =
    cellwise<400>([](Stream stream, const auto& a, const auto& b) { return stream.beta(lane(a, 0), lane(b, 0)); });

}  // namespace hunch::kernel::inline HUNCH_TARGET::beta
