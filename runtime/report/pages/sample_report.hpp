// The report of `sample`.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/sample/posterior_summary.hpp"
#include "runtime/report/draw/page.hpp"

namespace hunch::report {

[[nodiscard]] Cells posterior_headers();
/// Each row of the table, to as many decimals as its sd calls for.
[[nodiscard]] std::vector<Cells> posterior_lines(const std::string& model, std::span<const std::string> names,
                                                 std::span<const sample::Summary> summaries);

/// Of those rows of the table that are `effects`.
void add_effect_intervals(Page& page, const std::string& model, const PosteriorDraws& draws,
                          std::span<const sample::Summary> table, std::span<const std::size_t> effects);

/// With `threads`, also fits each subject alone, to show how far the group has drawn it in.
void report_posterior(Page& page, const GroupPosterior& posterior, std::optional<int> threads);
/// Its figures of the subjects: by each covariate, and against their own fits.
void report_sampled_subjects(Page& page, const GroupPosterior& posterior, std::optional<int> threads);

}  // namespace hunch::report
