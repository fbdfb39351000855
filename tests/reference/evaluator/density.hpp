// The right sides of a real, and of a choice with its time, by the formulas of the manual.
#pragma once

#include <optional>
#include <vector>

#include "tests/reference/evaluator/value.hpp"

namespace hunch::reference {

Real normal_cdf(Real z);

/// The log density at x, joint with the choice's level for a pair. If `at_end`, only masses count.
Real log_density(const Value& right, Real x, int level, bool at_end);

/// Whether a clamped term has a mass at x. Throws if x is beyond the end of one.
bool is_at_end(const Value& right, Real x);

/// The log probability of a pair's choice alone; nothing if a term cannot give it.
std::optional<Real> log_chance(const Value& right, int level);

/// Builds a density from arguments of which none is missing. Those of a mixture are each term's weight and density.
Value density_of(const typed::Expr& expr, const std::vector<Value>& args);

}  // namespace hunch::reference
