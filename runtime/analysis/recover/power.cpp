#include "runtime/analysis/recover/power.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "runtime/analysis/common/special.hpp"
#include "runtime/analysis/fit/fit.hpp"
#include "runtime/data/output/writer.hpp"
#include "runtime/data/table/cells.hpp"

namespace hunch {
namespace {

constexpr std::array<std::pair<const char*, double Finding::*>, 12> finding_columns{
    {{"study", &Finding::study},
     {"subjects", &Finding::subjects},
     {"true", &Finding::truth},
     {"mean", &Finding::mean},
     {"q2.5", &Finding::lower},
     {"q97.5", &Finding::upper},
     {"excludes_zero", &Finding::excludes_zero},
     {"rank", &Finding::rank},
     {"is_effect", &Finding::is_effect},
     {"converged", &Finding::converged},
     {"divergent", &Finding::divergent},
     {"redrawn", &Finding::redrawn}}};

std::vector<std::string> power_headers() {
  return {"model",    "subjects", "parameter", "true",      "bias",    "rmse",
          "coverage", "power",    "power.se",  "p_uniform", "studies", "not_converged"};
}

/// The test needs about ten studies in each bin.
void test_ranks(PowerRow& row, const std::vector<const Finding*>& findings) {
  const long bins = std::min(row.studies / 10, 10L);
  row.p_uniform = not_available;
  if (bins < 2 || std::isnan(findings.front()->rank)) return;
  row.ranks.resize(bins);
  for (const Finding* const finding : findings) {
    ++row.ranks[std::clamp(static_cast<long>(finding->rank * static_cast<double>(bins)), 0L, bins - 1)];
  }
  const double expected = static_cast<double>(row.studies) / static_cast<double>(bins);
  double chi_squared = 0;
  for (const double count : row.ranks) chi_squared += (count - expected) * (count - expected) / expected;
  row.p_uniform = special::gamma_above(static_cast<double>(bins - 1) / 2, chi_squared / 2);
}

PowerRow summarise_row(const std::vector<const Finding*>& findings) {
  const Finding& first = *findings.front();
  PowerRow row{.model = first.model,
               .parameter = first.parameter,
               .subjects = std::lround(first.subjects),
               .studies = std::ssize(findings),
               .is_effect = first.is_effect != 0,
               .truth = first.truth};
  for (const Finding* const finding : findings) {
    const double error = finding->mean - finding->truth;
    if (finding->truth != first.truth) row.truth = not_available;
    row.bias += error;
    row.rmse += error * error;
    row.coverage += finding->lower <= finding->truth && finding->truth <= finding->upper ? 1 : 0;
    row.power += finding->excludes_zero;
    row.not_converged += finding->converged == 0 ? 1 : 0;
    row.divergent += finding->divergent > 0.01 ? 1 : 0;
    row.redrawn += std::lround(finding->redrawn);
  }
  for (double* const sum : {&row.bias, &row.rmse, &row.coverage, &row.power}) *sum /= static_cast<double>(row.studies);
  row.rmse = std::sqrt(row.rmse);
  test_ranks(row, findings);
  return row;
}

/// `sum` has the counts of all of one model's sizes.
void doubt_studies(const PowerRow& sum, std::vector<std::string>& doubts) {
  if (sum.redrawn > 0) {
    doubts.push_back(
        fmt::format("model '{}' met an impossible row with {} draw(s) of a subject's parameters, which were drawn "
                    "again\n  hint: the group that was simulated is then not quite the one that is called true; if "
                    "they are many, narrow the bounds or the priors",
                    sum.model, sum.redrawn));
  }
  // A few such studies move no figure by more than its own error.
  if (sum.not_converged * 20 > sum.studies) {
    doubts.push_back(
        fmt::format("the chains did not converge in {} of the {} studies of model '{}', which are counted all the "
                    "same\n  hint: raise --draws and --warmup",
                    sum.not_converged, sum.studies, sum.model));
  }
  if (sum.divergent * 10 > sum.studies) {
    doubts.push_back(
        fmt::format("over 1% of the transitions diverged in {} of the {} studies of model '{}', which are counted all "
                    "the same\n  "
                    "hint: raise --acceptance toward 0.99, or narrow the priors",
                    sum.divergent, sum.studies, sum.model));
  }
}

}  // namespace

void write_findings(std::span<const Finding> findings, const std::string& path) {
  std::vector<std::string> headers{"model", "parameter"};
  for (const auto& column : finding_columns) headers.emplace_back(column.first);
  TableWriter writer(path, std::move(headers));
  RowBlock row = writer.block();
  for (const Finding& finding : findings) {
    row.text(finding.model);
    row.text(finding.parameter);
    for (const auto& column : finding_columns) row.number(finding.*column.second);
    row.end_row();
    writer.append(row);
    row.clear();
  }
  writer.finish();
}

std::vector<Finding> read_findings(const TextTable& table) {
  const int model = table.require("model"), parameter = table.require("parameter");
  std::vector<Finding> findings(table.rows());
  for (long row = 0; row < table.rows(); ++row) {
    findings[row].model = table.text(row, model);
    findings[row].parameter = table.text(row, parameter);
  }
  for (const auto& [header, field] : finding_columns) {
    const int column = table.require(header);
    for (long row = 0; row < table.rows(); ++row) findings[row].*field = table.number(row, column);
  }
  return findings;
}

double PowerRow::power_se() const { return std::sqrt(power * (1 - power) / static_cast<double>(studies)); }

std::vector<PowerRow> summarise_findings(std::span<const Finding> findings) {
  std::map<std::tuple<std::string_view, double, std::string_view>, std::size_t> places;
  std::vector<std::vector<const Finding*>> alike;
  for (const Finding& finding : findings) {
    const auto [place, is_new] = places.try_emplace({finding.model, finding.subjects, finding.parameter}, alike.size());
    if (is_new) alike.emplace_back();
    alike[place->second].push_back(&finding);
  }
  std::vector<PowerRow> rows(alike.size());
  std::ranges::transform(alike, rows.begin(), summarise_row);
  return rows;
}

void write_power(std::span<const PowerRow> rows, const std::string& path) {
  TableWriter writer(path, power_headers());
  RowBlock block = writer.block();
  for (const PowerRow& row : rows) {
    block.text(row.model);
    block.integer(row.subjects);
    block.text(row.parameter);
    for (const double cell : {row.truth, row.bias, row.rmse, row.coverage, row.power, row.power_se(), row.p_uniform}) {
      block.number(cell);
    }
    block.integer(row.studies);
    block.integer(row.not_converged);
    block.end_row();
  }
  writer.append(block);
  writer.finish();
}

std::vector<std::vector<std::string>> rounded_power(std::span<const PowerRow> rows) {
  std::vector<std::vector<std::string>> lines{power_headers()};
  for (const PowerRow& row : rows) {
    std::vector<std::string> cells{row.model, std::to_string(row.subjects), row.parameter};
    for (const double value : {row.truth, row.bias, row.rmse}) {
      cells.push_back(std::isnan(value) ? "NA" : fmt::format("{:.3g}", value));
    }
    for (const double share : {row.coverage, row.power, row.power_se(), row.p_uniform}) {
      cells.push_back(std::isnan(share) ? "NA" : fmt::format("{:.3f}", share));
    }
    cells.insert(cells.end(), {std::to_string(row.studies), std::to_string(row.not_converged)});
    lines.push_back(std::move(cells));
  }
  return lines;
}

std::vector<std::string> doubts_about(std::span<const PowerRow> rows) {
  std::map<std::string, PowerRow> sums;
  std::set<std::pair<std::string, long>> counted;
  std::vector<std::string> doubts, uneven;
  for (const PowerRow& row : rows) {
    // By Bonferroni's rule, a sound sampler gets this warning at most once in a thousand calls.
    if (row.p_uniform * static_cast<double>(rows.size()) < 0.001) {
      uneven.push_back(fmt::format("{} of {} at {} subjects", row.parameter, row.model, row.subjects));
    }
    if (!counted.emplace(row.model, row.subjects).second) continue;
    PowerRow& sum = sums.try_emplace(row.model, PowerRow{.model = row.model}).first->second;
    sum.studies += row.studies;
    sum.not_converged += row.not_converged;
    sum.divergent += row.divergent;
    sum.redrawn += row.redrawn;
  }
  for (const auto& entry : sums) doubt_studies(entry.second, doubts);
  if (!uneven.empty()) {
    doubts.push_back(
        fmt::format("the ranks of the truth are not uniform for {}\n  hint: these posteriors are not calibrated; raise "
                    "--draws and --warmup, and look at the ranks in --report",
                    show_list(uneven)));
  }
  return doubts;
}

}  // namespace hunch
