// ballistic(drift, sd, start_range, bound), a runner of a race: it starts uniformly in [0, start_range], and goes to
// the bound at a constant speed, which is normal.
//
// To arrive at time t it needs a speed of c deviations, whose score is z = c - drift / sd. Over the starts, c and z run
// through an interval. The survival is the average of Φ(z) over it, and the density that of c φ(z) / t.
#pragma once

#include "runtime/kernel/distributions/normal.hpp"
#include "runtime/kernel/distributions/probit.hpp"
#include "runtime/kernel/numbers/root.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::ballistic {

inline constexpr auto valid_drift = normal::valid_mean;
inline constexpr auto valid_sd = normal::valid_sd;
inline constexpr auto valid_start_range = normal::valid_sd;
inline constexpr auto valid_bound = cellwise<2>([](const auto& bound, const auto& start_range)
                                                    HUNCH_INLINED { return is_finite(bound) && start_range <= bound; });

/// The normal distribution at the ends of an interval. Where it is `scaled`, that is over φ at the end nearer to 0.
template <class T>
struct Ends {
  T log_scale, density[2];
  T tail[2];  ///< Φ(z), less 1 from z = 0 on.
  T rise;     ///< The integral of the tail from end to end.

  [[gnu::noinline]] Ends(const T& low, const T& high, const T& width, const Flags<width_of<T>>& scaled) {
    const T middle = 0.5 * (low + high), nearer = select(middle < 0.0, high, low);
    const T top = select(scaled, 1.0, numeric::bell<T>(select(scaled, 0.0, nearer)));
    const T bottom = top * exp(-width * abs(middle));
    log_scale = select(scaled, numeric::log_bell(nearer), 0.0);
    density[0] = select(middle < 0.0, bottom, top);
    density[1] = select(middle < 0.0, top, bottom);
    const numeric::Mills<T> first = numeric::mills(abs(low)), second = numeric::mills(abs(high));
    const T first_tail = density[0] * first.ratio, second_tail = density[1] * second.ratio;
    tail[0] = select(low < 0.0, first_tail, -first_tail);
    tail[1] = select(high < 0.0, second_tail, -second_tail);
    rise = mul_add(second_tail, second.r, -first_tail * first.r);
  }
};

/// Whether differences between the ends would cancel.
template <class T>
HUNCH_INLINE auto is_narrow(const T& low, const T& width) {
  return width * (1.0 + abs(low)) < 0.25;
}

/// Of a narrow interval, the integrals of u^k φ(low + width u) over u in [0, 1], by the Taylor series of φ.
template <class T>
struct Moments {
  T of[4] = {0.0, 0.0, 0.0, 0.0};

  [[gnu::noinline]] Moments(const T& low, const T& width, const T& density) {
    const T linear = low * width, quadratic = width * width;
    T term = 1.0, before = 0.0;
    HUNCH_UNROLL for (int n = 0; n < 16; ++n) {
      HUNCH_UNROLL for (int k = 0; k < 4; ++k) of[k] = mul_add(term, 1.0 / (n + k + 1), of[k]);
      const T next = mul_add(linear, term, quadratic * before) * (-1.0 / (n + 1));
      before = term;
      term = next;
    }
    for (T& moment : of) moment = moment * density;
  }
};

/// The log of the average of Φ over an interval, with its slopes by the two ends.
template <class T>
HUNCH_INLINE numeric::Sloped<T, 2> log_average_cdf(const T& low, const T& high, const T& width) {
  const Ends<T> ends(low, high, width, high < 0.0);
  const T per_width = 1.0 / width, first_step = select(low < 0.0, 0.0, 1.0), second_step = select(high < 0.0, 0.0, 1.0);
  // The steps are kept apart from the tails, which would be lost beside them.
  T step = select(low < 0.0, second_step * high * per_width, 1.0), rest = ends.rise * per_width;
  T by_low = ((step - first_step) + (rest - ends.tail[0])) * per_width;
  T by_high = (select(low < 0.0, -second_step * low * per_width, 0.0) + (ends.tail[1] - rest)) * per_width;
  if (const auto narrow = is_narrow(low, width); any(narrow)) {
    const Moments<T> moments(low, width, ends.density[0]);
    by_low = select(narrow, moments.of[0] - moments.of[1], by_low);
    by_high = select(narrow, moments.of[1], by_high);
    step = select(narrow, first_step, step);
    rest = select(narrow, mul_add(width, by_low, ends.tail[0]), rest);
  }
  const T average = step + rest, inverse = 1.0 / average;
  return {log(average) + select(low < 0.0, ends.log_scale, numeric::complement_error(-rest)),
          {by_low * inverse, by_high * inverse}};
}

template <class T>
struct Interval {
  T t, unit;         ///< The time, or 1 if that is not positive, and 1 / (t sd).
  T slowest, width;  ///< Of c.
  T low, high;       ///< Of z.

  HUNCH_INLINE Interval(const T& time, const T& v, const T& sd, const T& range, const T& b)
      : t(select(time > 0.0, time, 1.0)),
        unit(1.0 / (t * sd)),
        slowest((b - range) * unit),
        width(range * unit),
        low(mul_add(-t, v, b - range) * unit),
        high(mul_add(-t, v, b) * unit) {}
};

