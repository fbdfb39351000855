// The distributions that stay near a level x.
#pragma once

#include "runtime/kernel/axes/levels.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::moves {

inline constexpr auto point =
    cellwise<2>([](const auto& level, const auto& x) HUNCH_INLINED { return select(level == x, 1.0, 0.0); });

/// p on x, and `other` on each of the rest.
inline constexpr auto stay = cellwise<2>([](const auto& level, const auto& x, const auto& p, const auto& other)
                                             HUNCH_INLINED { return select(level == x, p, other); });

/// v / 2 on each neighbour of x, and the rest on x, with any move that would leave the domain.
inline constexpr auto walk = cellwise<4>([](const auto& level, const auto& x, const auto& v, int size) HUNCH_INLINED {
  const auto half = 0.5 * v;
  return select(level == x, 1.0 - v, 0.0) + select(level == below(x), half, 0.0) +
         select(level == above(x, size), half, 0.0);
});

}  // namespace hunch::kernel::inline HUNCH_TARGET::moves
