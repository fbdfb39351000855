#include "runtime/analysis/regress/group.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "runtime/analysis/common/progress.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/parallel.hpp"

namespace hunch {
namespace {

/// Looser than that of `compare`, since there may be tens of thousands of signals.
constexpr double signal_family_tolerance = 0.007;

/// A model's name beats a readout's.
std::vector<std::string> regressors_called(std::span<const Regressor> regressors, const std::string& name) {
  const bool is_model = std::ranges::count(regressors, name, &Regressor::model_name) > 0;
  std::vector<std::string> found;
  for (const Regressor& one : regressors) {
    if (is_model ? one.model_name == name : one.readout == name || one.name() == name) found.push_back(one.name());
  }
  return found;
}

/// The same family, with each member spelt as MODEL.READOUT.
std::string spell_out_family(std::span<const Regressor> regressors, const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) return text;
  std::vector<std::string> members;
  for (const std::string& name : split_commas(text.substr(equals + 1))) {
    const std::vector<std::string> found = regressors_called(regressors, name);
    if (found.empty()) {
      throw UsageError(fmt::format("--family {}: '{}' is not a model, a chosen readout or a pair such as {}", text,
                                   name, regressors.front().name()));
    }
    members.insert(members.end(), found.begin(), found.end());
  }
  return fmt::format("{}={}", text.substr(0, equals), fmt::join(members, ","));
}

}  // namespace

std::vector<Rival> choose_rivals(std::span<const Regressor> regressors, std::span<const std::string> families) {
  std::vector<Rival> rivals;
  std::vector<std::string> names, spelt;
  for (const Regressor& regressor : regressors) names.push_back(regressor.name());
  for (const std::string& text : families) spelt.push_back(spell_out_family(regressors, text));
  for (const Family& family : parse_families(spelt, names)) rivals.push_back({family.name, {}, family.members});
  for (std::size_t r = 0; families.empty() && r < regressors.size(); ++r) {
    rivals.push_back({regressors[r].model_name, r, {r}});
  }
  if (std::ranges::count(rivals, "null", &Rival::model) > 0) {
    throw UsageError("--group adds the null itself, so no model or family may be called 'null'; rename it");
  }
  rivals.push_back({"null"});
  return rivals;
}

GroupRegression select_regressors(const Regression& regression, std::vector<Rival> rivals, int threads) {
  const std::size_t null = regression.regressors.size();
  std::vector<Family> families;
  families.reserve(rivals.size());
  for (const Rival& rival : rivals) {
    families.push_back({rival.model, rival.members.empty() ? std::vector{null} : rival.members});
  }
  const bool by_family = !rivals.front().regressor;
  const std::vector<double> unknown(rivals.size(), NAN);
  GroupRegression group{std::move(rivals)};
  group.n_subjects.resize(regression.signal_count());
  group.selections.resize(regression.signal_count(), {unknown, unknown, unknown});
  Progress progress("group", regression.signal_count());
  parallel_for(regression.signal_count(), threads, [&](long signal, int) {
    std::vector<double> evidence;
    for (std::size_t subject = 0; subject < regression.subjects.size(); ++subject) {
      if (regression.effect(subject, 0, signal).point < 0) continue;
      for (std::size_t r = 0; r < null; ++r) evidence.push_back(regression.effect(subject, r, signal).log_bayes_factor);
      evidence.push_back(0);
      ++group.n_subjects[signal];
    }
    if (!evidence.empty()) {
      group.selections[signal] = by_family ? select_families(evidence, null + 1, families, signal_family_tolerance)
                                           : select_models(evidence, null + 1);
    }
    progress.advance();
  });
  return group;
}

}  // namespace hunch
