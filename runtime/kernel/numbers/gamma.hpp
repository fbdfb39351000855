// The logarithm of the gamma function and its derivatives, for doubles and Packs. From x = 1 on,
//
//   lgamma(x) = (x - 1/2) ln x - x + ln sqrt(2 pi) + mu(x)        digamma(x) = ln x - nu(x)
//
// where x mu(x) and x nu(x) are fitted by rational functions of 1/x that share their denominator.
#pragma once

#include "runtime/kernel/numbers/elementary.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

inline constexpr double pi = 3.141592653589793;
inline constexpr double log_root_two_pi = 0.9189385332046728;

template <class T>
struct GammaTerms {
  T lgamma, digamma;
};

namespace numeric {

inline constexpr int stirling_degree = 9;
inline constexpr double mu_numerator[] = {
    0.08333333333332874, 0.4125493948583799, 1.1976410623190996, 2.0675096369319372,   2.3441998326878144,
    1.6816302247781725,  0.7346725657314427, 0.1684223348906085, 0.014636996421581632, 0.00011840749544390557};
inline constexpr double nu_numerator[] = {
    0.49999999999999534, 2.558629702475964, 7.615062435923676,  13.679653194031795, 16.34052741638533,
    12.749803528674677,  6.378310198469469, 1.8765198165810208, 0.2727713361199165, 0.012515120117793106};
inline constexpr double stirling_denominator[] = {1.0,
                                                  4.950592738281185,
                                                  14.405026082447382,
                                                  24.97513536480058,
                                                  28.601042294275988,
                                                  20.964912845592337,
                                                  9.639432278916575,
                                                  2.5171955244373407,
                                                  0.3180607626771254,
                                                  0.012716085023320054};

/// x trigamma(x) in 1/x, for x ≥ 1.
inline constexpr double trigamma_numerator[] = {1.0,
                                                9.230843910317718,
                                                40.7365967299232,
                                                107.52069680274036,
                                                182.2796184418772,
                                                201.74470382301416,
                                                143.4035963248296,
                                                61.923702441243016,
                                                13.481814530666055};
inline constexpr double trigamma_denominator[] = {1.0,
                                                  8.730843910317807,
                                                  36.204508108080994,
                                                  87.96330209819395,
                                                  132.29721599510174,
                                                  121.22657468312653,
                                                  61.9237636689473,
                                                  13.481808991873763};

/// lgamma(x) / ((x - 1) (x - 2)) on [1/2, 8].
inline constexpr double lgamma_numerator[] = {
    2.6510404559224567, 88.06266710691135, 623.3787146602554, 1487.6972867359848,  1407.9180331556772,
    556.0072139662876,  89.55491429480043, 5.260406269722976, 0.08277995962848246, 7.039452519613164e-05};
inline constexpr double lgamma_denominator[] = {1.0,
                                                55.56158686558789,
                                                583.5164525562901,
                                                1992.8905512522822,
                                                2700.886681034593,
                                                1588.611105711033,
                                                412.0787675689476,
                                                44.96173542728439,
                                                1.7943746526137485,
                                                0.018043891425349737};

/// x digamma(x) / (x - root) on [1/2, 8].
inline constexpr double digamma_numerator[] = {0.6841666728220859,     2.2900693540471866,   2.2834499864600137,
                                               0.9429568387943701,     0.17365984204873552,  0.013622820817017111,
                                               0.00038199006957859887, 2.367163303916177e-06};
inline constexpr double digamma_denominator[] = {1.0,
                                                 2.0858566635766067,
                                                 1.4884393595998613,
                                                 0.4646957299545306,
                                                 0.06602863745364906,
                                                 0.003989624877779803,
                                                 8.380426631955324e-05,
                                                 3.51406761663039e-07};
inline constexpr Extended<double> digamma_root = {1.4616321449683622, 9.549995429965697e-17};

/// For finite x ≥ 1. Reading the coefficients backwards gives polynomials in x, which saves a division.
template <class T>
HUNCH_INLINE GammaTerms<T> stirling(const T& x) {
  const T log_x = log_factored(factor_normal(x));
  const T z = select(x < 0x1p80, x, 0x1p80);
  const T scale = 1.0 / (z * horner<stirling_degree, -1>(z, stirling_denominator));
  const T constant = mul_add(horner<stirling_degree, -1>(z, mu_numerator), scale, log_root_two_pi - 0.5);
  return {mul_add(x - 0.5, log_x - 1.0, constant),
          mul_add(horner<stirling_degree, -1>(z, nu_numerator), -scale, log_x)};
}

/// |sin(pi x)| and cot(pi x), for the reflection formulae. Negative arguments are rare, so libm does them lane by lane.
template <class T>
struct Reflection {
  T sine = 1.0, cotangent = 0.0;

  explicit Reflection(const T& x) {
    for (int i = 0; i < width_of<T>; ++i) {
      const double turn = lane(x, i) - __builtin_round(lane(x, i));
      set_lane(sine, i, __builtin_sin(pi * abs(turn)));
      set_lane(cotangent, i,
               turn == 0 ? not_a_number : __builtin_sin(pi * (0.5 - abs(turn))) / __builtin_sin(pi * turn));
    }
  }
};

template <class T>
[[gnu::noinline]] GammaTerms<T> gamma_terms_anywhere(const T& x) {
  // Below 1, step up by Gamma(x + 1) = x Gamma(x). Below 0, reflect by Gamma(x) Gamma(1 - x) = pi / sin(pi x).
  const auto small = x < 1.0;
  const T size = abs(x);
  const GammaTerms<T> above = stirling(select(small, size + 1.0, x));
  GammaTerms<T> terms = {select(small, above.lgamma - log(size), above.lgamma),
                         select(small, above.digamma - 1.0 / size, above.digamma)};
  if (all(x >= 0.0 && x < infinity)) return terms;
  const Reflection<T> reflection(x);
  terms.lgamma = select(x < 0.0, log(T(pi)) - log(reflection.sine) - above.lgamma, terms.lgamma);
  terms.digamma = select(x < 0.0, above.digamma - pi * reflection.cotangent, terms.digamma);
  return {select(is_finite(x), terms.lgamma, size), select(x == infinity || is_nan(x), x, terms.digamma)};
}

}  // namespace numeric

