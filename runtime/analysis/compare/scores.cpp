// What a comparison needs of each fit, taken from a fit or from a saved table of them.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "runtime/analysis/common/settings.hpp"
#include "runtime/analysis/compare/compare.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

constexpr std::array<std::string_view, 5> evidence_names{"bic", "aic", "laplace", "heldout", "loo"};
constexpr std::array<const char*, 5> evidence_columns{"bic", "aic", "log_evidence", "loglik_heldout", "elpd_loo"};

struct ScoreColumn {
  const char* header;
  double Score::*field;
};

constexpr std::array<ScoreColumn, 12> score_columns{{{"n_responses", &Score::n_responses},
                                                     {"n_params", &Score::n_params},
                                                     {"loglik", &Score::loglik},
                                                     {"loglik_chance", &Score::loglik_chance},
                                                     {"aic", &Score::aic},
                                                     {"bic", &Score::bic},
                                                     {"log_evidence", &Score::log_evidence},
                                                     {"loglik_heldout", &Score::loglik_heldout},
                                                     {"elpd_loo", &Score::elpd_loo},
                                                     {"p_loo", &Score::p_loo},
                                                     {"k_high", &Score::k_high},
                                                     {"ibic", &Score::integrated_bic}}};

void require_evidence(const TextTable& table, Evidence evidence) {
  if (table.find(evidence_column(evidence))) return;
  std::string mend = evidence == Evidence::heldout ? "fit with --holdout COLUMN"
                     : evidence == Evidence::loo   ? "give the tables of 'hunch sample --each'"
                                                   : "add that column";
  for (std::size_t other = 0; other < evidence_names.size(); ++other) {
    if (table.find(evidence_columns.at(other))) mend += fmt::format(", or use --evidence {}", evidence_names.at(other));
  }
  throw Error(fmt::format("{}: there is no column '{}', which --evidence {} ranks by; {}", table.name(),
                          evidence_column(evidence), evidence_name(evidence), mend));
}

std::string naming_cell(const TextTable& table, long row, int column) {
  const std::string_view text = table.text(row, column);
  if (text.empty())
    throw Error(fmt::format("{}: '{}' is empty; fill it in", table.where(row), table.headers()[column]));
  return std::string(text);
}

/// Sums each subject's rows of `sample --within --each`. A row that is there twice stays so, to be refused.
std::vector<Score> join_sessions(const TextTable& table, std::vector<Score> sessions) {
  std::vector<Score> scores;
  std::map<std::tuple<std::string, std::string, std::string>, std::size_t> places;
  std::set<std::pair<std::size_t, std::string>> seen;
  for (long row = 0; row < table.rows(); ++row) {
    Score& own = sessions[row];
    const auto [place, is_new] = places.try_emplace({own.model, own.subject, own.stratum}, scores.size());
    if (seen.emplace(place->second, session_of(table, row).value_or("")).second && !is_new) {
      scores[place->second].add_session(own);
    } else {
      scores.push_back(std::move(own));
    }
  }
  return scores;
}

}  // namespace

Evidence parse_evidence(const std::string& name) {
  const auto* const found = std::ranges::find(evidence_names, name);
  if (found == evidence_names.end()) {
    throw UsageError(fmt::format("--evidence {}: choose bic, aic, laplace, heldout or loo", name));
  }
  return static_cast<Evidence>(found - evidence_names.begin());
}

std::string_view evidence_name(Evidence evidence) { return evidence_names.at(static_cast<std::size_t>(evidence)); }

std::string evidence_column(Evidence evidence) { return evidence_columns.at(static_cast<std::size_t>(evidence)); }

double Score::evidence(Evidence kind) const {
  return std::array{-bic / 2, -aic / 2, log_evidence, loglik_heldout, elpd_loo}.at(static_cast<std::size_t>(kind));
}

void Score::add_session(const Score& other) {
  for (const auto field : {&Score::n_responses, &Score::elpd_loo, &Score::p_loo, &Score::k_high}) {
    this->*field += other.*field;
  }
}

Score score_of(const std::string& model, const std::string& subject, const Fit& fit) {
  return {.model = model,
          .subject = subject,
          .status = fit.status,
          .n_responses = fit.tallies.empty() ? not_available : static_cast<double>(fit.n_responses),
          .n_params = static_cast<double>(fit.n_params),
          .loglik = fit.loglik,
          .loglik_chance = fit.loglik_chance,
          .aic = fit.aic(),
          .bic = fit.bic(),
          .log_evidence = fit.log_evidence,
          .loglik_heldout = fit.loglik_heldout,
          .collapsed = fit.collapsed};
}

std::vector<Score> read_scores(const TextTable& table, Evidence evidence, const std::optional<std::string>& by) {
  const int model = table.require("model");
  const int subject = table.require("subject");
  if (by && !table.find(*by)) {
    throw Error(fmt::format("{0}: there is no column '{1}'; if it is one of the data's, fit with --keep {1}",
                            table.name(), *by));
  }
  const int stratum = by ? table.require(*by) : -1;
  const int status = table.find("status").value_or(-1);
  const int collapsed = table.find("collapsed").value_or(-1);
  const int leaks = table.find("response_leaks").value_or(-1);
  require_evidence(table, evidence);
  std::vector<Score> scores(table.rows());
  for (long row = 0; row < table.rows(); ++row) {
    Score& score = scores[row];
    score.model = naming_cell(table, row, model);
    score.subject = naming_cell(table, row, subject);
    if (by) score.stratum = table.is_missing(table.text(row, stratum)) ? "" : table.text(row, stratum);
    if (status >= 0) score.status = parse_status(table.text(row, status));
    score.collapsed =
        collapsed >= 0 && score.status && score.status != FitStatus::ok && table.text(row, collapsed) == "1";
    score.leaks = leaks >= 0 && table.text(row, leaks) == "1";
    score.place = table.where(row);
  }
  for (const auto& [header, field] : score_columns) {
    const auto column = table.find(header);
    // A model may have a parameter of such a name.
    const bool of_loo = field == &Score::elpd_loo || field == &Score::p_loo || field == &Score::k_high;
    if (!column || (of_loo && evidence != Evidence::loo)) continue;
    table.check_unambiguous(*column);
    for (long row = 0; row < table.rows(); ++row) scores[row].*field = table.number(row, *column);
  }
  if (evidence == Evidence::loo && table.find(within_header)) return join_sessions(table, std::move(scores));
  return scores;
}

}  // namespace hunch
