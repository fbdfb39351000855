// Lanes of doubles and of flags. A Pack that is wider than a register is two halves, whose operations interleave.
#pragma once

#include "runtime/kernel/numbers/target.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// A flag in each of W lanes.
template <int W>
struct Mask {
  using Truths = typename Register<W>::Truths;
  Truths truths;

  Mask() = default;
  HUNCH_INLINE Mask(bool flag) : truths(Register<W>::everywhere(flag)) {}
  HUNCH_INLINE static Mask of(Truths lanes) {
    Mask mask;
    mask.truths = lanes;
    return mask;
  }

  HUNCH_INLINE bool at(int i) const { return Register<W>::at(truths, i); }
  HUNCH_INLINE void set(int i, bool flag) { Register<W>::set(truths, i, flag); }

  HUNCH_INLINE friend Mask operator&&(Mask a, Mask b) { return of(a.truths & b.truths); }
  HUNCH_INLINE friend Mask operator||(Mask a, Mask b) { return of(a.truths | b.truths); }
  HUNCH_INLINE friend Mask operator!=(Mask a, Mask b) { return of(a.truths ^ b.truths); }
  HUNCH_INLINE friend Mask operator==(Mask a, Mask b) { return of(~(a.truths ^ b.truths)); }
  HUNCH_INLINE friend Mask operator!(Mask a) { return of(~a.truths); }
  HUNCH_INLINE friend Bits lanes_in(Mask a) { return Register<W>::bits(a.truths); }
  HUNCH_INLINE friend bool any(Mask a) { return Register<W>::any(a.truths); }
  HUNCH_INLINE friend bool all(Mask a) { return Register<W>::all(a.truths); }
};

template <int W>
requires(W > native_width) struct Mask<W> {
  using Half = Mask<W / 2>;
  Half low, high;

  Mask() = default;
  HUNCH_INLINE Mask(bool flag) : low(flag), high(flag) {}
  HUNCH_INLINE Mask(const Half& first, const Half& second) : low(first), high(second) {}

  HUNCH_INLINE bool at(int i) const { return i < W / 2 ? low.at(i) : high.at(i - W / 2); }
  HUNCH_INLINE void set(int i, bool flag) { (i < W / 2 ? low : high).set(i % (W / 2), flag); }

  HUNCH_INLINE friend Mask operator&&(const Mask& a, const Mask& b) { return {a.low && b.low, a.high && b.high}; }
  HUNCH_INLINE friend Mask operator||(const Mask& a, const Mask& b) { return {a.low || b.low, a.high || b.high}; }
  HUNCH_INLINE friend Mask operator!=(const Mask& a, const Mask& b) { return {a.low != b.low, a.high != b.high}; }
  HUNCH_INLINE friend Mask operator==(const Mask& a, const Mask& b) { return {a.low == b.low, a.high == b.high}; }
  HUNCH_INLINE friend Mask operator!(const Mask& a) { return {!a.low, !a.high}; }
  HUNCH_INLINE friend Bits lanes_in(const Mask& a) { return lanes_in(a.low) | lanes_in(a.high) << W / 2; }
  HUNCH_INLINE friend bool any(const Mask& a) { return any(a.low || a.high); }
  HUNCH_INLINE friend bool all(const Mask& a) { return all(a.low && a.high); }
};

/// A double in each of W lanes; W is a power of two. The `bit_` functions treat each lane as a 64-bit word.
template <int W>
struct Pack {
  using Reals = typename Register<W>::Reals;
  using Words = typename Register<W>::Words;
  using Stored = typename Register<W>::Stored;
  Reals reals;

  Pack() = default;
  Pack(const Pack&) = default;
  /// Spelt out, since GCC sends a copy of a struct through memory.
  HUNCH_INLINE Pack& operator=(const Pack& other) {  // NOLINT(modernize-use-equals-default)
    reals = other.reals;
    return *this;
  }
  HUNCH_INLINE Pack(double x) : reals(Register<W>::fill(x)) {}
  HUNCH_INLINE explicit Pack(Reals lanes) : reals(lanes) {}
  HUNCH_INLINE explicit Pack(Words lanes) : reals(reinterpret_cast<Reals>(lanes)) {}

