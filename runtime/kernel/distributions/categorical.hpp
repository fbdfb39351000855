// What holds of any distribution over levels.
#pragma once

#include "runtime/kernel/axes/along.hpp"
#include "runtime/kernel/flaw.hpp"
#include "runtime/kernel/random.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::categorical {

/// An argument that is not in [0, 1], but for rounding.
inline constexpr auto bad_probability =
    cellwise<3>([](const auto& p) HUNCH_INLINED { return flaw(!(-1e-12 <= p && p <= 1.000000000001), p); });

/// What rounding has pushed just outside [0, 1], brought back.
inline constexpr auto probability =
    cellwise<2>([](const auto& p) HUNCH_INLINED { return select(p < 0.0, 0.0, select(p > 1.0, 1.0, p)); });

inline constexpr auto negative_weight = cellwise<2>([](const auto& p) HUNCH_INLINED { return flaw(p < 0.0, p); });

/// A total that is not 1, within 1e-6.
inline constexpr auto bad_sum =
    cellwise<3>([](const auto& total) HUNCH_INLINED { return flaw(!(abs(value(total) - 1.0) <= 1e-6), total); });

/// The weights over their sum along A.
template <auto A>
HUNCH_INLINE auto normalized(const auto& weights) {
  return whole([&]<class Result>(Result& result) HUNCH_INLINED {
    using Rest = typename Across<A, Result>::Shape;
    constexpr int work = 6 * A.size * numbers_in<typename Result::Cell>;
    HUNCH_EACH(Rest, A.size, work, {
      const auto total = cell_of(sum<A>(weights), at);
      HUNCH_LOOP(unrolls(A.size, 1, work / A.size), i, A.size, {
        const auto to = moved<A>(at, i);
        result.cell(to) = weights[to] / total;
      })
    })
  });
}

/// The level on which a uniform draw falls, given weights that need not sum to 1. Never one of weight zero.
template <auto A>
auto draw(const auto& weights, const Stream& stream) {
  return along<A, 4>(
      [](auto weight, auto source) {
        using Sum = PlainOf<decltype(value(weight[0])), double>;
        Sum cells[A.size], total = 0.0;
        for (int level = 0; level < A.size; ++level) total = total + (cells[level] = value(weight[level]));
        const Sum point = Stream(source[0]).uniform() * total;
        Sum reached = 0.0;
        int drawn = 0;
        for (int level = 0; level < A.size && reached <= point; ++level) {
          if (cells[level] > 0.0) drawn = level;
          reached = reached + cells[level];
        }
        return drawn;
      },
      weights, stream);
}

}  // namespace hunch::kernel::inline HUNCH_TARGET::categorical
