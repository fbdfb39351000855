// Observed responses against those that a fitted model expects.
#pragma once

#include <span>
#include <vector>

#include "runtime/data/dataset/binding.hpp"
#include "runtime/report/pages/estimates.hpp"

namespace hunch::report {

struct FittedStudy {
  const Model& model;
  const Dataset& data;
  const Binding& binding;
  std::span<const std::vector<double>> params;  ///< By subject; empty for one with no fit.
};

/// The first of the divisions that has groups splits the figures. They are of the data's subjects.
void report_predictions(Page& page, const FittedStudy& study, std::span<const Division> divisions, int threads);

}  // namespace hunch::report
