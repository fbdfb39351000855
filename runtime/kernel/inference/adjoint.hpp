// Derivatives in reverse mode. The adjoint of a value is the derivative of the log likelihood by it. Each operation
// hands its own adjoint, times its slope, back to its operands.
#pragma once

#include "runtime/kernel/axes/cellwise.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::adjoint {

/// A zero wins over an infinity, and over the garbage of a branch that is not taken.
inline constexpr auto times = cellwise<3>([](const auto& adjoint, const auto& slope) HUNCH_INLINED {
  const auto product = adjoint * slope;
  if (__builtin_expect(!any(is_nan(product)), 1)) return product;
  return select(is_nan(product) && (adjoint == 0.0 || slope == 0.0), 0.0, product);
});

inline constexpr auto over = cellwise<6>([](const auto& adjoint, const auto& divisor)
                                             HUNCH_INLINED { return select(adjoint == 0.0, 0.0, adjoint / divisor); });

/// The slopes of x^y, from the power that has been computed already.
inline constexpr auto power_by_base =
    cellwise<10>([](const auto& x, const auto& y, const auto& power) { return pow_slope(x, y, power); });
inline constexpr auto power_by_exponent =
    cellwise<20>([](const auto& x, const auto& power) { return xlogy(power, x); });

template <bool Varies, class T>
HUNCH_INLINE decltype(auto) seeded(const T& x) {
  if constexpr (Varies) {
    Dual<PlainOf<T>, 1> variable = x;
    variable.tangents[0] = 1.0;
    return variable;
  } else {
    return (x);
  }
}

template <int I, class Formula>
struct Slope {
  template <int... Is>
  HUNCH_INLINE static auto at(Numbering<Is...> /*operands*/, const auto&... x) {
    return tangent<0>(Formula{}(seeded<Is == I>(x)...));
  }
  HUNCH_INLINE auto operator()(const auto&... x) const { return at(FirstNumbers<sizeof...(x)>{}, x...); }
};

/// The derivative of a cellwise kernel by its Ith operand, as another.
template <int I, int Cost, class Formula>
constexpr Cellwise<2 * Cost, Slope<I, Formula>> slope(Cellwise<Cost, Formula> /*kernel*/) {
  return {};
}

}  // namespace hunch::kernel::inline HUNCH_TARGET::adjoint
