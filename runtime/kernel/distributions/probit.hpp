// The standard normal distribution function Φ.
#pragma once

#include "runtime/kernel/axes/cellwise.hpp"
#include "runtime/kernel/numbers/mills.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::probit {

inline constexpr auto cdf =
    cellwise<70>([](const auto& x) HUNCH_INLINED { return numeric::differentiated(numeric::normal_cdf, x); });

inline constexpr auto log_cdf =
    cellwise<95>([](const auto& x) HUNCH_INLINED { return numeric::differentiated(numeric::normal_log_cdf, x); });

}  // namespace hunch::kernel::inline HUNCH_TARGET::probit