/// Both at once. Near their zeros the error is a few ulp of 1, not of the result: use lgamma or digamma for that.
template <Floating T>
inline GammaTerms<T> gamma_terms(const T& x) {
  if (!all(x >= 1.0 && x < infinity)) return numeric::gamma_terms_anywhere(x);
  return numeric::stirling(x);
}
inline GammaTerms<double> gamma_terms(double x) { return gamma_terms<double>(x); }

template <Floating T>
T lgamma(const T& x) {
  using namespace numeric;
  const auto middle = x >= 0.5 && x <= 8.0;
  const T near = (1.0 - x) * (2.0 - x) * polynomial(x, lgamma_numerator) / polynomial(x, lgamma_denominator) + 0.0;
  return all(middle) ? near : select(middle, near, gamma_terms(x).lgamma);
}
inline double lgamma(double x) { return lgamma<double>(x); }

template <Floating T>
T digamma(const T& x) {
  using namespace numeric;
  const auto middle = x >= 0.5 && x <= 8.0;
  const T from_root = (x - digamma_root.head) - digamma_root.tail;
  const T near = from_root * polynomial(x, digamma_numerator) / (x * polynomial(x, digamma_denominator));
  return all(middle) ? near : select(middle, near, gamma_terms(x).digamma);
}
inline double digamma(double x) { return digamma<double>(x); }

template <Floating T>
T trigamma(const T& x) {
  using namespace numeric;
  const auto small = x < 1.0;
  const T w = 1.0 / select(small, abs(x) + 1.0, x);
  const T above = w * (polynomial(w, trigamma_numerator) / polynomial(w, trigamma_denominator));
  if (!any(small)) return above;
  const T inverse = 1.0 / x;
  const T positive = select(small, mul_add(inverse, inverse, above), above);
  if (!any(x < 0.0)) return positive;
  const T cosecant = pi / Reflection<T>(x).sine;
  return select(x < 0.0, cosecant * cosecant - above, positive);
}

namespace numeric {

/// With t = b / a - 1: ln(1 + t), and its gap t - ln(1 + t) without cancellation.
template <class T>
struct LogRatio {
  T logarithm, gap;
  Flags<width_of<T>> close;

  HUNCH_INLINE LogRatio(const T& a, const T& b, const T& difference, const T& t) {
    const T s = difference / mul_add(difference, 0.5, a);
    const T excess = log_excess(s);
    close = abs(s) <= 0.4;
    logarithm = s + excess;
    gap = mul_add(0.5 * t, s, -excess);
    if (all(close)) return;
    logarithm = select(close, logarithm, log(b / a));
    gap = select(close, gap, select(t == infinity, t, t - logarithm));
  }
};

/// A polynomial p at u and at v, and its divided differences, which do not cancel as v nears u.
template <class T>
struct Differences {
  T u = 0.0, v = 0.0, uu = 0.0, uv = 0.0, uuv = 0.0;

  /// Makes p(w) into w p(w) + c.
  HUNCH_INLINE void extend(const T& at_u, const T& at_v, double c) {
    uuv = mul_add(uuv, at_v, uu);
    uv = mul_add(uv, at_v, u);
    uu = mul_add(uu, at_u, u);
    v = mul_add(v, at_v, c);
    u = mul_add(u, at_u, c);
  }
};

/// (mu(b) - mu(a) - (b - a) mu'(a)) a^2 b / (b - a)^2, from u = 1/a and v = 1/b. With h(1/x) = mu(x) it is
/// h[u, u] + v h[u, u, v], and Leibniz's rule gives the divided differences of the quotient h = p / q.
template <class T>
HUNCH_INLINE T mu_curvature(const T& u, const T& v) {
  Differences<T> p, q;
  for (int k = stirling_degree; k >= 0; --k) p.extend(u, v, mu_numerator[k]);
  for (int k = stirling_degree; k >= 0; --k) q.extend(u, v, stirling_denominator[k]);
  p.extend(u, v, 0.0);
  const T inverse = 1.0 / q.u;
  const T h = p.u * inverse;
  const T slope = mul_add(-h, q.uu, p.uu) * inverse;
  return mul_add(v / q.v, mul_add(-slope, q.uv, mul_add(-h, q.uuv, p.uuv)), slope);
}

/// lgamma(b) - lgamma(a) - (b - a) digamma(a), for positive a and b, as a sum of terms that are not negative.
template <Floating T>
T divergence(T a, T b) {
  const T difference = b - a;
  const auto small = a < 1.0 || b < 1.0;
  T step = 0.0;
  if (any(small)) {
    step = select(small, LogRatio<T>(a, b, difference, difference / a).gap, 0.0);
    a = select(small, a + 1.0, a);
    b = select(small, b + 1.0, b);
  }
  const T u = 1.0 / a, v = 1.0 / b, t = difference * u;
  const LogRatio<T> ratio(a, b, difference, t);
  const T leading = select(ratio.close, mul_add(difference, ratio.logarithm, -a * ratio.gap),
                           mul_add(b, ratio.logarithm, -difference));
  return mul_add(t * (t * v), mu_curvature(u, v), mul_add(0.5, ratio.gap, leading)) + step;
}

}  // namespace numeric

}  // namespace hunch::kernel::inline HUNCH_TARGET
