#include "runtime/analysis/compare/score_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "runtime/model/error.hpp"

namespace hunch {
namespace {

std::string place_of(const Score& score) { return score.place.empty() ? "" : score.place + ": "; }

const Score& any_score(const ScoreRow& row) {
  return **std::ranges::find_if(row, [](const Score* score) { return score != nullptr; });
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

void check_leaking_alike(const ScoreRow& row) {
  const auto leaking = std::ranges::find(row, true, &Score::leaks),
             sound = std::ranges::find(row, false, &Score::leaks);
  if (leaking == row.end() || sound == row.end()) return;
  throw Error(
      fmt::format("{}a response of model '{}' leaks, so its score is no prediction, and cannot be ranked against "
                  "that of '{}'; leave one of them out",
                  place_of(**leaking), (*leaking)->model, (*sound)->model));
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

std::string why_no_evidence(const Score& score, Evidence evidence, bool others_have_it) {
  if (score.status == FitStatus::failed) return "its fit failed. Fix that, or leave the subject out of every model";
  if (evidence != Evidence::laplace) return "leave the subject out of every model, or choose another --evidence";
  if (others_have_it || !std::isnan(score.log_evidence) || score.place.empty()) {
    return "its posterior could not be integrated, as happens when it is not bowl-shaped. Leave the subject out of "
           "every model, or choose another --evidence";
  }
  return "that needs a prior or two bounds on every free parameter, and a curved posterior. Add them, or choose "
         "another --evidence";
}

void check_evidence(const std::vector<ScoreRow>& rows, const ScoreRow& row, Evidence evidence) {
  const std::string column = evidence_column(evidence);
  bool possible = false;
  for (std::size_t m = 0; m < row.size(); ++m) {
    const Score* const score = row[m];
    const double value = score->evidence(evidence);
    possible = possible || std::isfinite(value);
    if (std::isfinite(value) || value < 0) continue;
    const auto has_it = [&](const ScoreRow& other) { return std::isfinite(other[m]->evidence(evidence)); };
    throw Error(fmt::format("{}model '{}' has no {}{} for subject '{}': {}", place_of(*score), score->model,
                            std::isnan(value) ? "" : "finite ", column, score->subject,
                            why_no_evidence(*score, evidence, std::ranges::any_of(rows, has_it))));
  }
  if (possible) return;
  throw Error(fmt::format("{}by {}, subject '{}' is impossible under every model; leave the subject out",
                          place_of(*row[0]), column, row[0]->subject));
}

/// The subjects whose score under one model is odd in some way.
std::vector<std::string> subjects_where(const std::vector<ScoreRow>& rows, std::size_t model, const auto& odd) {
  std::vector<std::string> subjects;
  for (const ScoreRow& row : rows) {
    if (odd(*row[model])) subjects.push_back(row[model]->subject);
  }
  return subjects;
}

void warn_of_odd_scores(const std::vector<ScoreRow>& rows, std::size_t model, Comparison& comparison) {
  const std::string& name = rows[0][model]->model;
  for (const Evidence kind : all_evidences) {
    const auto infinite =
        subjects_where(rows, model, [&](const Score& score) { return std::isinf(score.evidence(kind)); });
    if (infinite.empty()) continue;
    comparison.warnings.push_back(fmt::format(
        "model '{}' has an infinite {} for {}, and so is its mean{}", name, evidence_column(kind),
        name_subjects(infinite),
        kind == Evidence::heldout
            ? "; the fit to the other rows rules out a held-out response, which a prior or a lapse rate prevents"
            : "; check those fits"));
  }
  const auto unreliable = subjects_where(rows, model, [](const Score& score) { return score.k_high > 0; });
  if (unreliable.empty()) return;
  comparison.warnings.push_back(fmt::format(
      "model '{}' has rows with a high Pareto k for {}, so their elpd_loo may be too high; --holdout is safer", name,
      name_subjects(unreliable)));
}

}  // namespace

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

void vet_rows(std::vector<ScoreRow>& rows, Comparison& comparison) {
  std::ranges::for_each(rows, check_same_count);
  std::ranges::for_each(rows, check_leaking_alike);
  std::vector<std::string> silent;
  std::erase_if(rows, [&](const ScoreRow& row) {
    const bool none = std::ranges::any_of(row, [](const Score* score) { return score->n_responses == 0; });
    if (none) silent.push_back(row[0]->subject);
    return none;
  });
  if (rows.empty()) throw Error("no subject has a response, so there is nothing to compare");
  if (rows[0][0]->leaks)
    comparison.warnings.emplace_back("a response leaks in each of these models, so their scores are no predictions");
  if (!silent.empty()) comparison.warnings.push_back("left out for having no responses: " + name_subjects(silent));
  for (const ScoreRow& row : rows) {
    check_pooled_alike(row);
    check_evidence(rows, row, comparison.options.evidence);
    if (!comparison.options.by || !row[0]->stratum.empty()) continue;
    throw Error(fmt::format("{}subject '{}' has no value of '{}'; fill it in, or leave the subject out",
                            place_of(*row[0]), row[0]->subject, *comparison.options.by));
  }
}

void warn_of_doubtful_fits(const std::vector<ScoreRow>& rows, Comparison& comparison) {
  const auto evidence = [&](const Score* score) { return score->evidence(comparison.options.evidence); };
  for (std::size_t m = 0; m < rows[0].size(); ++m) {
    warn_of_odd_scores(rows, m, comparison);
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

}  // namespace hunch
