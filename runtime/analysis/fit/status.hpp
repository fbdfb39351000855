// What a minimum says about a fit: its status, its standard errors, and what the user should be told.
#pragma once

#include "runtime/analysis/fit/posterior.hpp"

namespace hunch {

/// For a parameter or a stick on its lower or upper bound.
void judge_bound(const ModelInfo& info, const FreeParams& free, int index, bool lower, Fit& fit);

/// Lowers `status`, sets `se` and adds notes. The slopes and
/// curvatures of the `stepped` axes say nothing.
void judge_minimum(const ModelInfo& info, const FreeParams& free, const Posterior& posterior,
                   const optimise::Minimum& minimum, Fit& fit, const optimise::Indices& stepped = {});

/// After `judge_minimum`: sets `n_optima` and `runner_up`, and warns of a rival that the standard errors hide.
void judge_optima(const FreeParams& free, const Posterior& posterior, const optimise::Point& best,
                  std::vector<optimise::Point> others, Fit& fit);

/// Sets `collapsed`, with a note and a status to match, in a fit that is otherwise complete.
void judge_collapse(const ModelInfo& info, const FreeParams& free, const Posterior& posterior,
                    const optimise::Minimum& minimum, const OwnedSeries& series, Fit& fit);

}  // namespace hunch
