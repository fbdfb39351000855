// Forward-mode derivatives. Which tangents can be other than zero is part of the type, so the rest cost nothing.
#pragma once

#include "runtime/kernel/numbers/basic.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

template <Bits Tangents, int I>
inline constexpr bool has_tangent = (Tangents >> I & 1) != 0;

/// Where the tangent of parameter I is stored.
template <Bits Tangents, int I>
inline constexpr int slot_of = __builtin_popcountll(Tangents&((Bits{1} << I) - 1));

/// The parameter whose tangent is stored in a slot.
constexpr int parameter_in(Bits tangents, int slot) {
  for (; slot > 0; --slot) tangents &= tangents - 1;
  return __builtin_ctzll(tangents);
}

template <Bits Tangents>
using SlotsOf = FirstNumbers<__builtin_popcountll(Tangents)>;

/// Whether a From fits a Dual<T, Tangents> without loss.
template <class From, class T, Bits Tangents>
concept Fits = Number<From> &&(tangents_of<From> & ~Tangents) == 0 &&
               (kind_of<From> & ~kind_of<T> & (kind::width | kind::wide)) == 0;

/// The derivative by parameter I, which is zero for any number that does not store it.
template <int I, Number X>
HUNCH_INLINE PlainOf<X> tangent([[maybe_unused]] const X& x) {
  if constexpr (has_tangent<tangents_of<X>, I>) {
    return x.tangents[slot_of<tangents_of<X>, I>];
  } else {
    return 0.0;
  }
}

template <class T, Bits Tangents>
HUNCH_INLINE T value(const Dual<T, Tangents>& x) {
  return x.primal;
}

/// A double, Pack or Wide with its derivatives by the parameters whose bits are set in Tangents.
template <class T, Bits Tangents>
struct Dual {
  static constexpr int count = __builtin_popcountll(Tangents);
  T primal;
  T tangents[count == 0 ? 1 : count];

  Dual() = default;
  HUNCH_INLINE Dual(const Dual& x) : primal(x.primal) { copy_tangents(x, SlotsOf<Tangents>{}); }

  /// Spelt out, since the implicit loop over the tangents would keep them out of registers.
  HUNCH_INLINE Dual& operator=(const Dual& x) {  // NOLINT(bugprone-unhandled-self-assignment)
    primal = x.primal;
    copy_tangents(x, SlotsOf<Tangents>{});
    return *this;
  }

  template <Fits<T, Tangents> From>
  HUNCH_INLINE Dual(const From& x) : primal(value(x)) {
    copy_tangents(x, SlotsOf<Tangents>{});
  }

 private:
  template <class From, int... Slots>
  HUNCH_INLINE void copy_tangents([[maybe_unused]] const From& x, Numbering<Slots...> /*slots*/) {
    ((tangents[Slots] = tangent<parameter_in(Tangents, Slots)>(x)), ...);
  }
};

template <int I, class T, Bits Tangents, Plain V>
requires has_tangent<Tangents, I> HUNCH_INLINE void set_tangent(Dual<T, Tangents>& x, const V& derivative) {
  x.tangents[slot_of<Tangents, I>] = derivative;
}

namespace numeric {

template <class Rule, class Result, class Slots>
struct Deriving;

template <class Rule, class Result, int... Slots>
struct Deriving<Rule, Result, Numbering<Slots...>> {
  template <class V, class... Arguments>
  HUNCH_INLINE Result operator()(const V& primal, [[maybe_unused]] const Arguments&... arguments) const {
    Result result;
    result.primal = primal;
    ((result.tangents[Slots] = Rule::template at<parameter_in(tangents_of<Result>, Slots)>(arguments...)), ...);
    return result;
  }
};

/// Takes a value and some arguments, and gives it each tangent I of Result, as Rule::at<I>(arguments...).
template <class Rule, class Result>
inline constexpr Deriving<Rule, Result, SlotsOf<tangents_of<Result>>> derive;

struct SumRule {
  template <int I, class A, class B>
  HUNCH_INLINE static auto at(const A& a, const B& b) {
    if constexpr (!has_tangent<tangents_of<A>, I>) {
      return tangent<I>(b);
    } else if constexpr (!has_tangent<tangents_of<B>, I>) {
      return tangent<I>(a);
    } else {
      return tangent<I>(a) + tangent<I>(b);
    }
  }
};

struct DifferenceRule {
  template <int I, class A, class B>
  HUNCH_INLINE static auto at(const A& a, const B& b) {
    if constexpr (!has_tangent<tangents_of<A>, I>) {
      return -tangent<I>(b);
    } else if constexpr (!has_tangent<tangents_of<B>, I>) {
      return tangent<I>(a);
    } else {
      return tangent<I>(a) - tangent<I>(b);
    }
  }
};

/// Of a b + c.
struct ProductRule {
  template <int I, class A, class B, class C>
  HUNCH_INLINE static auto at(const A& a, const B& b, const C& c) {
    constexpr bool in_a = has_tangent<tangents_of<A>, I>, in_b = has_tangent<tangents_of<B>, I>;
    constexpr bool in_c = has_tangent<tangents_of<C>, I>;
    if constexpr (in_a && (in_b || in_c)) {
      return mul_add(tangent<I>(a), value(b), at<I>(value(a), b, c));
    } else if constexpr (in_a) {
      return tangent<I>(a) * value(b);
    } else if constexpr (in_b && in_c) {
      return mul_add(value(a), tangent<I>(b), tangent<I>(c));
    } else if constexpr (in_b) {
      return value(a) * tangent<I>(b);
    } else {
      return tangent<I>(c);
    }
  }
};

/// (a' - q b') / b, in this order so that a tiny b does not overflow q / b.
struct QuotientRule {
  template <int I, class A, class B, class Q, class R>
  HUNCH_INLINE static auto at(const A& a, const B& b, const Q& minus_quotient, const R& reciprocal) {
    return ProductRule::at<I>(minus_quotient, b, a) * reciprocal;
  }
};

struct SelectRule {
  template <int I, class F, class A, class B>
  HUNCH_INLINE static auto at(const F& flag, const A& a, const B& b) {
    return select(flag, tangent<I>(a), tangent<I>(b));
  }
};

struct LaneRule {
  template <int I, class X>
  HUNCH_INLINE static double at(const X& x, int i) {
    return lane(tangent<I>(x), i);
  }
};

}  // namespace numeric