inline constexpr auto log_survival_formula = []<class T>(const T& time, const T& v, const T& sd, const T& range,
                                                         const T& b) HUNCH_INLINED {
  const Interval<T> in(time, v, sd, range, b);
  const numeric::Sloped<T, 2> average = log_average_cdf(in.low, in.high, in.width);
  const T by_low = average.slopes[0], by_high = average.slopes[1], by_both = by_low + by_high, per_sd = in.t * in.unit;
  const numeric::Sloped<T, 5> found = {
      average.value,
      {-mul_add(in.slowest, by_both, in.width * by_high) * sd * in.unit, -by_both * per_sd,
       -mul_add(in.low, by_low, in.high * by_high) * per_sd, -by_low * in.unit, by_both * in.unit}};
  return numeric::only_where(time > 0.0, numeric::supported(found), 0.0);
};

inline constexpr auto log_density_formula = []<class T>(const T& time, const T& v, const T& sd, const T& range,
                                                        const T& b) HUNCH_INLINED {
  const Interval<T> in(time, v, sd, range, b);
  const auto across = in.low < 0.0 && in.high >= 0.0;
  const Ends<T> ends(in.low, in.high, in.width, !across);
  const T c = in.slowest, fastest = b * in.unit, per_width = 1.0 / in.width;
  // The averages of φ and of c φ, and the latter's slopes: by the slowest c, by both ends of c, and by drift / sd.
  const T mass = (select(across, 1.0, 0.0) + ends.tail[1] - ends.tail[0]) * per_width;
  T flow = mul_add(c, mass, mul_add(select(across, -in.low, 0.0) - ends.rise, per_width, ends.tail[1]));
  T by_slowest = mul_add(-c, ends.density[0], flow) * per_width;
  T by_both = mul_add(fastest, ends.density[1], -c * ends.density[0]) * per_width, by_shift = mass - by_both;
  if (const auto narrow = is_narrow(in.low, in.width); any(narrow)) {
    const Moments<T> moments(in.low, in.width, ends.density[0]);
    const auto with_c = [&](int k)
                            HUNCH_INLINED -> T { return mul_add(c, moments.of[k], in.width * moments.of[k + 1]); };
    const auto with_c_z = [&](int k)
                              HUNCH_INLINED -> T { return mul_add(in.low, with_c(k), in.width * with_c(k + 1)); };
    flow = select(narrow, with_c(0), flow);
    by_shift = select(narrow, with_c_z(0), by_shift);
    by_both = select(narrow, moments.of[0] - by_shift, by_both);
    by_slowest = select(narrow, by_both - (moments.of[1] - with_c_z(1)), by_slowest);
  }
  const T inverse = 1.0 / flow, per_sd = in.t * in.unit, per_t = sd * in.unit;
  const T by_stretch = mul_add(fastest, by_both, -in.width * by_slowest) * inverse;
  const T by_v = by_shift * inverse * per_sd;
  return numeric::supported<T, 5>({log(flow * per_t) + ends.log_scale,
                                   {-(1.0 + by_stretch) * per_t, by_v, -mul_add(v, by_v, by_stretch) * per_sd,
                                    -by_slowest * inverse * in.unit, by_both * inverse * in.unit}},
                                  time > 0.0);
};

inline constexpr auto log_density = cellwise<200>(
    [](const auto& t, const auto& drift, const auto& sd, const auto& start_range, const auto& bound)
        HUNCH_INLINED { return numeric::differentiated(log_density_formula, t, drift, sd, start_range, bound); });

inline constexpr auto log_survival = cellwise<200>(
    [](const auto& t, const auto& drift, const auto& sd, const auto& start_range, const auto& bound)
        HUNCH_INLINED { return numeric::differentiated(log_survival_formula, t, drift, sd, start_range, bound); });

inline constexpr auto log_finishes =
    cellwise<100>([](const auto& drift, const auto& sd, const auto& /*start_range*/, const auto& /*bound*/)
                      HUNCH_INLINED { return probit::log_cdf(drift / sd); });

/// The time by which a share p of those who finish have done so. The chance to have finished is the average of Φ(-z).
inline double quantile(double p, double drift, double sd, double range, double bound) {
  const double log_share = log(p) + log_finishes(drift, sd, range, bound);
  const double speed = drift < 0 ? sd / (1 - drift / sd) : drift + sd;
  return numeric::time_of_root(bound / speed, [&](double t) {
    const Interval<double> in(t, drift, sd, range, bound);
    const auto [log_finished, slopes] = log_average_cdf(-in.high, -in.low, in.width);
    return numeric::Sloped<double, 1>{log_finished - log_share,
                                      {(in.slowest * (slopes[0] + slopes[1]) + in.width * slopes[0]) / t}};
  });
}

inline constexpr auto draw =
    cellwise<1500>([](Stream stream, const auto& drift, const auto& sd, const auto& start_range, const auto& bound) {
      return quantile(stream.uniform(), lane(drift, 0), lane(sd, 0), lane(start_range, 0), lane(bound, 0));
    });

}  // namespace hunch::kernel::inline HUNCH_TARGET::ballistic
