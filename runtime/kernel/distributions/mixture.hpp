// A mixture of densities, whose log density is shift + log Σ share.
#pragma once

#include "runtime/kernel/axes/cellwise.hpp"

namespace hunch::kernel::inline HUNCH_TARGET::mixture {

/// weight exp(log_density - shift). The shift is finite, and its derivatives are not taken.
inline constexpr auto share =
    cellwise<24>([]<class Weight, class Log, class Shift>(const Weight& weight, const Log& log_density,
                                                          const Shift& shift) HUNCH_INLINED {
      using T = PlainOf<Weight, Log, Shift>;
      const T ratio = exp(static_cast<T>(value(log_density) - value(shift)));
      const T capped = select(ratio > __DBL_MAX__, __DBL_MAX__, ratio);
      const T product = value(weight) * select(value(weight) == 0.0, capped, ratio);
      return numeric::chain(
          product, weight, [&] { return capped; }, log_density, [&] { return product; });
    });

}  // namespace hunch::kernel::inline HUNCH_TARGET::mixture
