// The reports of saved files, as far as the files alone allow.
#pragma once

#include <string>
#include <vector>

#include "runtime/analysis/sample/posterior_draws.hpp"
#include "runtime/report/pages/estimates.hpp"

namespace hunch::report {

struct SavedEstimates {
  Estimates estimates;
  std::vector<Division> divisions;
};

/// Whether it is a table of `fit`, or of `sample --each`.
[[nodiscard]] bool holds_estimates(const TextTable& table);
/// One for each of its models, with no bounds.
[[nodiscard]] std::vector<SavedEstimates> read_estimates(Page& page, const TextTable& table);

/// The table, the effects and the subjects.
void report_draws(Page& page, const std::string& model, const PosteriorDraws& draws, int threads);

}  // namespace hunch::report
