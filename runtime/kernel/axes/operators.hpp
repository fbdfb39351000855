// Arithmetic, comparisons and choices on arrays, cell by cell.
#pragma once

#include "runtime/kernel/axes/cellwise.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

#define HUNCH_BINARY_NODE(NODE, COST)                                               \
  template <class A, class B>                                                       \
  struct NODE : A, B {                                                              \
    using IsIndexed = void;                                                         \
    static constexpr int cost = (COST) + A::Expression::cost + B::Expression::cost; \
    static constexpr int span = most(A::Expression::span, B::Expression::span);     \
    template <int... Ids>                                                           \
    static constexpr bool within = A::Expression::template within<Ids...>&& B::Expression::template within<Ids...>;

// NOLINTBEGIN(bugprone-macro-parentheses): NODE is a template
#define HUNCH_BINARY_OPERATOR(NODE, OP)                                                     \
  template <class A, class B>                                                               \
  requires Indexed<A> || Indexed<B> HUNCH_INLINE auto operator OP(const A& a, const B& b) { \
    return NODE<Operand<0, A>, Operand<1, B>>{{{a}}, {{b}}};                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

#define HUNCH_BINARY(NODE, OP, COST)                                                              \
  HUNCH_BINARY_NODE(NODE, COST)                                                                   \
  HUNCH_INLINE auto operator[](const auto& at) const { return A::operand[at] OP B::operand[at]; } \
  }                                                                                               \
  ;                                                                                               \
  HUNCH_BINARY_OPERATOR(NODE, OP)

// clang-format off
HUNCH_BINARY(Product, *, 1)
HUNCH_BINARY(Difference, -, 1)
HUNCH_BINARY(Quotient, /, 5)
HUNCH_BINARY(Equal, ==, 1)
HUNCH_BINARY(Less, <, 1)
HUNCH_BINARY(AtMost, <=, 1)
HUNCH_BINARY(Both, &&, 1)
HUNCH_BINARY(OneOf, ||, 1)

template <class E>
inline constexpr bool is_product = false;
template <class A, class B>
inline constexpr bool is_product<Product<A, B>> = true;

/// The two Operands of a product.
template <class E>
struct Factors;
template <class A, class B>
struct Factors<Product<A, B>> {
  const A& first;
  const B& second;
};

/// A product of arrays is added with one rounding. Between single numbers, a modeller may count on the usual two.
HUNCH_BINARY_NODE(Sum, 1)
  HUNCH_INLINE auto operator[](const auto& at) const {
    if constexpr (is_product<typename B::Expression>) {
      const Factors<typename B::Expression> both{B::operand, B::operand};
      return mul_add(both.first.operand[at], both.second.operand[at], A::operand[at]);
    } else if constexpr (is_product<typename A::Expression>) {
      const Factors<typename A::Expression> both{A::operand, A::operand};
      return mul_add(both.first.operand[at], both.second.operand[at], B::operand[at]);
    } else {
      return A::operand[at] + B::operand[at];
    }
  }
};
HUNCH_BINARY_OPERATOR(Sum, +)
// clang-format on

#undef HUNCH_BINARY
#undef HUNCH_BINARY_OPERATOR
#undef HUNCH_BINARY_NODE

inline constexpr auto negative = cellwise<1>([](const auto& x) HUNCH_INLINED { return -x; });
inline constexpr auto opposite = cellwise<1>([](const auto& flag) HUNCH_INLINED { return !flag; });

HUNCH_INLINE auto operator-(const Indexed auto& x) { return negative(x); }
HUNCH_INLINE auto operator!(const Indexed auto& flag) { return opposite(flag); }

template <class Condition, class Yes, class No>
struct Choosing : Condition, Yes, No {
  using IsIndexed = void;
  static constexpr int cost = Condition::Expression::cost + Yes::Expression::cost + No::Expression::cost;
  static constexpr int span = most(Condition::Expression::span, Yes::Expression::span, No::Expression::span);
  template <int... Ids>
  static constexpr bool within = Condition::Expression::template within<Ids...>&&
      Yes::Expression::template within<Ids...>&& No::Expression::template within<Ids...>;
  /// Whether all cells and lanes take one branch. The other is then not computed.
  static constexpr bool branches = __is_same(typename Condition::Expression, Everywhere<bool>);

  HUNCH_INLINE auto operator[](const auto& at) const {
    if constexpr (branches) {
      using Cell = decltype(select(true, Yes::operand[at], No::operand[at]));
      if (Condition::operand.number) return static_cast<Cell>(Yes::operand[at]);
      return static_cast<Cell>(No::operand[at]);
    } else {
      return select(Condition::operand[at], Yes::operand[at], No::operand[at]);
    }
  }

  HUNCH_INLINE void assign_to(auto& array) const requires branches {
    if (Condition::operand.number) {
      array = Yes::operand;
    } else {
      array = No::operand;
    }
  }
};

/// In each cell and lane, `yes` if the condition holds and else `no`.
template <class Condition, class Yes, class No>
HUNCH_INLINE auto where(const Condition& condition, const Yes& yes, const No& no) {
  if constexpr (Indexed<Condition> || Indexed<Yes> || Indexed<No>) {
    return Choosing<Operand<0, Condition>, Operand<1, Yes>, Operand<2, No>>{{{condition}}, {{yes}}, {{no}}};
  } else {
    return select(condition, yes, no);
  }
}

}  // namespace hunch::kernel::inline HUNCH_TARGET
