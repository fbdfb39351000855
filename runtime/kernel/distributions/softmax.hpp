// p(i) ∝ exp(vᵢ). With more than two levels the weights are exp(vᵢ - max v), so that the largest is 1.
#pragma once

#include "runtime/kernel/axes/cellwise.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::softmax {

/// Of two levels, it is a Bernoulli distribution with p = sigmoid(v₁ - v₀).
inline constexpr auto log_odds =
    cellwise<1>([](const auto& first, const auto& second) HUNCH_INLINED { return second - first; });

inline constexpr auto bad_pair = cellwise<4>([](const auto& first, const auto& second) HUNCH_INLINED {
  return is_nan(value(second) - value(first)) || !(first < infinity && second < infinity);
});

inline constexpr auto bad_largest = cellwise<1>([](const auto& largest) HUNCH_INLINED { return !is_finite(largest); });

}  // namespace hunch::kernel::inline HUNCH_TARGET::softmax
