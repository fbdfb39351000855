// The most probable path, in logarithms. No back pointers are kept: each is found on the way back, for the one level
// that needs it.
#pragma once

#include "runtime/kernel/axes/along.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::viterbi {

/// δ(j) = maxᵢ (δ(i) + log T(i → j)), where `From` is the axis of i and `score` is that sum.
template <auto From>
HUNCH_INLINE auto best_step(const auto& score) {
  return largest<From>(score);
}

/// Whether a path ties with the best, within 1e-12.
inline constexpr auto is_best =
    cellwise<2>([](const auto& score, const auto& best) HUNCH_INLINED { return best - 1e-12 <= score; });

}  // namespace hunch::kernel::inline HUNCH_TARGET::viterbi
