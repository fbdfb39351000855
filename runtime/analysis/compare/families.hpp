// Random-effects selection among families of models (Penny et al. 2010). docs/comparing.md describes the method.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/compare/random_effects.hpp"

namespace hunch {

struct Family {
  std::string name;
  std::vector<std::size_t> members;
};

/// Reads the values of --family NAME=MODEL[,MODEL]. Throws UsageError unless each model is in exactly one.
[[nodiscard]] std::vector<Family> parse_families(std::span<const std::string> texts,
                                                 std::span<const std::string> models);

/// A row for each subject, with the log of each family's mean evidence: what that subject alone says of the families.
[[nodiscard]] std::vector<double> family_evidence(std::span<const double> log_evidence, std::size_t models,
                                                  std::span<const Family> families);

/// `log_evidence` is as for `select_models`, and the result has an entry for each family. It samples, with fixed draws,
/// until RandomEffects::error is below `tolerance` or a limit on its work is reached.
[[nodiscard]] RandomEffects select_families(std::span<const double> log_evidence, std::size_t models,
                                            std::span<const Family> families, double tolerance);

}  // namespace hunch
