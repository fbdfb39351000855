// Random-effects selection among regressors, signal by signal.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/compare/families.hpp"
#include "runtime/analysis/regress/regress.hpp"

namespace hunch {

/// What competes at each signal: a regressor, a family of them, or the null, which has no member.
struct Rival {
  std::string model;                     ///< Or the family's name, or "null".
  std::optional<std::size_t> regressor;  ///< If it is a regressor by itself.
  std::vector<std::size_t> members;
};

/// The regressors or the families of --family, and then the null. A family's member is a model, a readout, or
/// MODEL.READOUT. Throws UsageError unless each regressor is in exactly one.
[[nodiscard]] std::vector<Rival> choose_rivals(std::span<const Regressor> regressors,
                                               std::span<const std::string> families);

struct GroupRegression {
  std::vector<Rival> rivals;
  std::vector<long> n_subjects;           ///< By signal: those with evidence.
  std::vector<RandomEffects> selections;  ///< By signal; NaN where there are none.
};

[[nodiscard]] GroupRegression select_regressors(const Regression& regression, std::vector<Rival> rivals, int threads);

}  // namespace hunch
