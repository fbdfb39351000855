#include "runtime/analysis/compare/compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "runtime/analysis/common/special.hpp"
#include "runtime/analysis/compare/random_effects.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

/// One subject's scores, in the order of the models.
using ScoreRow = std::vector<const Score*>;

/// Evidences that are closer than this differ by rounding alone.
constexpr double tied_evidence = 1e-9;

std::string place_of(const Score& score) { return score.place.empty() ? "" : score.place + ": "; }

std::vector<std::string> models_of(std::span<const Score> scores) {
  std::vector<std::string> models;
  for (const Score& score : scores) {
    if (std::ranges::find(models, score.model) == models.end()) models.push_back(score.model);
  }
  return models;
}

const Score& any_score(const ScoreRow& row) {
  return **std::ranges::find_if(row, [](const Score* score) { return score != nullptr; });
}

/// A subject may come once in each stratum, as with two sessions that were fitted apart.
std::vector<ScoreRow> arrange_scores(std::span<const Score> scores, const std::vector<std::string>& models) {
  std::vector<ScoreRow> rows;
  std::map<std::pair<std::string, std::string>, std::size_t> row_of;
  for (const Score& score : scores) {
    const auto [found, is_new] = row_of.try_emplace({score.stratum, score.subject}, rows.size());
    if (is_new) rows.emplace_back(models.size());
    const Score*& cell = rows[found->second][std::ranges::find(models, score.model) - models.begin()];
    if (cell != nullptr) {
      throw Error(fmt::format("{}model '{}' already has a fit to subject '{}', at {}; keep one, or rename a model",
                              place_of(score), score.model, score.subject, cell->place));
    }
    cell = &score;
  }
  for (const ScoreRow& row : rows) {
    const auto gap = std::ranges::find(row, nullptr);
    if (gap == row.end()) continue;
    const Score& other = any_score(row);
    throw Error(
        fmt::format("{}subject '{}' has a fit of model '{}' but none of '{}'; models can be compared only on the "
                    "same subjects",
                    place_of(other), other.subject, other.model, models[gap - row.begin()]));
  }
  return rows;
}

void check_same_count(const ScoreRow& row) {
  const Score* counted = nullptr;
  for (const Score* const score : row) {
    if (std::isnan(score->n_responses)) continue;
    if (counted != nullptr && counted->n_responses != score->n_responses) {
      throw Error(fmt::format(
          "{}for subject '{}', n_responses is {} in model '{}' and {} in '{}'; models can be "
          "compared only on the same responses",
          place_of(*score), score->subject, counted->n_responses, counted->model, score->n_responses, score->model));
    }
    counted = score;
  }
}

/// A pooled fit's prior was tuned to the group, which its own evidence does not pay for.
void check_pooled_alike(const ScoreRow& row) {
  const auto is_pooled = [](const Score* score) { return !std::isnan(score->integrated_bic); };
  const auto pooled = std::ranges::find_if(row, is_pooled);
  const auto alone = std::ranges::find_if(row, [&](const Score* score) {
    return !is_pooled(score) && score->n_params != 0 && score->status != FitStatus::failed;
  });
  if (pooled == row.end() || alone == row.end() || (*pooled)->place.empty()) return;
  throw Error(
      fmt::format("{}model '{}' was fitted with --pool and '{}' without, so their evidence is not on one footing; "
                  "fit both in the same way",
                  place_of(**pooled), (*pooled)->model, (*alone)->model));
}

std::string why_no_evidence(const Score& score, Evidence evidence) {
  if (score.status == FitStatus::failed) return "its fit failed. Mend that, or leave the subject out of every model";
  if (evidence != Evidence::laplace) return "leave the subject out of every model, or choose another --evidence";
  return "that needs a prior or two bounds on every free parameter, and a curved posterior. Add them, or choose "
         "another "
         "--evidence";
}

void check_evidence(const ScoreRow& row, Evidence evidence) {
  const std::string column = evidence_column(evidence);
  bool possible = false;
  for (const Score* const score : row) {
    const double value = score->evidence(evidence);
    possible = possible || std::isfinite(value);
    if (std::isfinite(value) || value < 0) continue;
    throw Error(fmt::format("{}model '{}' has no {}{} for subject '{}': {}", place_of(*score), score->model,
                            std::isnan(value) ? "" : "finite ", column, score->subject,
                            why_no_evidence(*score, evidence)));
  }
  if (possible) return;
  throw Error(fmt::format("{}by {}, subject '{}' is impossible under every model; leave the subject out",
                          place_of(*row[0]), column, row[0]->subject));
}

