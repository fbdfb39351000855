// The densities' kernels for each kind of number and CPU target, behind one signature.
#pragma once

namespace hunch::testing {

struct DensitySample {
  static constexpr int most_arguments = 7;
  double arguments[most_arguments] = {};
  double value = 0;       ///< From plain numbers.
  double dual_value = 0;  ///< From Duals.
  double slopes[most_arguments] = {};
};

struct DensityProbe {
  using Apply = void (*)(DensitySample* samples);
  const char* name;
  int arguments;
  int width;
  Apply scalar, wide;  ///< To one sample.
  Apply pack;          ///< To `width` samples.
};

inline constexpr int density_probes = 21;
extern const DensityProbe portable_densities[density_probes], native_densities[density_probes];

}  // namespace hunch::testing
