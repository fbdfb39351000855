// The kinds of number, and the type that results when they mix.
#pragma once

#include "runtime/kernel/numbers/pack.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

struct Wide;

template <class T, Bits Tangents>
struct Dual;

inline constexpr double infinity = __builtin_inf();
inline constexpr double not_a_number = __builtin_nan("");
inline constexpr double smallest_normal = 0x1p-1022;

template <bool Condition, class A, class B>
struct Choice {
  using Type = A;
};
template <class A, class B>
struct Choice<false, A, B> {
  using Type = B;
};
template <bool Condition, class A, class B>
using Either = typename Choice<Condition, A, B>::Type;

template <int... Is>
struct Numbering {};

/// Numbering<0, ..., N - 1>
#if __has_builtin(__integer_pack)
template <int N>
using FirstNumbers = Numbering<__integer_pack(N)...>;
#else
template <class, int... Is>
struct TypedNumbering {
  using Type = Numbering<Is...>;
};
template <int N>
using FirstNumbers = typename __make_integer_seq<TypedNumbering, int, N>::Type;
#endif

template <int W>
using Doubles = Either<W == 1, double, Pack<W>>;
template <int W>
using Flags = Either<W == 1, bool, Mask<W>>;

/// What a type is made of, as bits that combine by `|` when types mix. The low byte is a Pack's or a Mask's width.
namespace kind {
inline constexpr int width = 0xFF;
inline constexpr int flag = 0x100;
inline constexpr int integer = 0x200;
inline constexpr int real = 0x400;
inline constexpr int wide = 0x800;
inline constexpr int dual = 0x1000;
}  // namespace kind

template <class T>
inline constexpr int kind_of = 0;
template <class T>
inline constexpr int kind_of<const T> = kind_of<T>;
template <>
inline constexpr int kind_of<bool> = kind::flag;
template <>
inline constexpr int kind_of<int> = kind::integer;
template <>
inline constexpr int kind_of<long> = kind::integer;
template <>
inline constexpr int kind_of<double> = kind::real;
template <>
inline constexpr int kind_of<Wide> = kind::real | kind::wide;
template <int W>
inline constexpr int kind_of<Mask<W>> = kind::flag | W;
template <int W>
inline constexpr int kind_of<Pack<W>> = kind::real | W;
template <class T, Bits Tangents>
inline constexpr int kind_of<Dual<T, Tangents>> = kind_of<T> | kind::dual;

/// The parameters that a type has a derivative for.
template <class T>
inline constexpr Bits tangents_of = 0;
template <class T>
inline constexpr Bits tangents_of<const T> = tangents_of<T>;
template <class T, Bits Tangents>
inline constexpr Bits tangents_of<Dual<T, Tangents>> = Tangents;

template <class T>
inline constexpr int width_of = (kind_of<T> & kind::width) == 0 ? 1 : kind_of<T>& kind::width;
template <class T>
inline constexpr bool is_wide = (kind_of<T> & kind::wide) != 0;
template <class... Ts>
inline constexpr bool has_dual = ((kind_of<Ts> | ...) & kind::dual) != 0;

template <class T>
concept Number = kind_of<T>
!= 0;
/// A number without derivatives.
template <class T>
concept Plain = Number<T> && !has_dual<T>;
/// A double or a Pack.
template <class T>
concept Floating = (kind_of<T> & ~kind::width) == kind::real;

template <int Kind, Bits Tangents>
struct OfKind {
  static constexpr int width = (Kind & kind::width) == 0 ? 1 : Kind & kind::width;
  using Real = Either<(Kind & kind::wide) != 0, Wide, Doubles<width>>;
  using Mixed = Either<(Kind & kind::dual) != 0, Dual<Real, Tangents>, Real>;
  using Common = Either<(Kind & ~kind::width) == kind::flag, Flags<width>, Mixed>;
};

/// The double, Pack or Wide that holds the values of any of Ts.
template <class... Ts>
using PlainOf = typename OfKind<(kind_of<Ts> | ...), 0>::Real;

/// The type that holds any of Ts: a flag if they all are, and else a real number with all their tangents.
template <class... Ts>
using Common = typename OfKind<(kind_of<Ts> | ...), (tangents_of<Ts> | ...)>::Common;

}  // namespace hunch::kernel::inline HUNCH_TARGET
