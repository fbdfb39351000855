// The formulas of filtering and surprise that generated code calls by name.
#pragma once

#include "runtime/kernel/drivers/program.hpp"
#include "runtime/kernel/levels.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// What rounding has pushed just outside [0, 1], brought back.
template <class T>
HUNCH_INLINE auto probability(const T& p) {
  return select(p < 0.0, 0.0, select(p > 1.0, 1.0, p));
}

/// The same number. Left to itself, GCC would load it again for each use.
template <class T>
HUNCH_INLINE T in_registers(T x) {
#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__clang__)
  if constexpr (has_dual<T>) {
    x.primal = in_registers(x.primal);
    HUNCH_UNROLL for (int i = 0; i < T::count; ++i) x.tangents[i] = in_registers(x.tangents[i]);
  } else if constexpr (kind_of<T> == (kind::real | native_width)) {
    __asm__("" : "+v"(x.reals));
  }
#endif
  return x;
}

/// Applies a function to each cell. Doubles go through it a register's worth at a time, which gives the same bits.
template <class T, int... Extents>
void in_place(Array<T, Extents...>& array, const auto& function) {
  int done = 0;
  if constexpr (kind_of<T> == kind::real) {
    for (Pack<native_width> pack; done + native_width <= array.size; done += native_width) {
      __builtin_memcpy(&pack.reals, array.cells + done, sizeof pack);
      pack = function(pack);
      __builtin_memcpy(array.cells + done, &pack.reals, sizeof pack);
    }
  }
  for (; done < array.size; ++done) array.cells[done] = function(array.cells[done]);
}

void exp_in_place(auto& array) {
  in_place(array, [](const auto& x) { return exp(x); });
}
void log_in_place(auto& array) {
  in_place(array, [](const auto& x) { return log(x); });
}
void sigmoid_in_place(auto& array) {
  in_place(array, [](const auto& x) { return sigmoid(x); });
}

namespace filter {

/// The chance of moving between two levels, when v/2 goes to each neighbour.
template <class To, class From, class T>
HUNCH_INLINE auto walk(const To& to, const From& from, const T& v, int size) {
  const auto half = 0.5 * v;
  return select(to == from, 1.0 - v, 0.0) + select(to == below(from), half, 0.0) +
         select(to == above(from, size), half, 0.0);
}

/// Whether a sum is zero, infinite or NaN or, in doubles, so small that its terms may have underflowed.
template <class T>
HUNCH_INLINE auto vanishes(const T& total) {
  constexpr double least = is_wide<T> ? 0 : 1e-250;
  return !(total > least && total < infinity);
}

}  // namespace filter

namespace surprise {

/// p log(p / q), and 0 where p is.
template <class P, class Q>
inline auto relative_entropy(const P& p, const Q& q) {
  return select(p > 0.0, p * log(p / q), 0.0);
}

}  // namespace surprise

namespace dirichlet {

/// lgamma_divergence(a, b) − a, for a large `a` beside a small `b`. The a's that are left out cancel between the cells
/// of a Dirichlet and its total, and would take the digits with them.
template <class A, class B>
auto far_divergence(const A& a, const B& b) {
  // h = a digamma(a) − lgamma(a) − a, by Stirling's series where that has converged.
  constexpr double converged = 64;
  constexpr double half_plus_log_root_two_pi = 1.4189385332046727;
  const auto terms = gamma_terms(a);
  const auto r = 1.0 / a;
  const auto r2 = r * r;
  const auto series = 0.5 * log(a) - half_plus_log_root_two_pi - r * (1.0 / 6 - r2 * (1.0 / 90 - r2 * (1.0 / 210)));
  const auto h = select(a > converged, series, a * terms.digamma - terms.lgamma - a);
  return lgamma(b) - b * terms.digamma + h;
}

}  // namespace dirichlet

}  // namespace hunch::kernel::inline HUNCH_TARGET