/// Drops the subjects who have no responses, and refuses what is left if it is not fit to compare.
void vet_rows(std::vector<ScoreRow>& rows, Comparison& comparison) {
  std::ranges::for_each(rows, check_same_count);
  std::vector<std::string> silent;
  std::erase_if(rows, [&](const ScoreRow& row) {
    const bool none = std::ranges::any_of(row, [](const Score* score) { return score->n_responses == 0; });
    if (none) silent.push_back(row[0]->subject);
    return none;
  });
  if (rows.empty()) throw Error("no subject has a response, so there is nothing to compare");
  if (!silent.empty()) comparison.warnings.push_back("left out for having no responses: " + name_subjects(silent));
  for (const ScoreRow& row : rows) {
    check_pooled_alike(row);
    check_evidence(row, comparison.options.evidence);
    if (!comparison.options.by || !row[0]->stratum.empty()) continue;
    throw Error(fmt::format("{}subject '{}' has no value of '{}'; fill it in, or leave the subject out",
                            place_of(*row[0]), row[0]->subject, *comparison.options.by));
  }
}

/// Says which models win a subject by a fit whose evidence cannot be trusted.
void warn_of_doubtful_fits(const std::vector<ScoreRow>& rows, Comparison& comparison) {
  const auto evidence = [&](const Score* score) { return score->evidence(comparison.options.evidence); };
  for (std::size_t m = 0; m < rows[0].size(); ++m) {
    std::vector<std::string> collapsed, unconverged;
    long wins = 0;
    for (const ScoreRow& row : rows) {
      if (row[m]->collapsed) {
        collapsed.push_back(row[m]->subject);
        wins += evidence(row[m]) >= evidence(std::ranges::max(row, {}, evidence)) ? 1 : 0;
      } else if (row[m]->status == FitStatus::not_converged) {
        unconverged.push_back(row[m]->subject);
      }
    }
    const std::string& model = rows[0][m]->model;
    if (!collapsed.empty()) {
      comparison.warnings.push_back(
          fmt::format("in model '{}' the response's spread (sd) collapsed toward zero for {}, which inflates its "
                      "evidence; it wins {} of them. Leave them out, and compare again",
                      model, name_subjects(collapsed), wins));
    }
    if (unconverged.empty()) continue;
    comparison.warnings.push_back(fmt::format("model '{}' did not converge for {}, so its evidence may be too low",
                                              model, name_subjects(unconverged)));
  }
}

Standing model_standing(const std::vector<ScoreRow>& rows, std::size_t model) {
  const auto mean = [&](double Score::*field) {
    double sum = 0;
    for (const ScoreRow& row : rows) sum += row[model]->*field;
    return sum / static_cast<double>(rows.size());
  };
  return {.name = rows[0][model]->model,
          .n_params = mean(&Score::n_params),
          .loglik = mean(&Score::loglik),
          .llr_chance = mean(&Score::loglik) - mean(&Score::loglik_chance),
          .aic = mean(&Score::aic),
          .bic = mean(&Score::bic),
          .loglik_heldout = mean(&Score::loglik_heldout),
          .integrated_bic = rows[0][model]->integrated_bic,
          .not_ok = std::ranges::count_if(
              rows, [&](const ScoreRow& row) { return row[model]->status.value_or(FitStatus::ok) != FitStatus::ok; })};
}

/// The likelihood-ratio test: twice the summed gain is χ² with as many degrees of freedom as parameters were added.
void test_against(const std::vector<ScoreRow>& rows, std::size_t smaller, Ranking& ranking, Comparison& comparison) {
  for (std::size_t m = 0; m < ranking.standings.size(); ++m) {
    if (m == smaller) continue;
    Standing& standing = ranking.standings[m];
    standing.llr = standing.df = 0;
    std::vector<std::string> worse;
    for (const ScoreRow& row : rows) {
      const double gain = row[m]->loglik - row[smaller]->loglik;
      standing.llr += gain;
      standing.df += row[m]->n_params - row[smaller]->n_params;
      if (gain < -0.01) worse.push_back(row[m]->subject);
    }
    const std::string& other = ranking.standings[smaller].name;
    if (std::isnan(standing.llr + standing.df)) {
      throw Error(
          fmt::format("--against needs loglik and n_params for every fit of '{}' and '{}'", standing.name, other));
    }
    if (standing.df <= 0) {
      comparison.warnings.push_back(
          fmt::format("model '{}' has no more parameters than '{}', so it gets no p", standing.name, other));
      continue;
    }
    standing.p = special::gamma_above(standing.df / 2, standing.llr);
    if (worse.empty()) continue;
    comparison.warnings.push_back(
        fmt::format("model '{}' fits {} worse than '{}' does. If that is not the work of "
                    "priors, '{}' is not nested in it and its p means nothing",
                    standing.name, name_subjects(worse), other, other));
  }
}

