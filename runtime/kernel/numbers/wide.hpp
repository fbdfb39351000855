// A slow scalar with a double's precision and an all but unlimited range, for runs whose doubles underflow.
#pragma once

#include "runtime/kernel/numbers/gamma.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// mantissa × 2^exponent. The exponent is a whole number, and |mantissa| is in [1, 2), unless it is zero, infinite or
/// NaN: then the exponent is 0.
struct Wide {
  double mantissa;
  double exponent;

  Wide() = default;
  Wide(double x) { *this = of_double(x); }

  /// x × 2^shift.
  HUNCH_INLINE Wide(double x, double shift) {
    constexpr Bits exponent_bits = Bits{0x7FF} << 52;
    const Bits biased = (to_bits(x) & exponent_bits) >> 52;
    if (biased - 1 < 0x7FE && is_finite(shift)) {
      mantissa = from_bits((to_bits(x) & ~exponent_bits) | to_bits(1.0));
      exponent = shift + (static_cast<int>(biased) - 1023);
    } else {
      *this = at_edge(x, shift);
    }
  }

  explicit operator double() const { return shifted(exponent); }

  bool regular() const { return mantissa != 0 && is_finite(mantissa); }

  /// mantissa × 2^shift, as a double.
  double shifted(double shift) const {
    return __builtin_ldexp(mantissa, static_cast<int>(shift < -2000 ? -2000 : shift > 2000 ? 2000 : shift));
  }

  [[gnu::noinline]] friend Wide operator+(Wide a, Wide b) {
    if (b.mantissa == 0 && a.mantissa != 0) return a;
    if (a.mantissa == 0 && b.mantissa != 0) return b;
    if (!is_finite(a.mantissa + b.mantissa)) return as_it_is(a.mantissa + b.mantissa);
    const Wide& larger = a.exponent < b.exponent ? b : a;
    const Wide& smaller = a.exponent < b.exponent ? a : b;
    const double gap = larger.exponent - smaller.exponent;
    if (gap > 64) return larger;
    return {larger.mantissa + smaller.mantissa * from_bits(static_cast<Bits>(1023 - static_cast<int>(gap)) << 52),
            larger.exponent};
  }

  friend Wide operator-(Wide a) {
    a.mantissa = -a.mantissa;
    return a;
  }

  friend Wide operator-(Wide a, Wide b) { return a + -b; }
  [[gnu::noinline]] friend Wide operator*(Wide a, Wide b) { return {a.mantissa * b.mantissa, a.exponent + b.exponent}; }
  [[gnu::noinline]] friend Wide operator/(Wide a, Wide b) { return {a.mantissa / b.mantissa, a.exponent - b.exponent}; }

  friend bool operator==(Wide a, Wide b) { return a.mantissa == b.mantissa && a.exponent == b.exponent; }
  friend bool operator<(Wide a, Wide b) { return (a - b).mantissa < 0; }
  friend bool operator>(Wide a, Wide b) { return b < a; }
  friend bool operator<=(Wide a, Wide b) { return a < b || a == b; }
  friend bool operator>=(Wide a, Wide b) { return b <= a; }

 private:
  /// Zero, an infinity or NaN.
  HUNCH_INLINE static Wide as_it_is(double x) {
    Wide same;
    same.mantissa = x;
    same.exponent = 0;
    return same;
  }

  HUNCH_INLINE static Wide at_edge(double x, double shift) {
    if (x == 0 || !is_finite(x)) return as_it_is(x);
    return is_finite(shift) ? of_subnormal(x, shift) : as_it_is(x * (shift < 0 ? 0 : shift));
  }

  [[gnu::noinline, gnu::cold]] static Wide of_subnormal(double x, double shift) { return {x * 0x1p64, shift - 64}; }
  [[gnu::noinline, gnu::const]] static Wide of_double(double x) { return {x, 0}; }
};

namespace numeric {

/// Beyond these a function's leading term is exact to a double's precision, and within them doubles do.
inline bool is_tiny(Wide x) { return x.exponent < -400; }
inline bool is_huge(Wide x) { return x.exponent > 400; }

}  // namespace numeric

