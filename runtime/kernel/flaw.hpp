// A check that has failed in some lanes. It travels with the value that it spoils, and is raised where that is used.
#pragma once

#include "runtime/kernel/axes/cellwise.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

template <int Width>
struct FlawIn {
  Flags<Width> bad;
  Doubles<Width> quoted;  ///< The number in the message.

  FlawIn() = default;
  HUNCH_INLINE FlawIn(const Flags<Width>& is_bad, const Doubles<Width>& number) : bad(is_bad), quoted(number) {}
  HUNCH_INLINE FlawIn(bool is_bad) : bad(is_bad), quoted(0.0) {}
  template <int Narrower>
  requires(Narrower < Width) HUNCH_INLINE FlawIn(const FlawIn<Narrower>& same) : bad(same.bad), quoted(same.quoted) {}

  /// Lane i is that of `flaw_for(i)`.
  template <int Lanes>
  static FlawIn<Lanes> gathered(const auto& flaw_for) {
    Doubles<Lanes> is_bad = 0.0;
    Doubles<Lanes> numbers = 0.0;
    for (int i = 0; i < Lanes; ++i) {
      set_lane(is_bad, i, lane(flaw_for(i).bad, i) ? 1.0 : 0.0);
      set_lane(numbers, i, lane(flaw_for(i).quoted, i));
    }
    return {0.0 < is_bad, numbers};
  }
};

/// Of a number of type T.
template <class T>
using Flaw = FlawIn<width_of<T>>;

inline constexpr auto flaw = cellwise<1>([]<class Flag, class T>(const Flag& bad, const T& quoted) HUNCH_INLINED {
  if constexpr (width_of<T> == 1) {
    return Flaw<Flag>(bad, lane(value(quoted), 0));
  } else {
    return Flaw<T>(bad, value(quoted));
  }
});

/// It counts only where the condition holds.
template <Number Flag, int Width>
HUNCH_INLINE auto operator&&(const Flag& condition, const FlawIn<Width>& found) {
  return flaw(condition && found.bad, found.quoted);
}

/// The first, in the lanes that have both.
template <int First, int Second>
HUNCH_INLINE auto operator||(const FlawIn<First>& a, const FlawIn<Second>& b) {
  return flaw(a.bad || b.bad, select(a.bad, a.quoted, b.quoted));
}

inline constexpr auto is_flawed = cellwise<0>([](const auto& found) HUNCH_INLINED { return found.bad; });
inline constexpr auto quoted_in = cellwise<0>([](const auto& found) HUNCH_INLINED { return found.quoted; });

/// Fails the runs that have a Flaw, or in which a flag holds, with the message of `site`.
template <class Found, class When = bool>
HUNCH_INLINE void check(const auto& io, int site, const Found& found, const When& when = true) {
  if constexpr (Number<Found>) {
    if (__builtin_expect(any(found) && any(found && when), 0)) io.fail(site, found && when);
  } else {
    if (__builtin_expect(any(found.bad) && any(found.bad && when), 0)) io.fail(site, found.bad && when, found.quoted);
  }
}

/// Whether a sum is zero, infinite or NaN or, in doubles, so small that its terms may have underflowed.
inline constexpr auto vanishes = cellwise<1>([]<class T>(const T& total) HUNCH_INLINED {
  constexpr double least = is_wide<T> ? 0 : 1e-250;
  return !(total > least && total < infinity);
});

/// A total by which nothing can be divided.
inline constexpr auto bad_total =
    cellwise<2>([](const auto& total) HUNCH_INLINED { return flaw(vanishes(total), total); });

/// Below this, a double may have lost digits to underflow.
inline constexpr double near_underflow = 1e-280;

}  // namespace hunch::kernel::inline HUNCH_TARGET