void gather_families(const std::vector<Family>& families, Ranking& ranking) {
  ranking.evidence = family_evidence(ranking.evidence, ranking.standings.size(), families);
  std::vector<Standing> standings;
  for (const Family& family : families) {
    standings.push_back({.name = family.name});
    for (const std::size_t member : family.members) standings.back().not_ok += ranking.standings[member].not_ok;
  }
  ranking.standings = std::move(standings);
}

void add_selection(Ranking& ranking) {
  const std::size_t count = ranking.standings.size();
  for (std::size_t first = 0; first < ranking.evidence.size(); first += count) {
    const std::span<const double> row(ranking.evidence.data() + first, count);
    const auto wins = [best = std::ranges::max(row)](double value) { return value >= best - tied_evidence; };
    const auto winners = static_cast<double>(std::ranges::count_if(row, wins));
    for (std::size_t k = 0; k < count; ++k) {
      ranking.standings[k].evidence += row[k];
      if (wins(row[k])) ranking.standings[k].best_for += 1 / winners;
    }
  }
  const RandomEffects selection = select_models(ranking.evidence, count);
  ranking.omnibus_risk = selection.omnibus_risk;
  for (std::size_t k = 0; k < count; ++k) {
    Standing& standing = ranking.standings[k];
    standing.evidence /= static_cast<double>(ranking.subjects.size());
    standing.frequency = selection.frequency[k];
    standing.xp = selection.xp[k];
    standing.pxp = selection.pxp[k];
  }
}

Ranking rank_stratum(const std::vector<ScoreRow>& rows, const std::vector<std::string>& models,
                     Comparison& comparison) {
  const CompareOptions& options = comparison.options;
  Ranking ranking{.stratum = rows[0][0]->stratum};
  for (const ScoreRow& row : rows) {
    ranking.subjects.push_back(row[0]->subject);
    for (const Score* const score : row) ranking.evidence.push_back(score->evidence(options.evidence));
  }
  for (std::size_t m = 0; m < models.size(); ++m) {
    ranking.standings.push_back(model_standing(rows, m));
    // It belongs to the whole group that was pooled.
    if (options.by) ranking.standings.back().integrated_bic = not_available;
  }
  if (options.against)
    test_against(rows, std::ranges::find(models, *options.against) - models.begin(), ranking, comparison);
  if (!options.families.empty()) gather_families(parse_families(options.families, models), ranking);
  add_selection(ranking);
  return ranking;
}

}  // namespace

void check_compare_options(const CompareOptions& options, std::span<const std::string> models) {
  (void)parse_families(options.families, models);
  if (!options.against) return;
  if (!options.families.empty()) throw UsageError("--against tests models, not families; leave out one of the options");
  if (std::ranges::find(models, *options.against) == models.end()) {
    throw UsageError(fmt::format("--against {}: there is no such model; the models are {}", *options.against,
                                 fmt::join(models, ", ")));
  }
}

Comparison compare_scores(std::span<const Score> scores, const CompareOptions& options) {
  if (scores.empty()) throw Error("there are no fits to compare");
  const std::vector<std::string> models = models_of(scores);
  check_compare_options(options, models);
  Comparison comparison{.options = options};
  comparison.has_status = std::ranges::all_of(scores, [](const Score& score) { return score.status.has_value(); });
  std::vector<ScoreRow> rows = arrange_scores(scores, models);
  vet_rows(rows, comparison);
  warn_of_doubtful_fits(rows, comparison);
  if (models.size() == 1) comparison.warnings.emplace_back("there is only one model, so it has nothing to beat");
  if (options.against) {
    comparison.warnings.push_back(fmt::format(
        "p takes it on trust that '{}' is nested in each other model, and is only approximate where it sits on a bound "
        "of the larger one",
        *options.against));
  }
  while (!rows.empty()) {
    const std::string stratum = rows[0][0]->stratum;
    const auto rest = std::stable_partition(rows.begin(), rows.end(),
                                            [&](const ScoreRow& row) { return row[0]->stratum == stratum; });
    comparison.rankings.push_back(rank_stratum({rows.begin(), rest}, models, comparison));
    rows.erase(rows.begin(), rest);
  }
  return comparison;
}

}  // namespace hunch
