// The root of a rising function, by which distribution functions are inverted.
#pragma once

#include "runtime/kernel/numbers/partials.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::numeric {

/// `f` takes a double to a Sloped<double, 1>. The search goes out from 0 in doubling steps, up to ±1023, until it has
/// passed the root. Newton's steps then close in, or halvings where those are slow. NaN if f is.
template <class Rising>
double root_of(const Rising& f) {
  double low = -infinity, high = infinity, x = 0, reach = 1, last = infinity, before_last = infinity;
  for (int tries = 0; tries < 200; ++tries) {
    const Sloped<double, 1> here = f(x);
    if (is_nan(here.value)) return not_a_number;
    if (here.value == 0) break;
    (here.value < 0 ? low : high) = x;
    double step = -here.value / here.slopes[0];
    if (abs(step) < 1e-11 && is_finite(here.slopes[0])) return x + step;
    const bool is_good = low < x + step && x + step < high && abs(step) < 0.5 * before_last;
    if (is_finite(high - low)) {
      if (high - low < 1e-13) break;
      if (!is_good) step = 0.5 * (low + high) - x;
    } else if (!is_good || abs(step) > reach) {
      if (reach > 512) break;
      step = here.value < 0 ? reach : -reach;
      reach *= 2;
    }
    before_last = last;
    last = abs(step);
    x += step;
  }
  return x;
}

/// The same for a function of a time, which is sought on a logarithmic scale around a guess.
template <class Rising>
double time_of_root(double guess, const Rising& f) {
  return guess * exp(root_of([&](double x) {
           const double t = guess * exp(x);
           const Sloped<double, 1> here = f(t);
           return Sloped<double, 1>{here.value, {here.slopes[0] * t}};
         }));
}

}  // namespace hunch::kernel::inline HUNCH_TARGET::numeric
