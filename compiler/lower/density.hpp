// Densities of a real number.
#pragma once

#include "compiler/lower/lowering.hpp"

namespace hunch::lower {

struct Density {
  Op family = Op::normal;
  Term first, second;  ///< The family's arguments. They may vary with the states.
  Value status;        ///< Whether they are known, and their faults.
  /// Of a forecast: the density is a mixture, with these weights over these axes.
  Term weights;
  Axes mixed;

  [[nodiscard]] Term log_at(Term x) const;
  [[nodiscard]] Term mean() const;
};

[[nodiscard]] Density lower_density(Lowering& lowering, const Expr& expr, const Context& context = {});

/// The site of a density that is infinite, which would win any comparison.
[[nodiscard]] int infinite_density_site(Sites& sites, const Expr& expr);

}  // namespace hunch::lower
