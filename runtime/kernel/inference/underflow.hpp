// A cell of the joint that underflows is harmless until later evidence favours it. So the filter carries an upper bound
// on what it may have lost, and the run is repeated in wide numbers if that ever comes to matter. The bound is one
// number while that is enough, and then an array that goes through the same filter.
#pragma once

#include "runtime/kernel/axes/along.hpp"
#include "runtime/kernel/flaw.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::underflow {

// In units of 1e-200, which keeps the bound itself clear of underflow.
inline constexpr double lost_by_one_row = 1e-100;
inline constexpr double everything = 1e200;
inline constexpr double tolerable = 1e-14 * everything;

template <class T>
struct Loss {
  T bound;                     ///< On each cell.
  Flags<width_of<T>> matters;  ///< Whether it has grown enough to be followed cell by cell.
};

/// Whether every state is so likely to reach every other in one step that the next row refills whatever was lost.
HUNCH_INLINE auto refills(const auto& least_chance) { return 1e-40 < least_chance; }

/// The Loss after a row whose joint, over `Axes`, is to be rescaled by `scale`.
template <auto... Axes, class T>
HUNCH_INLINE Loss<T> watch(const auto& joint, const Loss<T>& past, const auto& scale, const auto& starts) {
  T bound = select(starts, 0.0, past.bound);
  if constexpr (!is_wide<T>) {
    if (!all(0.0 < bound))
      bound = select(0.0 < bound, bound, select(any_of<Axes...>(joint < near_underflow), lost_by_one_row, 0.0));
  }
  bound = bound * scale;
  return {select(bound < everything, bound, everything), 1.0 < bound && !starts};
}

HUNCH_INLINE auto matters(const auto& loss) { return loss.matters; }

/// The bound on a cell before this row.
inline constexpr auto lost_before = cellwise<1>(
    [](const auto& past, const auto& by_cell) HUNCH_INLINED { return select(past.matters, by_cell, past.bound); });

/// The bound on a cell after it, from the old bounds put through the filter.
inline constexpr auto lost_after = cellwise<2>([](const auto& filtered, const auto& scale)
                                                   HUNCH_INLINED { return (lost_by_one_row + filtered) * scale; });

HUNCH_INLINE auto is_too_much(const auto& total) { return !(total < tolerable); }

}  // namespace hunch::kernel::inline HUNCH_TARGET::underflow
