// wiener(drift, bound, start, delay): the boundary through which a diffusion of unit variance leaves [0, bound], from
// start × bound, and when. Level 1 is the upper boundary.
#pragma once

#include "runtime/kernel/distributions/normal.hpp"
#include "runtime/kernel/numbers/first_passage.hpp"
#include "runtime/kernel/numbers/mills.hpp"
#include "runtime/kernel/numbers/root.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::wiener {

inline constexpr auto valid_drift = normal::valid_mean;
inline constexpr auto valid_bound = normal::valid_sd;
inline constexpr auto valid_start =
    cellwise<2>([](const auto& start) HUNCH_INLINED { return 0.0 < start && start < 1.0; });
inline constexpr auto valid_delay = normal::valid_mean;

inline constexpr auto log_density_formula =
    []<class T>(const T& level, const T& t, const T& drift, const T& bound, const T& start)
        HUNCH_INLINED { return numeric::log_first_passage<false, T>(level, t, drift, bound, start, 0.0); };

inline constexpr auto log_density =
    cellwise<150>([](const auto& level, const auto& x, const auto& drift, const auto& bound, const auto& start,
                     const auto& delay) HUNCH_INLINED {
      return numeric::differentiated(log_density_formula, value(level), x - delay, drift, bound, start);
    });

/// The log of (1 - exp(-kw)) / (1 - exp(-k)), the chance of the upper boundary at k = 2 drift bound. At a negative k
/// that is exp(k (1 - w)) times the chance at -k.
inline constexpr auto log_probability_formula = []<class T>(const T& level, const T& pull,
                                                            const T& start) HUNCH_INLINED {
  using namespace numeric;
  const auto upper = level == 1.0;
  const T sign = select(upper, 1.0, -1.0), w = select(upper, start, 1.0 - start),
          rest = select(upper, 1.0 - start, start);
  const T k = abs(pull), against = select(sign * pull < 0.0, k, 0.0);
  const Decay<T> part = decay(k * w), whole = decay(k);
  // Near 0, x / (exp(x) - 1) is 1 / (1 + x p), where p is the series of the exponential.
  const auto weak = k < exp_series_reach;
  const T p_part = polynomial(k * w, exp_series), p_whole = polynomial(k, exp_series);
  const T b_part = select(k * w < exp_series_reach, 1.0 / mul_add(k * w, p_part, 1.0), k * w * part.kept / part.lost);
  const T b_whole = select(weak, 1.0 / mul_add(k, p_whole, 1.0), k * whole.kept / whole.lost);
  const T by_k = select(weak, mul_add(p_whole, b_whole, -w * p_part * b_part), (b_part - b_whole) / k);
  const T chance = select(k < 1e-20, w, part.lost / whole.lost);
  const T missed = select(k * w > 1.0, (part.kept - whole.kept) / whole.lost, 0.0);
  const T logarithm = log(select(k * w > 1.0, 1.0 - missed, chance)) + complement_error(missed);
  return supported<T, 3>({mul_add(-against, rest, logarithm),
                          {0.0, sign * select(against > 0.0, rest - by_k, by_k), sign * (b_part / w + against)}});
};

/// Of the choice alone.
inline constexpr auto log_probability = cellwise<100>([](const auto& level, const auto& drift, const auto& bound,
                                                         const auto& start, const auto& /*delay*/) HUNCH_INLINED {
  return numeric::differentiated(log_probability_formula, value(level), 2.0 * drift * bound, start);
});

/// Of the time: delay + bound (P - start) / drift, where P is the chance of the upper boundary. A start above the
/// middle is mirrored, and a weak drift is divided out of the series.
inline constexpr auto mean =
    cellwise<170>([](const auto& drift, const auto& bound, const auto& start, const auto& delay) {
      using namespace numeric;
      const auto k = select(start < 0.5, 2.0, -2.0) * drift * bound;
      const auto w = select(start < 0.5, start, 1.0 - start);
      const auto p = polynomial(-k, exp_series);
      const auto weak = w * (p - w * polynomial(-k * w, exp_series)) / (1.0 - k * p);
      const auto strong = (exp(differentiated(log_probability_formula, 1, k, w)) - w) / k;
      return delay + 2.0 * square(bound) * select(abs(value(k)) < exp_series_reach, weak, strong);
    });

/// Of the passages from w in [0, 1] at the drift -speed, a share `chance` end at 0. These are the shares of those that
/// have ended by the time u, and that have not.
struct Progress {
  double done = 0, left = 0;

  Progress(double u, double speed, double w, double chance) {
    if (u < numeric::passages_meet) {
      // Each image of the start is a Wald runner.
      for (int k = -3; k <= 3; ++k) {
        const double x = abs(w + 2 * k), z = (speed * u - x) / sqrt(u);
        const double arrived =
            numeric::normal_cdf(z).value + numeric::bell(z) * numeric::mills((speed * u + x) / sqrt(u)).ratio;
        done += (k < 0 ? -arrived : arrived) * exp(speed * (w - x)) / chance;
      }
      left = 1 - done;
    } else {
      for (int k = 1; k <= 4; ++k) {
        const double rate = (speed * speed + k * k * pi * pi) / 2;
        left += pi * k * numeric::direction(k * pi * w).sine * exp(speed * w - rate * u) / (rate * chance);
      }
      done = 1 - left;
    }
  }
};

/// The time, without the delay, by which a share p of the passages through a boundary have ended. It does not depend on
/// the sign of the drift.
inline double quantile(double p, int level, double drift, double bound, double start) {
  const double speed = abs(drift) * bound;
  // The images cancel as the start nears the far boundary. Within this distance, the time's distribution no longer
  // moves.
  const double least = 2e-6 / sqrt(1 + speed), own = level == 1 ? start : 1 - start;
  const double rest = max(own, least), w = own < least ? 1 - least : level == 1 ? 1 - start : start;
  const double log_chance = log_probability(1, speed, 1.0, rest, 0.0);
  const double scaled = numeric::time_of_root(w / (speed + 1 / w), [&](double u) {
    const Progress so_far(u, speed, w, exp(log_chance));
    const double tail = max(p < 0.5 ? so_far.done : so_far.left, 0.0);
    const double density = exp(log_density(0, u, -speed, 1.0, w, 0.0) - log_chance);
    return numeric::Sloped<double, 1>{p < 0.5 ? log(tail / p) : log((1 - p) / tail), {density / tail}};
  });
  return scaled * bound * bound;
}

/// The stream's first uniform draw picks the level, and its second the time.
inline constexpr auto draw_level =
    cellwise<170>([](Stream stream, const auto& drift, const auto& bound, const auto& start, const auto& /*delay*/) {
      return stream.uniform() < exp(log_probability(0, lane(drift, 0), lane(bound, 0), lane(start, 0), 0.0)) ? 0 : 1;
    });

inline constexpr auto draw = cellwise<8000>(
    [](Stream stream, const auto& level, const auto& drift, const auto& bound, const auto& start, const auto& delay) {
      stream.bits();
      return delay + quantile(stream.uniform(), level == 1 ? 1 : 0, lane(drift, 0), lane(bound, 0), lane(start, 0));
    });

}  // namespace hunch::kernel::inline HUNCH_TARGET::wiener