inline Wide abs(Wide x) { return {abs(x.mantissa), x.exponent}; }
inline Wide binary_scale(Wide x) { return {1, -x.exponent}; }
inline Wide binary_exponent(Wide x) { return x.exponent; }

inline Wide floor(Wide x) {
  if (numeric::is_tiny(x)) return x.mantissa < 0 ? -1.0 : 0.0;
  return numeric::is_huge(x) ? x : floor(static_cast<double>(x));
}

inline Wide sqrt(Wide x) {
  const double half = floor(x.exponent / 2);
  return {sqrt(x.shifted(x.exponent - 2 * half)), half};
}

inline Wide exp(Wide x) {
  const auto narrow = static_cast<double>(x);
  if (abs(narrow) < 700 || is_nan(narrow)) return exp(narrow);
  const double k = floor(narrow * numeric::log2e);
  if (abs(k) > 0x1p52) return {1, k};
  constexpr double rest_of_ln2 = 0x1.abc9e3b39803fp-56;
  return {exp(__builtin_fma(-k, ln2, narrow) - k * rest_of_ln2), k};
}

inline Wide log(Wide x) {
  if (abs(x.exponent) < 1000) return log(static_cast<double>(x));
  return mul_add(x.exponent, ln2, log(x.mantissa));
}

inline Wide log1p(Wide x) {
  if (numeric::is_tiny(x)) return x;
  return numeric::is_huge(x) ? log(x) : log1p(static_cast<double>(x));
}

inline Wide lgamma(Wide x) {
  if (numeric::is_tiny(x)) return -log(abs(x));
  return numeric::is_huge(x) && x > 0.0 ? x * (log(x) - 1.0) : lgamma(static_cast<double>(x));
}

inline Wide digamma(Wide x) {
  if (numeric::is_tiny(x)) return -1.0 / x;
  return numeric::is_huge(x) ? log(x) : digamma(static_cast<double>(x));
}

inline Wide trigamma(Wide x) {
  if (numeric::is_tiny(x)) return 1.0 / (x * x);
  return numeric::is_huge(x) && x > 0.0 ? 1.0 / x : trigamma(static_cast<double>(x));
}

inline GammaTerms<Wide> gamma_terms(Wide x) { return {lgamma(x), digamma(x)}; }

namespace numeric {

inline Wide log1p_unit(Wide t) { return log1p(t); }

inline Wide power(Wide x, Wide y) {
  const auto narrow_y = static_cast<double>(y);
  if (!x.regular()) return power(x.mantissa, is_tiny(y) ? y.mantissa / 4 : narrow_y);
  const double narrow = power(static_cast<double>(x), narrow_y);
  if (abs(x.exponent) < 1000 && abs(narrow) >= smallest_normal && is_finite(narrow)) return narrow;
  const double sign = power(x.mantissa < 0 ? -1.0 : 1.0, narrow_y);
  if (!(abs(narrow_y) < 1000)) return sign * exp(y * log(abs(x)));
  // (m 2^e)^y = m^y 2^(e y), with e y split into a whole number and the rest.
  const double whole = floor(x.exponent * narrow_y);
  const double rest = abs(whole) < 0x1p52 ? __builtin_fma(x.exponent, narrow_y, -whole) : 0;
  return {sign * power(abs(x.mantissa), narrow_y) * exp(rest * ln2), whole};
}

inline Wide divergence(Wide a, Wide b) {
  if (a == b) return 0.0;
  // When both are tiny, or both huge, it depends on their ratio alone, or grows in proportion to them.
  const Wide scale = binary_scale(a);
  if (abs(a.exponent - b.exponent) < 100 && (is_tiny(a) || is_huge(a))) {
    const Wide inside(1, is_tiny(a) ? -300 : 300);
    const Wide result = divergence(static_cast<double>(a * scale * inside), static_cast<double>(b * scale * inside));
    return is_tiny(a) ? result : result / (scale * inside);
  }
  if (abs(a.exponent) < 500 && abs(b.exponent) < 500) return divergence(static_cast<double>(a), static_cast<double>(b));
  return lgamma(b) - lgamma(a) - (b - a) * digamma(a);
}

}  // namespace numeric

}  // namespace hunch::kernel::inline HUNCH_TARGET
