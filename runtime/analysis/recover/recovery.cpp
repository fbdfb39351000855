#include "runtime/analysis/recover/recovery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "runtime/analysis/common/text_table.hpp"

namespace hunch {
namespace {

constexpr double z_975 = 1.959963984540054;

double sum_over(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

bool varies_at_all(const std::vector<double>& values) { return std::ranges::min(values) < std::ranges::max(values); }

double correlation_of(const std::vector<double>& truths, const std::vector<double>& estimates) {
  if (truths.size() != estimates.size() || !varies_at_all(truths) || !varies_at_all(estimates)) return not_available;
  const auto count = static_cast<double>(truths.size());
  const double mean_truth = sum_over(truths) / count;
  const double mean_estimate = sum_over(estimates) / count;
  double truth_squares = 0;
  double estimate_squares = 0;
  double products = 0;
  for (std::size_t i = 0; i < truths.size(); ++i) {
    const double truth = truths[i] - mean_truth;
    const double estimate = estimates[i] - mean_estimate;
    truth_squares += truth * truth;
    estimate_squares += estimate * estimate;
    products += truth * estimate;
  }
  return products / std::sqrt(truth_squares * estimate_squares);
}

void measure_errors(ParamRecovery& param) {
  const auto count = static_cast<double>(param.truths.size());
  double error_squares = 0;
  for (std::size_t i = 0; i < param.truths.size(); ++i) {
    error_squares += std::pow(param.estimates[i] - param.truths[i], 2);
  }
  param.correlation = correlation_of(param.truths, param.estimates);
  param.bias = sum_over(param.estimates) / count - sum_over(param.truths) / count;
  param.rmse = std::sqrt(error_squares / count);
}

std::vector<ParamRecovery> recover_params(std::span<const Refit> refits) {
  std::vector<ParamRecovery> params;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const Refit& refit : refits) {
    for (const Refit::Estimate& estimate : refit.estimates) {
      const auto [place, is_new] = places.try_emplace({refit.generated_by, estimate.param}, params.size());
      if (is_new) params.push_back({.model = refit.generated_by, .param = estimate.param, .coverage = 0});
      ParamRecovery& param = params[place->second];
      param.truths.push_back(estimate.truth);
      param.estimates.push_back(estimate.value);
      if (std::isfinite(estimate.se)) ++param.with_se;
      if (std::abs(estimate.value - estimate.truth) <= z_975 * estimate.se) ++param.coverage;
    }
  }
  for (ParamRecovery& param : params) {
    measure_errors(param);
    param.coverage /= static_cast<double>(param.with_se);
    for (const ParamRecovery& other : params) {
      if (other.model == param.model) param.correlations.push_back(correlation_of(param.truths, other.estimates));
    }
  }
  return params;
}

void count_wins(std::span<const Refit> refits, Recovery& recovery) {
  const auto place = [&](const std::string& model) {
    return std::ranges::find(recovery.models, model) - recovery.models.begin();
  };
  std::map<std::pair<long, std::string>, std::vector<const Score*>> contests;
  for (const Refit& refit : refits) contests[{place(refit.generated_by), refit.score.subject}].push_back(&refit.score);

  const auto evidence = [&](const Score* score) { return score->evidence(recovery.evidence); };
  recovery.wins.assign(recovery.models.size(), std::vector<double>(recovery.models.size()));
  for (const auto& [subject, scores] : contests) {
    const double cells = scores.front()->n_responses;
    const auto fair = [&](const Score* score) { return !std::isnan(evidence(score)) && score->n_responses == cells; };
    if (!std::ranges::all_of(scores, fair)) {
      ++recovery.left_out;
      continue;
    }
    const double best = evidence(std::ranges::max(scores, {}, evidence));
    const auto winners = static_cast<double>(std::ranges::count(scores, best, evidence));
    for (const Score* score : scores) {
      if (evidence(score) == best) recovery.wins.at(subject.first)[place(score->model)] += 1 / winners;
    }
  }
}

using TextRows = std::vector<std::vector<std::string>>;

std::string share_text(double value) { return std::isnan(value) ? "NA" : fmt::format("{:.2f}", value); }

std::string format_params(const Recovery& recovery) {
  TextRows rows{{"model", "parameter", "fits", "correlation", "bias", "rmse", "coverage", "with se"}};
  for (const ParamRecovery& param : recovery.params) {
    rows.push_back({param.model, param.param, std::to_string(param.truths.size()), share_text(param.correlation),
                    fmt::format("{:.3g}", param.bias), fmt::format("{:.3g}", param.rmse), share_text(param.coverage),
                    std::to_string(param.with_se)});
  }
  return "Parameter recovery (coverage: how often estimate +/- 1.96 se holds the truth)\n" + align_cells(rows, 2);
}

std::string format_trade_offs(const Recovery& recovery, const std::string& model) {
  const std::vector<const ParamRecovery*> params = recovery.params_of(model);
  if (params.size() < 2) return "";
  TextRows rows{{"true \\ fitted"}};
  for (const ParamRecovery* const param : params) {
    rows.front().push_back(param->param);
    rows.push_back({param->param});
    for (const double correlation : param->correlations) rows.back().push_back(share_text(correlation));
  }
  return fmt::format("\nCorrelations in {}: one off the diagonal means that a parameter is taken for another\n{}",
                     model, align_cells(rows));
}

std::string format_matrix(const Recovery& recovery, double (Recovery::*share)(std::size_t, std::size_t) const) {
  TextRows rows{{"generated by \\ best"}};
  for (std::size_t generator = 0; generator < recovery.models.size(); ++generator) {
    rows.front().push_back(recovery.models[generator]);
    rows.push_back({recovery.models[generator]});
    for (std::size_t winner = 0; winner < recovery.models.size(); ++winner) {
      rows.back().push_back(share_text((recovery.*share)(generator, winner)));
    }
  }
  return align_cells(rows);
}

}  // namespace

std::vector<const ParamRecovery*> Recovery::params_of(const std::string& model) const {
  std::vector<const ParamRecovery*> own;
  for (const ParamRecovery& param : params) {
    if (param.model == model) own.push_back(&param);
  }
  return own;
}

double Recovery::confusion(std::size_t generator, std::size_t winner) const {
  return wins[generator][winner] / sum_over(wins[generator]);
}

double Recovery::inversion(std::size_t generator, std::size_t winner) const {
  double total = 0;
  for (std::size_t other = 0; other < models.size(); ++other) total += confusion(other, winner);
  return confusion(generator, winner) / total;
}

std::vector<Refit> read_refits(const TextTable& table, Evidence evidence) {
  const auto& headers = table.headers();
  const auto column = [&](const std::string& header) {
    return static_cast<int>(std::ranges::find(headers, header) - headers.begin());
  };
  const int generated_by = table.require("generated_by");
  std::vector<Refit> refits;
  for (const Score& score : read_scores(table, evidence, std::nullopt)) {
    const long row = std::ssize(refits);
    Refit& refit = refits.emplace_back(Refit{std::string(table.text(row, generated_by)), score});
    if (refit.generated_by != score.model) continue;
    for (int i = column("status"); i < table.columns(); ++i) {
      const int truth = column(headers[i] + ".true");
      const int se = column(headers[i] + ".se");
      if (truth == table.columns() || se == table.columns() || std::isnan(table.number(row, i))) continue;
      refit.estimates.push_back({headers[i], table.number(row, truth), table.number(row, i), table.number(row, se)});
    }
  }
  return refits;
}

Recovery summarise_recovery(std::span<const Refit> refits, Evidence evidence) {
  Recovery recovery{.evidence = evidence, .params = recover_params(refits)};
  for (const Refit& refit : refits) {
    if (std::ranges::count(recovery.models, refit.score.model) == 0) recovery.models.push_back(refit.score.model);
  }
  count_wins(refits, recovery);
  return recovery;
}

std::string format_recovery(const Recovery& recovery) {
  std::string text = recovery.params.empty() ? "" : "\n" + format_params(recovery);
  for (const std::string& model : recovery.models) text += format_trade_offs(recovery, model);
  if (recovery.models.size() < 2) return text;
  text += fmt::format("\nConfusion matrix, by {}: p(best | generated by); each row sums to 1\n{}",
                      evidence_column(recovery.evidence), format_matrix(recovery, &Recovery::confusion));
  text += "\nInversion matrix: p(generated by | best); each column sums to 1\n";
  text += format_matrix(recovery, &Recovery::inversion);
  if (recovery.left_out > 0) {
    text += fmt::format("Left out of both: {} subject(s) for whom a model has no {}, or scored other cells.\n",
                        recovery.left_out, evidence_column(recovery.evidence));
  }
  return text;
}

}  // namespace hunch
