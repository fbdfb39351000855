// Leaves each row's responses out in turn, by importance sampling. The observer still learns from that row.
#pragma once

#include <span>
#include <vector>

#include "runtime/analysis/sample/group_model.hpp"
#include "runtime/analysis/sample/posterior_draws.hpp"

namespace hunch {

struct SessionLoo {
  long n_responses = 0;
  long points = 0;  ///< The rows with a scored response.
  double elpd = 0, p = 0;
  long k_high = 0;
};

/// Starts building the entry point that it needs.
void prepare_to_leave_out(const Model& model);
/// For each session. Throws Error if a draw is impossible, as another model's may be.
[[nodiscard]] std::vector<SessionLoo> leave_rows_out(const GroupModel& model, const PosteriorDraws& draws, int threads);
[[nodiscard]] SessionLoo total_loo(std::span<const SessionLoo> sessions);

}  // namespace hunch
