// Says which row makes a subject's data impossible, and why.
#pragma once

#include <span>
#include <string>

#include "runtime/analysis/fit/fit.hpp"

namespace hunch {

/// "subject 'a', row 3 (trials.csv:4)", for a row counted from 0. A negative one gives the subject alone.
[[nodiscard]] std::string name_row(const FitSubject& subject, long row);

/// For `params`, one for each of ModelInfo::params, under which `series` fails a check or has probability zero.
[[nodiscard]] std::string explain_impossible(const Model& model, const FitSubject& subject, const OwnedSeries& series,
                                             std::span<const double> params);

}  // namespace hunch
