// gamma(shape, rate)
#pragma once

#include "runtime/kernel/axes/cellwise.hpp"
#include "runtime/kernel/random.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::gamma {

inline constexpr auto valid_shape = cellwise<2>([](const auto& x) HUNCH_INLINED { return is_finite(x) && 0.0 < x; });
inline constexpr auto valid_rate = valid_shape;

inline constexpr auto log_gamma = cellwise<60>([](const auto& shape) HUNCH_INLINED { return lgamma(shape); });
inline constexpr auto log_rate = cellwise<20>([](const auto& rate) HUNCH_INLINED { return log(rate); });

/// shape log(rate) - lgamma(shape) + (shape - 1) log x - rate x, for x ≥ 0.
inline constexpr auto log_density = cellwise<28>(
    [](const auto& x, const auto& shape, const auto& rate, const auto& log_gamma, const auto& log_rate) HUNCH_INLINED {
      return select(0.0 <= x, shape * log_rate - log_gamma + xlogy(shape - 1.0, x) - rate * x, -infinity);
    });

inline constexpr auto mean =
    cellwise<5>([](const auto& shape, const auto& rate) HUNCH_INLINED { return shape / rate; });

inline constexpr auto draw = cellwise<200>(
    [](Stream stream, const auto& shape, const auto& rate) { return stream.gamma(lane(shape, 0)) / rate; });

}  // namespace hunch::kernel::inline HUNCH_TARGET::gamma
