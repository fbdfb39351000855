// wiener(drift, bound, start, delay, drift_sd): the drift of each passage is normal.
#pragma once

#include "runtime/kernel/distributions/wiener.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::drifting_wiener {

inline constexpr auto valid_drift = wiener::valid_drift;
inline constexpr auto valid_bound = wiener::valid_bound;
inline constexpr auto valid_start = wiener::valid_start;
inline constexpr auto valid_delay = wiener::valid_delay;
inline constexpr auto valid_drift_sd =
    cellwise<2>([](const auto& sd) HUNCH_INLINED { return is_finite(sd) && 0.0 <= sd; });

inline constexpr auto log_density_formula =
    []<class T>(const T& level, const T& t, const T& drift, const T& bound, const T& start, const T& drift_sd)
        HUNCH_INLINED { return numeric::log_first_passage<true>(level, t, drift, bound, start, drift_sd); };

inline constexpr auto log_density =
    cellwise<165>([](const auto& level, const auto& x, const auto& drift, const auto& bound, const auto& start,
                     const auto& delay, const auto& drift_sd) HUNCH_INLINED {
      return numeric::differentiated(log_density_formula, value(level), x - delay, drift, bound, start, drift_sd);
    });

/// It follows the two uniform draws of `wiener` in the stream, so that a drift_sd of 0 changes no draw.
inline double draw_drift(Stream stream, double drift, double drift_sd) {
  stream.bits();
  stream.bits();
  return drift + drift_sd * stream.normal();
}

inline constexpr auto draw_level = cellwise<300>([](Stream stream, const auto& drift, const auto& bound,
                                                    const auto& start, const auto& delay, const auto& drift_sd) {
  return wiener::draw_level(stream, draw_drift(stream, lane(drift, 0), lane(drift_sd, 0)), bound, start, delay);
});

inline constexpr auto draw = cellwise<8000>([](Stream stream, const auto& level, const auto& drift, const auto& bound,
                                               const auto& start, const auto& delay, const auto& drift_sd) {
  return wiener::draw(stream, level, draw_drift(stream, lane(drift, 0), lane(drift_sd, 0)), bound, start, delay);
});

}  // namespace hunch::kernel::inline HUNCH_TARGET::drifting_wiener