template <Number A, Number B>
requires has_dual<A, B> HUNCH_INLINE Common<A, B>
operator+(const A& a, const B& b) { return numeric::derive<numeric::SumRule, Common<A, B>>(value(a) + value(b), a, b); }

template <Number A, Number B>
requires has_dual<A, B> HUNCH_INLINE Common<A, B>
operator-(const A& a, const B& b) {
  return numeric::derive<numeric::DifferenceRule, Common<A, B>>(value(a) - value(b), a, b);
}

template <class T, Bits Tangents>
HUNCH_INLINE Dual<T, Tangents> operator-(const Dual<T, Tangents>& x) {
  return numeric::derive<numeric::DifferenceRule, Dual<T, Tangents>>(-x.primal, 0.0, x);
}

template <Number A, Number B>
requires has_dual<A, B> HUNCH_INLINE Common<A, B>
operator*(const A& a, const B& b) {
  return numeric::derive<numeric::ProductRule, Common<A, B>>(value(a) * value(b), a, b, 0.0);
}

template <Number A, Number B>
requires has_dual<A, B> HUNCH_INLINE Common<A, B>
operator/(const A& a, const B& b) {
  const auto quotient = value(a) / value(b);
  return numeric::derive<numeric::QuotientRule, Common<A, B>>(quotient, a, b, -quotient, 1.0 / value(b));
}

template <Number A, Number B, Number C>
requires has_dual<A, B, C> HUNCH_INLINE Common<A, B, C> mul_add(const A& a, const B& b, const C& c) {
  return numeric::derive<numeric::ProductRule, Common<A, B, C>>(mul_add(value(a), value(b), value(c)), a, b, c);
}

template <Plain F, Number A, Number B>
requires has_dual<A, B> HUNCH_INLINE Common<F, A, B> select(const F& flag, const A& a, const B& b) {
  return numeric::derive<numeric::SelectRule, Common<F, A, B>>(select(flag, value(a), value(b)), flag, a, b);
}

template <Number A, Number B>
requires has_dual<A, B> HUNCH_INLINE auto operator<(const A& a, const B& b) { return value(a) < value(b); }
template <Number A, Number B>
requires has_dual<A, B> HUNCH_INLINE auto operator>(const A& a, const B& b) { return value(a) > value(b); }
template <Number A, Number B>
requires has_dual<A, B> HUNCH_INLINE auto operator<=(const A& a, const B& b) { return value(a) <= value(b); }
template <Number A, Number B>
requires has_dual<A, B> HUNCH_INLINE auto operator>=(const A& a, const B& b) { return value(a) >= value(b); }
template <Number A, Number B>
requires has_dual<A, B> HUNCH_INLINE auto operator==(const A& a, const B& b) { return value(a) == value(b); }
template <Number A, Number B>
requires has_dual<A, B> HUNCH_INLINE auto operator!=(const A& a, const B& b) { return value(a) != value(b); }

template <class T, Bits Tangents>
HUNCH_INLINE Dual<double, Tangents> lane(const Dual<T, Tangents>& x, int i) {
  return numeric::derive<numeric::LaneRule, Dual<double, Tangents>>(lane(x.primal, i), x, i);
}

template <class T, Bits Tangents, Fits<T, Tangents> V>
HUNCH_INLINE void set_lane(Dual<T, Tangents>& x, int i, const V& v) {
  const Dual<PlainOf<V>, Tangents>& cell = v;
  set_lane(x.primal, i, cell.primal);
  for (int slot = 0; slot < cell.count; ++slot) set_lane(x.tangents[slot], i, cell.tangents[slot]);
}

}  // namespace hunch::kernel::inline HUNCH_TARGET
