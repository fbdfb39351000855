// One row's update of the Hierarchical Gaussian Filter (Mathys et al. 2011, 2014), on numbers alone.
#pragma once

#include <map>
#include <vector>

#include "tests/reference/evaluator/value.hpp"

namespace hunch::reference {

/// One for each cell of the states. Those of finite states are 0.
struct Gaussians {
  Vector means, variances;

  void require_finite() const;
};

/// One entry of an expression that is affine in the cells.
struct Affine {
  Real value = 0;  ///< At the forecasts.
  Real offset = 0;
  std::map<int, Real> slopes;  ///< Of the cells that it reaches.
};

struct Hierarchy {
  struct Step {
    int cell = 0;
    Affine v, drift;
  };

  /// An observation that was not skipped, or a finite state above one.
  struct Outcome {
    typed::Link::Form form{};
    std::vector<Affine> a;
    Vector y;  ///< One for each entry of a.
    Real weight = 1;
    Real sd = 0;
    Affine h;
  };

  typed::Update::Rule rule{};
  Gaussians before, forecast;
  std::vector<Step> steps;
  std::vector<Outcome> outcomes;
};

/// The beliefs after the row.
Gaussians updated(const Hierarchy& hierarchy);

}  // namespace hunch::reference
