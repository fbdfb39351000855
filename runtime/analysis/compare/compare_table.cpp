// A comparison as a table, for a file and for a terminal.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/analysis/common/text_table.hpp"
#include "runtime/analysis/compare/compare.hpp"

namespace hunch {
namespace {

struct StandingColumn {
  std::string header;
  double Standing::*field;
  const char* rounded;
};

bool known_anywhere(const Comparison& comparison, double Standing::*field) {
  return std::ranges::any_of(comparison.rankings, [&](const Ranking& ranking) {
    return std::ranges::any_of(ranking.standings, [&](const Standing& one) { return !std::isnan(one.*field); });
  });
}

std::vector<StandingColumn> standing_columns(const Comparison& comparison) {
  std::vector<StandingColumn> columns{{"n_params", &Standing::n_params, "{:.4g}"},
                                      {"loglik", &Standing::loglik, "{:.2f}"},
                                      {"llr_chance", &Standing::llr_chance, "{:.2f}"},
                                      {"aic", &Standing::aic, "{:.2f}"},
                                      {"bic", &Standing::bic, "{:.2f}"},
                                      {"best_for", &Standing::best_for, "{:.6g}"},
                                      {"frequency", &Standing::frequency, "{:.3f}"},
                                      {"xp", &Standing::xp, "{:.3f}"},
                                      {"pxp", &Standing::pxp, "{:.3f}"}};
  if (comparison.options.against) {
    columns.insert(columns.end(),
                   {{"llr", &Standing::llr, "{:.2f}"}, {"df", &Standing::df, "{:.0f}"}, {"p", &Standing::p, "{:.2g}"}});
  }
  const Evidence evidence = comparison.options.evidence;
  if (evidence == Evidence::laplace || evidence == Evidence::heldout) {
    columns.push_back({evidence_column(evidence), &Standing::evidence, "{:.2f}"});
  }
  if (evidence != Evidence::heldout && known_anywhere(comparison, &Standing::loglik_heldout)) {
    columns.push_back({"loglik_heldout", &Standing::loglik_heldout, "{:.2f}"});
  }
  if (known_anywhere(comparison, &Standing::integrated_bic)) {
    columns.push_back({"ibic", &Standing::integrated_bic, "{:.2f}"});
  }
  if (evidence == Evidence::loo) {
    columns.insert(columns.end(), {{"elpd_loo", &Standing::elpd_loo, "{:.2f}"},
                                   {"p_loo", &Standing::p_loo, "{:.2f}"},
                                   {"elpd_diff", &Standing::elpd_diff, "{:.2f}"},
                                   {"elpd_diff.se", &Standing::elpd_diff_se, "{:.2f}"}});
  }
  if (comparison.options.by) columns.push_back({"p_same", &Standing::p_same, "{:.3f}"});
  return columns;
}

std::string format_ranking(const Comparison& comparison, const Ranking& ranking) {
  const std::size_t count = ranking.subjects.size();
  const auto& by = comparison.options.by;
  return fmt::format("{}{} subject{}\n{}", by ? fmt::format("{} = {}: ", *by, ranking.stratum) : "", count,
                     count == 1 ? "" : "s", align_cells(rounded_ranking(comparison, ranking)));
}

std::string describe_not_ok(const Comparison& comparison) {
  if (!comparison.has_status) return "";
  long not_ok = 0;
  for (const Ranking& ranking : comparison.rankings) {
    for (const Standing& standing : ranking.standings) not_ok += standing.not_ok;
  }
  if (not_ok == 0) return "Every fit is ok.";
  return fmt::format("{} not ok; 'hunch fit' gives each one's status.",
                     not_ok == 1 ? "1 fit is" : fmt::format("{} fits are", not_ok));
}

}  // namespace

std::vector<std::vector<std::string>> rounded_ranking(const Comparison& comparison, const Ranking& ranking) {
  std::vector<StandingColumn> columns = standing_columns(comparison);
  std::erase_if(columns, [&](const StandingColumn& column) { return !known_anywhere(comparison, column.field); });
  std::vector<std::vector<std::string>> lines{{comparison.options.families.empty() ? "model" : "family"}};
  for (const StandingColumn& column : columns) lines[0].push_back(column.header);
  if (comparison.has_status) lines[0].emplace_back("not ok");
  for (const std::size_t k : best_first(comparison, ranking)) {
    const Standing& standing = ranking.standings[k];
    std::vector<std::string>& line = lines.emplace_back(1, standing.name);
    for (const StandingColumn& column : columns) {
      const double value = standing.*column.field;
      line.push_back(std::isnan(value) ? "-" : fmt::format(fmt::runtime(column.rounded), value));
    }
    if (comparison.has_status) line.push_back(std::to_string(standing.not_ok));
  }
  return lines;
}

void write_comparison(const Comparison& comparison, const std::string& path) {
  const std::vector<StandingColumn> columns = standing_columns(comparison);
  std::vector<std::string> headers{"model"};
  if (comparison.options.by) headers.push_back(*comparison.options.by);
  for (const StandingColumn& column : columns) headers.push_back(column.header);
  TableWriter writer(path, headers);
  RowBlock rows = writer.block();
  for (std::size_t k = 0; k < comparison.rankings[0].standings.size(); ++k) {
    for (const Ranking& ranking : comparison.rankings) {
      rows.text(ranking.standings[k].name);
      if (comparison.options.by) rows.cell(ranking.stratum);
      for (const StandingColumn& column : columns) rows.number(ranking.standings[k].*column.field);
      rows.end_row();
    }
  }
  writer.append(rows);
  writer.finish();
}

std::string describe_comparison(const Comparison& comparison) {
  std::size_t subjects = 0;
  for (const Ranking& ranking : comparison.rankings) subjects += ranking.subjects.size();
  return fmt::format("Compared on {} subject{}.{}{}", subjects, subjects == 1 ? "" : "s",
                     comparison.has_status ? " " : "", describe_not_ok(comparison));
}

std::string format_comparison(const Comparison& comparison) {
  std::string text;
  for (const Ranking& ranking : comparison.rankings) text += format_ranking(comparison, ranking) + '\n';
  const Evidence evidence = comparison.options.evidence;
  const bool lower_is_better = evidence == Evidence::bic || evidence == Evidence::aic;
  text += !comparison.options.families.empty()
              ? "Best first, by frequency.\n"
              : fmt::format("Best first, by mean {}: {} is better.\n", evidence_column(evidence),
                            lower_is_better ? "lower" : "higher");
  text += "pxp is the probability of being the commonest in the population, allowing for chance: higher is better.\n";
  if (comparison.rankings.size() > 1)
    text += "p_same is the probability that all groups share one set of frequencies.\n";
  if (comparison.options.against) text += "llr and df are sums over subjects; loglik and n_params are means.\n";
  return comparison.has_status ? text + describe_not_ok(comparison) + '\n' : text;
}

}  // namespace hunch
