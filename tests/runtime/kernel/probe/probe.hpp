// The kernel's functions for each kind of number and CPU target, behind one signature.
#pragma once

namespace hunch::testing {

enum class Function : unsigned char {
  exp,
  log,
  log1p,
  sqrt,
  square,
  abs,
  floor,
  round,
  sigmoid,
  log_sigmoid,
  logit,
  lgamma,
  digamma,
  joint_lgamma,
  joint_digamma,
  binary_scale,
  binary_exponent,
  cap,
  pow,
  xlogy,
  min,
  max,
  lgamma_divergence,
  arithmetic,
};

/// f(a, b) and its partial derivatives.
struct Sample {
  double a = 0, b = 0;
  double value = 0;       ///< From plain numbers.
  double dual_value = 0;  ///< From Duals.
  double by_a = 0, by_b = 0;
};

struct Probe {
  int width;
  void (*apply)(Function function, Sample* samples);  ///< To `width` samples.
};

struct Probes {
  Probe scalar, wide, packs[3];
};

extern const Probes portable_probes, native_probes;

}  // namespace hunch::testing
