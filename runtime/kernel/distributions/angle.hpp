// Functions of an angle in radians.
#pragma once

#include "runtime/kernel/axes/cellwise.hpp"
#include "runtime/kernel/numbers/sine.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::angle {

inline constexpr auto sin = cellwise<35>([]<class X>(const X& x) HUNCH_INLINED {
  const auto at = numeric::direction(static_cast<PlainOf<X>>(value(x)));
  if constexpr (has_dual<X>) {
    return numeric::chain(at.sine, at.cosine, x);
  } else {
    return at.sine;
  }
});

inline constexpr auto cos = cellwise<35>([]<class X>(const X& x) HUNCH_INLINED {
  const auto at = numeric::direction(static_cast<PlainOf<X>>(value(x)));
  if constexpr (has_dual<X>) {
    return numeric::chain(at.cosine, -at.sine, x);
  } else {
    return at.cosine;
  }
});

}  // namespace hunch::kernel::inline HUNCH_TARGET::angle
