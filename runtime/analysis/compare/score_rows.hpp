// Arranges scores by subject, refuses those that cannot fairly be compared, and warns of the doubtful.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/compare/compare.hpp"

namespace hunch {

/// One subject's scores, in the order of the models.
using ScoreRow = std::vector<const Score*>;

/// A subject may come once in each stratum, as with two sessions that were fitted apart. Throws Error.
[[nodiscard]] std::vector<ScoreRow> arrange_scores(std::span<const Score> scores,
                                                   const std::vector<std::string>& models);
/// Drops the subjects who have no responses, and throws Error if what is left is not fit to compare.
void vet_rows(std::vector<ScoreRow>& rows, Comparison& comparison);
/// Names the fits whose evidence cannot be trusted.
void warn_of_doubtful_fits(const std::vector<ScoreRow>& rows, Comparison& comparison);

}  // namespace hunch