  /// At any address. A memcpy would not do: GCC may make it in halves, and a load has to wait for two stores to retire.
  HUNCH_INLINE static Pack load(const double* cells) { return Pack(*reinterpret_cast<const Stored*>(cells)); }
  HUNCH_INLINE void store(double* cells) const { *reinterpret_cast<Stored*>(cells) = reals; }

  HUNCH_INLINE Words words() const { return reinterpret_cast<Words>(reals); }

  HUNCH_INLINE friend Pack operator+(Pack a, Pack b) { return Pack(a.reals + b.reals); }
  HUNCH_INLINE friend Pack operator-(Pack a, Pack b) { return Pack(a.reals - b.reals); }
  HUNCH_INLINE friend Pack operator*(Pack a, Pack b) { return Pack(a.reals * b.reals); }
  HUNCH_INLINE friend Pack operator/(Pack a, Pack b) { return Pack(a.reals / b.reals); }
  HUNCH_INLINE friend Pack operator-(Pack a) { return Pack(-a.reals); }

  HUNCH_INLINE friend Mask<W> operator<(Pack a, Pack b) { return Mask<W>::of(Register<W>::less(a.reals, b.reals)); }
  HUNCH_INLINE friend Mask<W> operator>(Pack a, Pack b) { return Mask<W>::of(Register<W>::less(b.reals, a.reals)); }
  HUNCH_INLINE friend Mask<W> operator<=(Pack a, Pack b) { return Mask<W>::of(Register<W>::at_most(a.reals, b.reals)); }
  HUNCH_INLINE friend Mask<W> operator>=(Pack a, Pack b) { return Mask<W>::of(Register<W>::at_most(b.reals, a.reals)); }
  HUNCH_INLINE friend Mask<W> operator==(Pack a, Pack b) { return Mask<W>::of(Register<W>::equal(a.reals, b.reals)); }
  HUNCH_INLINE friend Mask<W> operator!=(Pack a, Pack b) { return Mask<W>::of(Register<W>::differ(a.reals, b.reals)); }

  HUNCH_INLINE friend Pack sqrt(Pack a) { return Pack(Register<W>::sqrt(a.reals)); }
  HUNCH_INLINE friend Pack fma_lanes(Pack a, Pack b, Pack c) {
    return Pack(Register<W>::fma(a.reals, b.reals, c.reals));
  }
  HUNCH_INLINE friend Pack blend(Mask<W> flag, Pack a, Pack b) {
    return Pack(Register<W>::blend(flag.truths, a.reals, b.reals));
  }
  /// In each lane, the one of a register's worth of cells that the index's lowest bits name.
  HUNCH_INLINE friend Pack permute(const double* cells, Pack index) {
    return Pack(Register<W>::permute(load(cells).reals, index.words()));
  }

  HUNCH_INLINE friend Pack bit_and(Pack a, Pack b) { return Pack(a.words() & b.words()); }
  HUNCH_INLINE friend Pack bit_or(Pack a, Pack b) { return Pack(a.words() | b.words()); }
  HUNCH_INLINE friend Pack bit_add(Pack a, Pack b) { return Pack(a.words() + b.words()); }
  HUNCH_INLINE friend Pack bit_subtract(Pack a, Pack b) { return Pack(a.words() - b.words()); }
  HUNCH_INLINE friend Pack bit_to_exponent(Pack a) { return Pack(a.words() << 52); }
  HUNCH_INLINE friend Pack bit_from_exponent(Pack a) { return Pack(a.words() >> 52); }
};

