// What the systems' mathematical libraries spell differently.
#pragma once

#include <cmath>

#ifdef __APPLE__
extern "C" double lgamma_r(double, int*);
#endif

namespace hunch {

/// log |Γ(x)|, for any thread: POSIX's lgamma writes to a global variable.
[[nodiscard]] inline double system_lgamma(double x) {
#ifdef _WIN32
  return std::lgamma(x);
#else
  int sign = 0;
  return ::lgamma_r(x, &sign);
#endif
}

}  // namespace hunch
