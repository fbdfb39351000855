// Kernels that look along an axis: sums, extremes and searches.
#pragma once

#include "runtime/kernel/axes/over.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// An operand's cells along the axis A, through one point of its other axes.
template <auto A, class E, class At>
struct Line {
  static constexpr int size = A.size;
  const E& operand;
  const At& at;

  HUNCH_INLINE decltype(auto) operator[](int level) const { return operand[Point<At, A.id>{at, {level}}]; }

  /// Whether to unroll a loop that does `cost` more with each cell, and gives a T.
  template <class T>
  static constexpr bool unrolled(int cost) {
    return unrolls(size, E::span, 1L * (E::cost + cost) * numbers_in<T>);
  }
};

/// Does a statement for each level `i` of the Line `LINE`, on the way to `RESULT`.
#define HUNCH_ALONG(LINE, RESULT, COST, ...) \
  HUNCH_LOOP(decltype(LINE)::template unrolled<decltype(RESULT)>(COST), i, decltype(LINE)::size, { __VA_ARGS__; })

/// A formula that reads `Reads` cells of each Line, and does `Cost` with each.
template <auto A, int Reads, int Cost, class ItsFormula>
struct AlongKernel {
  using Formula = ItsFormula;
  static constexpr auto axis = A;
  static constexpr int reads = Reads;
  static constexpr int cost = Cost;
};

template <class Kernel, class... Operands>
struct Reduced : Operands... {
  using IsIndexed = void;
  static constexpr int cost = Kernel::reads * (Kernel::cost + ... + Operands::Expression::cost);
  static constexpr int span =
      (Kernel::reads < Kernel::axis.size ? 1 : Kernel::reads) * most(Operands::Expression::span...);
  template <int... Ids>
  static constexpr bool within = (Operands::Expression::template within<Kernel::axis.id, Ids...> && ...);

  template <class At>
  HUNCH_INLINE auto operator[](const At& at) const {
    return typename Kernel::Formula{}(
        Line<Kernel::axis, typename Operands::Expression, At>{this->Operands::operand, at}...);
  }
};

/// Returns an expression or, if it mentions no axis, the number that it is.
#define HUNCH_RETURN_CLOSED(TYPE, ...)     \
  if constexpr (TYPE::template within<>) { \
    return TYPE{__VA_ARGS__}[Anywhere{}];  \
  } else {                                 \
    return TYPE{__VA_ARGS__};              \
  }

/// Applies a formula to the operands' Lines along A. The result lacks that axis, and is a number if it has no other.
template <auto A, int Cost, int Reads = A.size, class Formula, class... Es>
HUNCH_INLINE auto along(Formula /*formula*/, const Es&... operands) {
  using Result = Applied<Reduced, AlongKernel<A, Reads, Cost, Formula>, Es...>;
  HUNCH_RETURN_CLOSED(Result, {{operands}}...)
}

/// `total` plus the cell of x at a point. A product is added with one rounding.
template <class E>
HUNCH_INLINE auto plus_cell(const auto& total, const E& x, const auto& at) {
  if constexpr (is_product<E>) {
    const Factors<E> both{x, x};
    return mul_add(both.first.operand[at], both.second.operand[at], total);
  } else {
    return total + x[at];
  }
}

/// `Held` is the type of the summand E, or a reference to it.
template <auto A, class E, class Held>
struct Summed {
  using IsIndexed = void;
  static constexpr int cost = A.size * (1 + E::cost);
  static constexpr int span = A.size * E::span;
  template <int... Ids>
  static constexpr bool within = E::template within<A.id, Ids...>;

  Held summand;

  static constexpr int terms = A.size;

  /// Adds the ith term of the cell at a point.
  template <class At>
  HUNCH_INLINE void add_term(auto& total, const At& at, int i) const {
    const Point<At, A.id> there{at, {i}};
    if constexpr (requires { summand.add_to(total, there); }) {
      summand.add_to(total, there);
    } else {
      total = plus_cell(total, summand, there);
    }
  }

  HUNCH_INLINE auto operator[](const auto& at) const {
    decltype(0.0 + summand[moved<A>(at, 0)]) total = -0.0;
    HUNCH_LOOP(unrolls(A.size, E::span, (1 + E::cost) * numbers_in<decltype(total)>), i, A.size,
               { add_term(total, at, i); })
    return total;
  }

  /// A lone sum has nothing to do while it waits for each addition, so it adds the even and the odd terms side by side.
  HUNCH_INLINE auto in_two_chains() const {
    const Anywhere at{};
    decltype(0.0 + summand[moved<A>(at, 0)]) even = -0.0, odd = -0.0;
    HUNCH_LOOP(unrolls(A.size / 2, E::span, (1 + E::cost) * numbers_in<decltype(even)>), i, A.size / 2, {
      add_term(even, at, 2 * i);
      add_term(odd, at, 2 * i + 1);
    })
    if constexpr (A.size % 2 == 1) add_term(even, at, A.size - 1);
    return even + odd;
  }
};

