// What is said of the draws: the table, each session's estimates, and what is amiss.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/sample/loo.hpp"
#include "runtime/analysis/sample/sampling.hpp"
#include "runtime/sample/diagnostics.hpp"

namespace hunch {

inline constexpr double highest_rhat = 1.01, least_ess = 400;

/// Of the first `rows` columns.
[[nodiscard]] std::vector<sample::Summary> summarise_table(const PosteriorDraws& draws, std::size_t rows, int threads);
/// By R-hat and bulk ESS.
[[nodiscard]] bool has_converged(const sample::Summary& summary);

/// One model's posterior.
struct GroupPosterior {
  GroupModel model;
  Sampled sampled;
  /// One for each column of the draws. Those after the table's rows are brief.
  std::vector<sample::Summary> summaries;
  std::vector<SessionLoo> loo;  ///< For each session; empty unless it was asked for.

  [[nodiscard]] std::span<const sample::Summary> table() const {
    return std::span(summaries).first(model.table_rows());
  }
  [[nodiscard]] const sample::Summary& of_session(std::size_t session, const SampledParam& param) const {
    return summaries[param.column_of(session)];
  }
};

/// Throws Error if the draws are not of this model and study.
[[nodiscard]] GroupPosterior summarise_posterior(GroupModel model, Sampled sampled, bool with_loo, int threads);

/// The warnings that the draws alone give, with what to do about each. `table` summarises their first columns.
[[nodiscard]] std::vector<std::string> doubts_about(const PosteriorDraws& draws,
                                                    std::span<const sample::Summary> table);
/// All the warnings.
[[nodiscard]] std::vector<std::string> doubts_about(const GroupPosterior& posterior);
/// Lines on how it went.
[[nodiscard]] std::vector<std::string> notes_on(const GroupPosterior& posterior);

}  // namespace hunch
