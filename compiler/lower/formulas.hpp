// Formulas that several parts of the lowering share.
#pragma once

#include "compiler/lower/value.hpp"

namespace hunch::lower {

struct Gaussian {
  Term mean, variance;

  [[nodiscard]] Term entropy() const { return map(fn::surprise::gaussian_entropy, {variance}); }
  /// KL(this ‖ other)
  [[nodiscard]] Term divergence(const Gaussian& other) const {
    return map(fn::surprise::gaussian_kl, {mean, variance, other.mean, other.variance});
  }
  /// As one value, over an axis of two levels.
  [[nodiscard]] Term packed(AxisId moments) const { return ir::list(moments, {mean, variance}); }
  [[nodiscard]] static Gaussian unpacked(Term term, AxisId moments);
};

/// Σ p x
[[nodiscard]] Term expectation(Term p, Term x, AxisId axis);
[[nodiscard]] inline Term entropy(Term p, AxisId axis) { return along(fn::surprise::entropy, {axis}, {p}); }
/// KL(p ‖ q)
[[nodiscard]] inline Term divergence(Term p, Term q, AxisId axis) { return along(fn::surprise::kl, {axis}, {p, q}); }
/// [sigmoid(-z), sigmoid(z)] at `level`, and its logarithm.
[[nodiscard]] Value logistic(Term z, Term level);
/// The first level of each of `axes`, in their order, at which `chosen` holds.
[[nodiscard]] ir::Substitution first_levels(Term chosen, const Axes& axes);
[[nodiscard]] inline Term largest(Term body, const Axes& axes) { return reduce(fn::largest, body, axes); }
[[nodiscard]] inline Term smallest(Term body, const Axes& axes) { return reduce(fn::smallest, body, axes); }
/// Whether a total is zero, NaN or infinite, or so small that its terms may have underflowed.
[[nodiscard]] inline Term vanishes(Term total) { return map(fn::vanishes, {total}); }

}  // namespace hunch::lower
