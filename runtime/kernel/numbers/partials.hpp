// Long formulas are written on plain numbers, and give their own partial derivatives. Each is then compiled once for a
// plain type, however many kinds of Dual a model passes to it.
#pragma once

#include "runtime/kernel/numbers/functions.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::numeric {

/// A function's value, and its derivative by each of its arguments.
template <class T, int Arguments>
struct Sloped {
  T value;
  T slopes[Arguments];
};

/// The same where the flag holds, and elsewhere a constant.
template <class T, int Arguments>
HUNCH_INLINE Sloped<T, Arguments> only_where(const Flags<width_of<T>>& flag, Sloped<T, Arguments> f, double otherwise) {
  f.value = select(flag, f.value, otherwise);
  HUNCH_UNROLL for (T& slope : f.slopes) slope = select(flag, slope, 0.0);
  return f;
}

/// Of the logarithm of a density or a probability: -inf outside its support, and no slopes wherever it is -inf.
template <class T, int Arguments>
HUNCH_INLINE Sloped<T, Arguments> supported(const Sloped<T, Arguments>& f, const Flags<width_of<T>>& inside = true) {
  return only_where(inside && f.value != -infinity, f, -infinity);
}

/// What rounding took from 1 - x, for x in [0, 1]. Added to the logarithm of that, it gives a small x its digits back.
template <class T>
HUNCH_INLINE T complement_error(const T& x) {
  return (1.0 - (1.0 - x)) - x;
}

/// Σ slope × x'
struct PartialsRule {
  template <int I, class T, class X, class... Xs>
  HUNCH_INLINE static T at(const T* slopes, [[maybe_unused]] const X& x, [[maybe_unused]] const Xs&... rest) {
    if constexpr (!has_tangent<tangents_of<X>, I>) {
      return at<I>(slopes + 1, rest...);
    } else if constexpr ((has_tangent<tangents_of<Xs>, I> || ...)) {
      return ChainRule::at<I>(*slopes, x) + at<I>(slopes + 1, rest...);
    } else {
      return ChainRule::at<I>(*slopes, x);
    }
  }
};

template <class Formula, class... Ts>
[[gnu::noinline]] auto with_slopes(const Ts&... xs) {
  return Formula{}(xs...);
}

/// The optimiser drops what only the slopes need.
template <class Formula, class... Ts>
[[gnu::noinline]] auto without_slopes(const Ts&... xs) {
  return Formula{}(xs...).value;
}

/// Applies a formula to any numbers. It is a lambda from plain numbers, all of one type, to a Sloped.
template <class Formula, Number... Xs>
HUNCH_INLINE Common<double, Xs...> differentiated(Formula /*formula*/, const Xs&... xs) {
  using T = PlainOf<double, Xs...>;
  if constexpr (has_dual<Xs...>) {
    const auto f = with_slopes<Formula>(static_cast<T>(value(xs))...);
    return derive<PartialsRule, Common<double, Xs...>>(f.value, &f.slopes[0], xs...);
  } else {
    return without_slopes<Formula>(static_cast<T>(xs)...);
  }
}

}  // namespace hunch::kernel::inline HUNCH_TARGET::numeric
