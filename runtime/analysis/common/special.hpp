// The special functions that analyses need, from Boost.Math, which is slow to compile and so is kept to one file.
#pragma once

namespace hunch::special {

[[nodiscard]] double log_gamma(double x);
[[nodiscard]] double digamma(double x);
/// The mass of Gamma(shape, 1) below x, and above it.
[[nodiscard]] double gamma_below(double shape, double x);
[[nodiscard]] double gamma_above(double shape, double x);
/// The mass of Beta(a, b) below x, and above it.
[[nodiscard]] double beta_below(double a, double b, double x);
[[nodiscard]] double beta_above(double a, double b, double x);

}  // namespace hunch::special
