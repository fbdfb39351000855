// Tables that learn by counting, and the divergence between two Dirichlet distributions.
#pragma once

#include "runtime/kernel/flaw.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::dirichlet {

inline constexpr auto bad_prior =
    cellwise<3>([](const auto& count) HUNCH_INLINED { return flaw(!(0.0 <= count && count < infinity), count); });

inline constexpr auto negative_count =
    cellwise<2>([](const auto& count) HUNCH_INLINED { return flaw(count < 0.0, count); });

/// α ← retain α + rate n
inline constexpr auto learn = cellwise<3>([](const auto& counts, const auto& uses, const auto& rate, const auto& retain)
                                              HUNCH_INLINED { return mul_add(rate, uses, retain * counts); });

/// α ← toward + retain (α - toward) + rate n, given restored = (1 - retain) toward. Written so, a small count is not
/// lost beside `toward`.
inline constexpr auto learn_toward =
    cellwise<4>([](const auto& counts, const auto& uses, const auto& rate, const auto& retain, const auto& restored)
                    HUNCH_INLINED { return mul_add(rate, uses, mul_add(retain, counts, restored)); });

// KL(Dirichlet(a) ‖ Dirichlet(b)) = Σ D(aᵢ, bᵢ) - D(Σa, Σb), where D(a, b) = lgamma(b) - lgamma(a) - (b - a)
// digamma(a).

/// D, from the gamma_terms of a, which the last row has computed already.
inline constexpr auto divergence =
    cellwise<4>([](const auto& a, const auto& a_terms, const auto& b, const auto& lgamma_b)
                    HUNCH_INLINED { return lgamma_b - a_terms.lgamma - (b - a) * a_terms.digamma; });

inline constexpr auto lgamma_of = cellwise<0>([](const auto& terms) HUNCH_INLINED { return terms.lgamma; });

/// Up to this total, the error of `divergence` is about 1e-12. Beyond, its terms cancel, and one of these two is
/// needed.
inline constexpr auto is_large = cellwise<1>([](const auto& total) HUNCH_INLINED { return 1024.0 < total; });

/// D, for a b that is near a.
inline constexpr auto near_divergence =
    cellwise<200>([](const auto& a, const auto& b) HUNCH_INLINED { return lgamma_divergence(a, b); });

/// D - a, for a large `a` beside a small `b`. The a's that are left out cancel between the cells and their total, and
/// would take the digits with them.
inline constexpr auto far_divergence = cellwise<200>([](const auto& a, const auto& b) {
  // h = a digamma(a) - lgamma(a) - a, by Stirling's series where that has converged.
  constexpr double converged = 64;
  constexpr double half_plus_log_root_two_pi = 1.4189385332046727;
  const auto terms = gamma_terms(a);
  const auto r = 1.0 / a;
  const auto r2 = r * r;
  const auto series = 0.5 * log(a) - half_plus_log_root_two_pi - r * (1.0 / 6 - r2 * (1.0 / 90 - r2 * (1.0 / 210)));
  const auto h = select(a > converged, series, a * terms.digamma - terms.lgamma - a);
  return lgamma(b) - b * terms.digamma + h;
});

}  // namespace hunch::kernel::inline HUNCH_TARGET::dirichlet
