// Statistics of a subject's rows. Each starts as zeros, and takes in a row in the lanes where it `counts`.
#pragma once

#include "runtime/kernel/axes/cellwise.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::summary {

/// Σ x
template <class T>
struct Total {
  T sum;

  HUNCH_INLINE Total with(const auto& counts, const auto& x) const { return {select(counts, sum + value(x), sum)}; }
  HUNCH_INLINE T result() const { return sum; }
};

/// Σ x / n
template <class T>
struct Average {
  T sum, n;

  HUNCH_INLINE Average with(const auto& counts, const auto& x) const {
    return {select(counts, sum + value(x), sum), select(counts, n + 1.0, n)};
  }
  HUNCH_INLINE T result() const { return sum / n; }
  HUNCH_INLINE auto exists() const { return 0.0 < n; }
};

template <class T>
struct Last {
  T last, n;

  HUNCH_INLINE Last with(const auto& counts, const auto& x) const {
    return {select(counts, value(x), last), select(counts, n + 1.0, n)};
  }
  HUNCH_INLINE T result() const { return last; }
  HUNCH_INLINE auto exists() const { return 0.0 < n; }
};

/// The last in the data's order, of rows that come in another. A place counts from 1.
template <class T>
struct Latest {
  T last, at;

  HUNCH_INLINE Latest with(const auto& counts, const auto& x, const auto& place) const {
    const auto is_later = counts && at < place;
    return {select(is_later, value(x), last), select(is_later, place, at)};
  }
  HUNCH_INLINE T result() const { return last; }
  HUNCH_INLINE auto exists() const { return 0.0 < at; }
};

template <class T, int Sign>
struct Utmost {
  T found, n;

  HUNCH_INLINE Utmost with(const auto& counts, const auto& x) const {
    const auto is_further = counts && (n == 0.0 || Sign * found < Sign * value(x));
    return {select(is_further, value(x), found), select(counts, n + 1.0, n)};
  }
  HUNCH_INLINE T result() const { return found; }
  HUNCH_INLINE auto exists() const { return 0.0 < n; }
};
template <class T>
using Lowest = Utmost<T, -1>;
template <class T>
using Highest = Utmost<T, 1>;

/// Σ (x - x̄)(y - ȳ) / Σ (x - x̄)², by Welford's updates, which give a constant no spread at all.
template <class T>
struct Slope {
  T n, mean_x, mean_y, xx, xy;

  HUNCH_INLINE Slope with(const auto& counts, const auto& tracked_y, const auto& tracked_x) const {
    const T x = value(tracked_x), y = value(tracked_y), rows = n + 1.0;
    const T next_x = mean_x + (x - mean_x) / rows, next_y = mean_y + (y - mean_y) / rows;
    return {select(counts, rows, n), select(counts, next_x, mean_x), select(counts, next_y, mean_y),
            select(counts, xx + (x - mean_x) * (x - next_x), xx), select(counts, xy + (x - mean_x) * (y - next_y), xy)};
  }
  HUNCH_INLINE T result() const { return xy / xx; }
  /// An x that differs only by rounding is a constant too.
  HUNCH_INLINE auto exists() const { return !(xx <= 1e-26 * (n * square(mean_x))); }
};

/// Pearson's r. Its square is the product of the two slopes.
template <class T>
struct Correlation {
  Slope<T> y_on_x, x_on_y;

  HUNCH_INLINE Correlation with(const auto& counts, const auto& y, const auto& x) const {
    return {y_on_x.with(counts, y, x), x_on_y.with(counts, x, y)};
  }
  HUNCH_INLINE T result() const { return min(max(y_on_x.xy / (sqrt(y_on_x.xx) * sqrt(x_on_y.xx)), -1.0), 1.0); }
  HUNCH_INLINE auto exists() const { return y_on_x.exists() && x_on_y.exists(); }
};

inline constexpr auto add =
    cellwise<4>([](const auto& statistic, const auto&... row) HUNCH_INLINED { return statistic.with(row...); });
inline constexpr auto result = cellwise<5>([](const auto& statistic) HUNCH_INLINED { return statistic.result(); });
inline constexpr auto exists = cellwise<1>([](const auto& statistic) HUNCH_INLINED { return statistic.exists(); });

}  // namespace hunch::kernel::inline HUNCH_TARGET::summary