template <class E, auto A, auto... Inner>
struct SumOver {
  using Type = Summed<A, typename SumOver<E, Inner...>::Type, typename SumOver<E, Inner...>::Type>;
};

template <class E, auto A>
struct SumOver<E, A> {
  using Type = Summed<A, E, const E&>;
};

/// Σ x, in an order that the axes alone decide. The last is summed first, and a product is added with one rounding.
template <auto... Axes, Indexed E>
HUNCH_INLINE auto sum(const E& x) {
  using Result = typename SumOver<E, Axes...>::Type;
  if constexpr (Result::template within<> && sizeof...(Axes) == 1 && Result::terms >= 8) {
    return Result{x}.in_two_chains();
  } else {
    HUNCH_RETURN_CLOSED(Result, x)
  }
}

/// The same, for an array too large for the nearest cache: it is read in the order of `All`, as it is stored.
template <auto... All, class E>
HUNCH_INLINE auto sum_in_order(const E& x) {
  return whole([&](auto& total) HUNCH_INLINED {
    using Shape = Grid<All...>;
    total = -0.0;
    HUNCH_EACH(Shape, E::span, E::cost + 1, total.cell(at) = (total + x)[at])
  });
}

/// Combines the cells over some axes, where the order does not matter.
template <class Rule, class Body, auto... Axes>
struct Folded : Body {
  using IsIndexed = void;
  using Shape = Grid<Axes...>;
  using E = typename Body::Expression;
  static constexpr int cost = Shape::cells * (1 + E::cost);
  static constexpr int span = Shape::cells * E::span;
  template <int... Ids>
  static constexpr bool within = E::template within<Axes.id..., Ids...>;

  template <class Outer>
  HUNCH_INLINE auto operator[](const Outer& outer) const {
    auto result = Rule::template start<decltype(Rule::plain(this->operand[Shape::point(outer, 0, 0, 0)]))>();
    HUNCH_EACH_WITHIN(outer, Shape, E::span, 1 + E::cost, result = Rule::with(result, this->operand[at]))
    return result;
  }
};

template <int Sign>
struct Extreme {
  template <class T>
  static Common<T, double> plain(const T& cell);
  template <class T>
  HUNCH_INLINE static T start() {
    return -Sign * infinity;
  }
  HUNCH_INLINE static auto with(const auto& found, const auto& cell) {
    if constexpr (Sign > 0) {
      return max(found, cell);
    } else {
      return min(found, cell);
    }
  }
};

struct Disjunction {
  template <class T>
  static T plain(const T& cell);
  template <class T>
  HUNCH_INLINE static T start() {
    return false;
  }
  HUNCH_INLINE static auto with(const auto& found, const auto& cell) { return found || cell; }
};

/// NaN if any cell is.
template <auto... Axes, class E>
HUNCH_INLINE auto largest(const E& x) {
  using Result = Folded<Extreme<1>, Operand<0, E>, Axes...>;
  HUNCH_RETURN_CLOSED(Result, {{x}})
}

template <auto... Axes, class E>
HUNCH_INLINE auto smallest(const E& x) {
  using Result = Folded<Extreme<-1>, Operand<0, E>, Axes...>;
  HUNCH_RETURN_CLOSED(Result, {{x}})
}

/// Of flags, whether any holds. Of Flaws, the first.
template <auto... Axes, class E>
HUNCH_INLINE auto any_of(const E& flag) {
  using Result = Folded<Disjunction, Operand<0, E>, Axes...>;
  HUNCH_RETURN_CLOSED(Result, {{flag}})
}

/// The first level at which a flag holds, or else level 0.
template <auto A>
HUNCH_INLINE auto first_where(const auto& flags) {
  return along<A, 1>(
      [](auto flag) HUNCH_INLINED {
        decltype(select(flag[0], 0, 0)) level = 0;
        HUNCH_ALONG(flag, level, 1, level = select(flag[A.size - 1 - i], A.size - 1 - i, level))
        return level;
      },
      flags);
}

/// The first level whose cell is within a relative 1e-12 of the largest.
template <auto A>
HUNCH_INLINE auto argmax(const auto& values) {
  return along<A, 3>(
      [](auto x) HUNCH_INLINED {
        PlainOf<decltype(value(x[0])), double> top = -infinity;
        HUNCH_ALONG(x, top, 1, top = max(top, value(x[i])))
        const auto enough = select(is_finite(top), top - 1e-12 * abs(top), top);
        decltype(select(enough <= top, 0, 0)) level = 0;
        HUNCH_ALONG(x, level, 1, level = select(enough <= x[A.size - 1 - i], A.size - 1 - i, level))
        return level;
      },
      values);
}

}  // namespace hunch::kernel::inline HUNCH_TARGET
