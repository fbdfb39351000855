// uniform(lo, hi)
#pragma once

#include "runtime/kernel/axes/cellwise.hpp"
#include "runtime/kernel/random.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::uniform {

inline constexpr auto valid_lo = cellwise<1>([](const auto& lo) HUNCH_INLINED { return is_finite(lo); });
inline constexpr auto valid_hi =
    cellwise<2>([](const auto& hi, const auto& lo) HUNCH_INLINED { return is_finite(hi) && lo < hi; });

inline constexpr auto log_height =
    cellwise<22>([](const auto& lo, const auto& hi) HUNCH_INLINED { return 0.0 - log(hi - lo); });

/// -log(hi - lo), for x in [lo, hi].
inline constexpr auto log_density =
    cellwise<4>([](const auto& x, const auto& lo, const auto& hi, const auto& log_height)
                    HUNCH_INLINED { return select(lo <= x && x <= hi, log_height, -infinity); });

inline constexpr auto mean = cellwise<2>([](const auto& lo, const auto& hi) HUNCH_INLINED { return 0.5 * (lo + hi); });

inline constexpr auto draw =
    cellwise<50>([](Stream stream, const auto& lo, const auto& hi) { return lo + (hi - lo) * stream.uniform(); });

}  // namespace hunch::kernel::inline HUNCH_TARGET::uniform
