// A bell curve at the levels' numbers x, normalised over them: p(i) ∝ exp(closeness(i) sharpness).
#pragma once

#include "runtime/kernel/axes/over.hpp"
#include "runtime/kernel/flaw.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::gaussian {

inline constexpr auto bad_mean =
    cellwise<2>([](const auto& mean) HUNCH_INLINED { return flaw(!is_finite(2.0 * value(mean)), mean); });
inline constexpr auto bad_sd = cellwise<2>([](const auto& sd) HUNCH_INLINED { return flaw(!(0.0 <= sd), sd); });

/// 1 / (2 sd²), kept finite.
inline constexpr auto sharpness =
    cellwise<8>([](const auto& sd) HUNCH_INLINED { return 0.5 / square(select(sd < 1e-100, 1e-100, sd)); });

/// -(x - mean)², less its largest value, so that the nearest level's weight is 1 however small the deviation is. The x
/// run along A, from `lowest` to `highest`.
template <auto A>
HUNCH_INLINE auto closeness(const auto& x, const auto& mean, double lowest, double highest) {
  return whole([&, lowest, highest]<class Result>(Result& result) HUNCH_INLINED {
    using Rest = typename Across<A, Result>::Shape;
    HUNCH_EACH(Rest, 2 * A.size, 8 * A.size, {
      // (x - mean)² is taken less (within - mean)², which would swamp it if the mean were far outside the domain.
      const typename Result::Cell centre = cell_of(mean, at);
      const auto within = min(max(value(centre), lowest), highest);
      const auto mirror = 2.0 * centre - within;
      PlainOf<typename Result::Cell> nearest = infinity;
      for (int level = 0; level < A.size; ++level) {
        const auto to = moved<A>(at, level);
        result.cell(to) = (cell_of(x, to) - within) * (cell_of(x, to) - mirror);
        nearest = min(nearest, value(result[to]));
      }
      for (int level = 0; level < A.size; ++level)
        result.cell(moved<A>(at, level)) = nearest - result[moved<A>(at, level)];
    })
  });
}

}  // namespace hunch::kernel::inline HUNCH_TARGET::gaussian
