// Functions of numbers, applied to arrays cell by cell.
#pragma once

#include "runtime/kernel/axes/axis.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

// The operands of nested expressions are given in one pair of braces.
#pragma GCC diagnostic ignored "-Wmissing-braces"

/// A single number, as an expression.
template <class T>
struct Everywhere {
  static constexpr int cost = 0;
  static constexpr int span = 1;
  template <int... Ids>
  static constexpr bool within = true;

  Either<(kind_of<T> & ~(kind::real | kind::integer | kind::flag)) == 0 && Number<T>, T, const T&> number;

  HUNCH_INLINE const T& operator[](const Anywhere& /*at*/) const { return number; }
};

/// The Ith operand of an expression.
template <int I, class E>
struct Operand {
  using Expression = Either<Indexed<E>, E, Everywhere<E>>;
  Either<Indexed<E>, const E&, Everywhere<E>> operand;
};

template <template <class...> class Node, class Kernel, class Numbers, class... Es>
struct Applying;

template <template <class...> class Node, class Kernel, int... Is, class... Es>
struct Applying<Node, Kernel, Numbering<Is...>, Es...> {
  using Type = Node<Kernel, Operand<Is, Es>...>;
};

/// Node<Kernel, Operand<0, E0>, Operand<1, E1>...>
template <template <class...> class Node, class Kernel, class... Es>
using Applied = typename Applying<Node, Kernel, FirstNumbers<sizeof...(Es)>, Es...>::Type;

constexpr int most(auto... numbers) {
  int found = 1;
  ((found = numbers > found ? numbers : found), ...);
  return found;
}

/// What an expression knows of itself, from the operands that it computes once for each of its cells.
#define HUNCH_CELLWISE_TRAITS(COST, OPERANDS)                              \
  using IsIndexed = void;                                                  \
  static constexpr int cost = ((COST) + ... + OPERANDS::Expression::cost); \
  static constexpr int span = most(OPERANDS::Expression::span...);         \
  template <int... Ids>                                                    \
  static constexpr bool within = (OPERANDS::Expression::template within<Ids...> && ...)

template <class Kernel, class... Operands>
struct Mapped : Operands... {
  HUNCH_CELLWISE_TRAITS(Kernel::cost, Operands);

  HUNCH_INLINE auto operator[](const auto& at) const {
    return typename Kernel::Formula{}(this->Operands::operand[at]...);
  }
};

/// A formula of numbers, which also takes arrays.
template <int Cost, class ItsFormula>
struct Cellwise {
  using Formula = ItsFormula;
  static constexpr int cost = Cost;

  template <class... Es>
  HUNCH_INLINE auto operator()(const Es&... operands) const {
    if constexpr ((Indexed<Es> || ...)) {
      return Applied<Mapped, Cellwise, Es...>{{{operands}}...};
    } else {
      return Formula{}(operands...);
    }
  }
};

/// `Cost` is roughly in multiplications, and decides what is unrolled.
template <int Cost, class Formula>
constexpr Cellwise<Cost, Formula> cellwise(Formula /*formula*/) {
  return {};
}

/// Lets one of the functions of runtime/kernel/numbers take arrays.
#define HUNCH_ON_ARRAYS(NAME, COST)                                                                                  \
  inline constexpr auto NAME##_of_cells = cellwise<COST>([](const auto&... x) HUNCH_INLINED { return NAME(x...); }); \
  template <class... Es>                                                                                             \
  requires(Indexed<Es> || ...) HUNCH_INLINE auto NAME(const Es&... operands) {                                       \
    return Applied<Mapped, decltype(NAME##_of_cells), Es...>{{{operands}}...};                                       \
  }

/// A number without its derivatives.
inline constexpr auto primal = cellwise<0>([](const auto& x) HUNCH_INLINED { return value(x); });

HUNCH_ON_ARRAYS(is_nan, 1)
HUNCH_ON_ARRAYS(is_finite, 1)
HUNCH_ON_ARRAYS(abs, 1)
HUNCH_ON_ARRAYS(floor, 1)
HUNCH_ON_ARRAYS(round, 1)
HUNCH_ON_ARRAYS(min, 1)
HUNCH_ON_ARRAYS(max, 1)
HUNCH_ON_ARRAYS(square, 1)
HUNCH_ON_ARRAYS(sqrt, 8)
HUNCH_ON_ARRAYS(exp, 20)
HUNCH_ON_ARRAYS(log, 20)
HUNCH_ON_ARRAYS(sigmoid, 25)
HUNCH_ON_ARRAYS(log_sigmoid, 45)
HUNCH_ON_ARRAYS(logit, 25)
HUNCH_ON_ARRAYS(pow, 50)
HUNCH_ON_ARRAYS(lgamma, 60)
HUNCH_ON_ARRAYS(digamma, 50)
HUNCH_ON_ARRAYS(gamma_terms, 80)

}  // namespace hunch::kernel::inline HUNCH_TARGET