template <int W>
requires(W > native_width) struct Pack<W> {
  using Half = Pack<W / 2>;
  using In = const Pack&;
  Half low, high;

  Pack() = default;
  HUNCH_INLINE Pack(double x) : low(x), high(x) {}
  HUNCH_INLINE Pack(const Half& first, const Half& second) : low(first), high(second) {}
  HUNCH_INLINE static Pack load(const double* cells) { return {Half::load(cells), Half::load(cells + W / 2)}; }

  HUNCH_INLINE friend Pack operator+(In a, In b) { return {a.low + b.low, a.high + b.high}; }
  HUNCH_INLINE friend Pack operator-(In a, In b) { return {a.low - b.low, a.high - b.high}; }
  HUNCH_INLINE friend Pack operator*(In a, In b) { return {a.low * b.low, a.high * b.high}; }
  HUNCH_INLINE friend Pack operator/(In a, In b) { return {a.low / b.low, a.high / b.high}; }
  HUNCH_INLINE friend Pack operator-(In a) { return {-a.low, -a.high}; }

  HUNCH_INLINE friend Mask<W> operator<(In a, In b) { return {a.low < b.low, a.high < b.high}; }
  HUNCH_INLINE friend Mask<W> operator>(In a, In b) { return {a.low > b.low, a.high > b.high}; }
  HUNCH_INLINE friend Mask<W> operator<=(In a, In b) { return {a.low <= b.low, a.high <= b.high}; }
  HUNCH_INLINE friend Mask<W> operator>=(In a, In b) { return {a.low >= b.low, a.high >= b.high}; }
  HUNCH_INLINE friend Mask<W> operator==(In a, In b) { return {a.low == b.low, a.high == b.high}; }
  HUNCH_INLINE friend Mask<W> operator!=(In a, In b) { return {a.low != b.low, a.high != b.high}; }

  HUNCH_INLINE friend Pack sqrt(In a) { return {sqrt(a.low), sqrt(a.high)}; }
  HUNCH_INLINE friend Pack fma_lanes(In a, In b, In c) {
    return {fma_lanes(a.low, b.low, c.low), fma_lanes(a.high, b.high, c.high)};
  }
  HUNCH_INLINE friend Pack blend(const Mask<W>& flag, In a, In b) {
    return {blend(flag.low, a.low, b.low), blend(flag.high, a.high, b.high)};
  }
  HUNCH_INLINE friend Pack permute(const double* cells, In index) {
    return {permute(cells, index.low), permute(cells, index.high)};
  }

  HUNCH_INLINE friend Pack bit_and(In a, In b) { return {bit_and(a.low, b.low), bit_and(a.high, b.high)}; }
  HUNCH_INLINE friend Pack bit_or(In a, In b) { return {bit_or(a.low, b.low), bit_or(a.high, b.high)}; }
  HUNCH_INLINE friend Pack bit_add(In a, In b) { return {bit_add(a.low, b.low), bit_add(a.high, b.high)}; }
  HUNCH_INLINE friend Pack bit_subtract(In a, In b) {
    return {bit_subtract(a.low, b.low), bit_subtract(a.high, b.high)};
  }
  HUNCH_INLINE friend Pack bit_to_exponent(In a) { return {bit_to_exponent(a.low), bit_to_exponent(a.high)}; }
  HUNCH_INLINE friend Pack bit_from_exponent(In a) { return {bit_from_exponent(a.low), bit_from_exponent(a.high)}; }
};

// The same operations on one lane.

HUNCH_INLINE constexpr Bits to_bits(double x) { return __builtin_bit_cast(Bits, x); }
HUNCH_INLINE constexpr double from_bits(Bits x) { return __builtin_bit_cast(double, x); }

HUNCH_INLINE Bits lanes_in(bool flag) { return flag ? 1 : 0; }
HUNCH_INLINE bool any(bool flag) { return flag; }
HUNCH_INLINE bool all(bool flag) { return flag; }
HUNCH_INLINE double sqrt(double x) { return __builtin_sqrt(x); }
HUNCH_INLINE double fma_lanes(double a, double b, double c) { return __builtin_fma(a, b, c); }
HUNCH_INLINE double bit_and(double a, double b) { return from_bits(to_bits(a) & to_bits(b)); }
HUNCH_INLINE double bit_or(double a, double b) { return from_bits(to_bits(a) | to_bits(b)); }
HUNCH_INLINE double bit_add(double a, double b) { return from_bits(to_bits(a) + to_bits(b)); }
HUNCH_INLINE double bit_subtract(double a, double b) { return from_bits(to_bits(a) - to_bits(b)); }
HUNCH_INLINE double bit_to_exponent(double a) { return from_bits(to_bits(a) << 52); }
HUNCH_INLINE double bit_from_exponent(double a) { return from_bits(to_bits(a) >> 52); }

}  // namespace hunch::kernel::inline HUNCH_TARGET
