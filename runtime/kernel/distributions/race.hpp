// Which runners of a race finish. Runner k does with probability q_k, whatever the others do.
#pragma once

#include "runtime/kernel/axes/along.hpp"
#include "runtime/kernel/numbers/decay.hpp"
#include "runtime/kernel/numbers/partials.hpp"
#include "runtime/kernel/random.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::race {

/// The chance that each of some runners is the first in their order to finish, over exp(shift). Their sum is at least
/// 1, however small the q are, unless all are 0.
template <class T, int Runners>
struct Chances {
  T shift = -infinity, total = 0.0;
  T none = 1.0;  ///< Π (1 - q), not shifted.
  T first[Runners], fails[Runners];

  [[gnu::noinline]] explicit Chances(const T (&log_finishes)[Runners]) {
    for (const T& log_q : log_finishes) shift = max(shift, log_q);
    shift = select(shift == -infinity, 0.0, shift);
    for (int k = 0; k < Runners; ++k) {
      first[k] = exp(log_finishes[k] - shift) * none;
      fails[k] = numeric::decay(-log_finishes[k]).lost;
      total = total + first[k];
      none = none * fails[k];
    }
  }

  /// Calls use(k, the chance that k alone finishes, given that some do) for each runner.
  HUNCH_INLINE void for_each_alone(const auto& use) const {
    T later_fail = select(total == 0.0, 0.0, 1.0 / total);
    for (int k = Runners - 1; k >= 0; --k) {
      use(k, first[k] * later_fail);
      later_fail = later_fail * fails[k];
    }
  }
};

/// log(1 - Π (1 - q)) along A. Its derivative by log q_k is the chance that k alone finishes, given that some do.
template <auto A>
HUNCH_INLINE auto log_any_finishes(const auto& log_finishes) {
  return along<A, 50>(
      [](auto log_q) HUNCH_INLINED {
        using Result = Common<double, decltype(0.0 + log_q[0])>;
        using T = PlainOf<Result>;
        Result cells[A.size];
        T plain[A.size];
        for (int k = 0; k < A.size; ++k) plain[k] = value(cells[k] = log_q[k]);
        const Chances<T, A.size> chances(plain);
        const auto likely = chances.none < 0.5;
        Result result = log(select(likely, 1.0 - chances.none, chances.total)) +
                        select(likely, numeric::complement_error(chances.none), chances.shift);
        if constexpr (has_dual<Result>) {
          chances.for_each_alone([&](int k, const T& slope) HUNCH_INLINED {
            result = result + numeric::chain(static_cast<T>(0.0), slope, cells[k]);
          });
        }
        return result;
      },
      log_finishes);
}

/// Those derivatives, for reverse mode.
template <auto A>
HUNCH_INLINE auto alone(const auto& log_finishes) {
  return whole([&]<class Result>(Result& result) HUNCH_INLINED {
    using Rest = typename Across<A, Result>::Shape;
    using T = typename Result::Cell;
    HUNCH_EACH(Rest, A.size, 100 * A.size, {
      T log_q[A.size];
      for (int k = 0; k < A.size; ++k) log_q[k] = cell_of(log_finishes, moved<A>(at, k));
      Chances(log_q).for_each_alone([&](int k, const T& slope) HUNCH_INLINED { result.cell(moved<A>(at, k)) = slope; });
    })
  });
}

/// One uniform draw picks the first runner in their order that finishes, and those after it are free.
template <int Runners>
Array<double, Runners> draw_finishers(const double (&log_finishes)[Runners], Stream stream) {
  const Chances<double, Runners> chances(log_finishes);
  const double point = stream.uniform() * chances.total;
  double reached = 0;
  int first = 0;
  for (int k = 0; k < Runners && reached <= point; ++k) {
    if (chances.first[k] > 0) first = k;
    reached += chances.first[k];
  }
  Array<double, Runners> finishes;
  for (int k = 0; k < Runners; ++k)
    finishes(k) = k == first || (k > first && stream.uniform() > chances.fails[k]) ? 1 : 0;
  return finishes;
}

/// 1 for each runner along A that finishes and 0 for the others, given that some do.
template <auto A>
auto finishers(const auto& log_finishes, const Stream& stream) {
  return whole([&]<class Result>(Result& result) {
    using Rest = typename Across<A, Result>::Shape;
    const auto fill = [&](const auto& at) {
      double log_q[A.size];
      for (int k = 0; k < A.size; ++k) log_q[k] = lane(value(cell_of(log_finishes, moved<A>(at, k))), 0);
      const Array<double, A.size> finishes = draw_finishers(log_q, stream);
      for (int k = 0; k < A.size; ++k) result.cell(moved<A>(at, k)) = finishes(k);
    };
    HUNCH_EACH(Rest, A.size, 100 * A.size, fill(at))
  });
}

}  // namespace hunch::kernel::inline HUNCH_TARGET::race
