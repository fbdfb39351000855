#include "runtime/analysis/compare/compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/analysis/common/special.hpp"
#include "runtime/analysis/compare/families.hpp"
#include "runtime/analysis/compare/score_rows.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

/// Evidences that are closer than this differ by rounding alone.
constexpr double tied_evidence = 1e-9;
/// The standard error to which the frequencies and xp of families are sampled.
constexpr double family_tolerance = 0.001;

std::vector<std::string> models_of(std::span<const Score> scores) {
  std::vector<std::string> models;
  for (const Score& score : scores) {
    if (std::ranges::find(models, score.model) == models.end()) models.push_back(score.model);
  }
  return models;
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

void add_selection(const RandomEffects& selection, Ranking& ranking) {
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
  ranking.omnibus_risk = selection.omnibus_risk;
  for (std::size_t k = 0; k < count; ++k) {
    Standing& standing = ranking.standings[k];
    standing.evidence /= static_cast<double>(ranking.subjects.size());
    standing.frequency = selection.frequency[k];
    standing.xp = selection.xp[k];
    standing.pxp = selection.pxp[k];
  }
}

/// Each model's summed elpd_loo, and its difference from the best, whose error is √N times the sd over subjects.
void add_loo(const std::vector<ScoreRow>& rows, std::vector<Standing>& standings) {
  for (std::size_t m = 0; m < standings.size(); ++m) {
    standings[m].elpd_loo = standings[m].p_loo = 0;
    for (const ScoreRow& row : rows) {
      standings[m].elpd_loo += row[m]->elpd_loo;
      standings[m].p_loo += row[m]->p_loo;
    }
  }
  const std::size_t best = std::ranges::max_element(standings, {}, &Standing::elpd_loo) - standings.begin();
  const auto count = static_cast<double>(rows.size());
  for (std::size_t m = 0; m < standings.size(); ++m) {
    const double difference = standings[m].elpd_diff = standings[m].elpd_loo - standings[best].elpd_loo;
    double squares = 0;
    for (const ScoreRow& row : rows)
      squares += std::pow(row[m]->elpd_loo - row[best]->elpd_loo - difference / count, 2);
    standings[m].elpd_diff_se = count > 1 ? std::sqrt(count * squares / (count - 1)) : not_available;
  }
}

/// A row for each subject, with an entry for each model.
std::vector<double> evidence_of(const std::vector<ScoreRow>& rows, Evidence kind) {
  std::vector<double> evidence;
  for (const ScoreRow& row : rows) {
    for (const Score* const score : row) evidence.push_back(score->evidence(kind));
  }
  return evidence;
}

/// Among the families, if there are any.
RandomEffects select_rivals(std::span<const double> evidence, std::size_t models, std::span<const Family> families) {
  return families.empty() ? select_models(evidence, models)
                          : select_families(evidence, models, families, family_tolerance);
}

std::optional<std::size_t> clear_winner(const RandomEffects& selection) {
  const auto best = std::ranges::max_element(selection.pxp);
  return *best > 0.9 ? std::optional<std::size_t>(best - selection.pxp.begin()) : std::nullopt;
}

void warn_of_other_verdicts(const std::vector<ScoreRow>& rows, std::span<const Family> families, const Ranking& ranking,
                            std::size_t winner, Comparison& comparison) {
  const CompareOptions& options = comparison.options;
  for (const Evidence kind : all_evidences) {
    if (kind == options.evidence) continue;
    const std::vector<double> evidence = evidence_of(rows, kind);
    if (!std::ranges::all_of(evidence, [](double value) { return std::isfinite(value); })) continue;
    const std::optional<std::size_t> other = clear_winner(select_rivals(evidence, rows[0].size(), families));
    if (!other || other == winner) continue;
    comparison.warnings.push_back(fmt::format(
        "{}{} clearly favours '{}', and --evidence {} as clearly favours '{}'; the verdict rests on how complexity is "
        "penalised, so report both",
        options.by ? fmt::format("where {} = {}, ", *options.by, ranking.stratum) : "",
        evidence_column(options.evidence), ranking.standings[winner].name, evidence_name(kind),
        ranking.standings[*other].name));
  }
}

Ranking rank_stratum(const std::vector<ScoreRow>& rows, const std::vector<std::string>& models,
                     Comparison& comparison) {
  const CompareOptions& options = comparison.options;
  Ranking ranking{.stratum = rows[0][0]->stratum, .evidence = evidence_of(rows, options.evidence)};
  for (const ScoreRow& row : rows) ranking.subjects.push_back(row[0]->subject);
  for (std::size_t m = 0; m < models.size(); ++m) {
    ranking.standings.push_back(model_standing(rows, m));
    // It belongs to the whole group that was pooled.
    if (options.by) ranking.standings.back().integrated_bic = not_available;
  }
  if (options.against)
    test_against(rows, std::ranges::find(models, *options.against) - models.begin(), ranking, comparison);
  if (options.evidence == Evidence::loo) add_loo(rows, ranking.standings);
  const std::vector<Family> families = parse_families(options.families, models);
  const RandomEffects selection = select_rivals(ranking.evidence, models.size(), families);
  if (selection.error > 5 * family_tolerance) {
    comparison.warnings.push_back(
        fmt::format("with so many subjects and models, the families' frequency and xp have a sampling error of {:.2g}",
                    selection.error));
  }
  if (!families.empty()) gather_families(families, ranking);
  add_selection(selection, ranking);
  if (const auto winner = clear_winner(selection)) warn_of_other_verdicts(rows, families, ranking, *winner, comparison);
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

std::vector<std::size_t> best_first(const Comparison& comparison, const Ranking& ranking) {
  const auto merit = comparison.options.families.empty() ? &Standing::evidence : &Standing::frequency;
  std::vector<std::size_t> order(ranking.standings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::ranges::greater(), [&](std::size_t k) { return ranking.standings[k].*merit; });
  return order;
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
  // The log odds that each group has frequencies of its own (Rigoux et al. 2014).
  const auto free_energy = [&](const std::vector<ScoreRow>& group) {
    return options.by ? selection_free_energy(evidence_of(group, options.evidence), models.size()) : 0;
  };
  double apart = -free_energy(rows);
  while (!rows.empty()) {
    const std::string stratum = rows[0][0]->stratum;
    const auto rest = std::stable_partition(rows.begin(), rows.end(),
                                            [&](const ScoreRow& row) { return row[0]->stratum == stratum; });
    const std::vector<ScoreRow> group(rows.begin(), rest);
    comparison.rankings.push_back(rank_stratum(group, models, comparison));
    apart += free_energy(group);
    rows.erase(rows.begin(), rest);
  }
  for (Ranking& ranking : comparison.rankings) {
    for (Standing& standing : ranking.standings) {
      if (comparison.rankings.size() > 1) standing.p_same = 1 / (1 + std::exp(apart));
    }
  }
  return comparison;
}

}  // namespace hunch
