// Densities of a real number, from the table of their families.
#pragma once

#include "compiler/lower/lowering.hpp"

namespace hunch::lower {

struct Density {
  const typed::Family* family = nullptr;
  Terms arguments;  ///< They may vary with the states.
  Value status;     ///< Whether they are known, and their faults.
  /// Of a forecast: the density is a mixture, with these weights over these axes.
  Term weights;
  Axes mixed;

  [[nodiscard]] Term log_at(Term x) const;
  [[nodiscard]] Term mean() const;
  /// Of one that is no mixture.
  [[nodiscard]] Term draw(Term stream) const;
};

[[nodiscard]] Density lower_density(Lowering& lowering, const Expr& expr, const Context& context = {});

}  // namespace hunch::lower
