// The table that `predict` writes, and what it says of it.
#include <fmt/format.h>

#include <algorithm>

#include "runtime/analysis/predict/predict.hpp"

namespace hunch {

std::string ModelChecks::name_cell(const Check& check) const {
  std::string name;
  for (std::size_t i = 0; i + (has_along ? 1 : 0) < splits.size(); ++i) {
    if (check.places[i] < 0) continue;
    name += fmt::format("{}{} = {}", name.empty() ? "" : ", ", splits[i].name(), splits[i].labels()[check.places[i]]);
  }
  return name;
}

std::vector<std::string> check_headers(const PredictOptions& options) {
  std::vector<std::string> headers{"model", "statistic"};
  for (const SplitChoice& split : options.by) headers.push_back(split.name);
  if (options.along) headers.push_back(options.along->name);
  headers.insert(headers.end(), {"observed", "predicted", "q2.5", "q97.5", "p", "n_subjects"});
  return headers;
}

void write_checks(TableWriter& writer, const ModelChecks& checks) {
  RowBlock row = writer.block();
  for (const Check& check : checks.checks) {
    row.text(checks.model.info().name);
    row.text(check.statistic.name);
    for (std::size_t i = 0; i < checks.splits.size(); ++i) {
      const Split& split = checks.splits[i];
      if (check.places[i] < 0) {
        row.missing();
      } else if (split.numbers().empty()) {
        row.text(split.labels()[check.places[i]]);
      } else {
        row.number(split.numbers()[check.places[i]]);
      }
    }
    for (const double value : {check.observed, check.predicted, check.lower, check.upper, check.p}) row.number(value);
    row.integer(check.subjects);
    row.end_row();
  }
  writer.append(row);
}

std::string describe_checks(const ModelChecks& checks) {
  const ModelInfo& model = checks.model.info();
  std::vector<std::string> missed;
  long total = 0, misses = 0, points = 0, missed_points = 0, idle = 0;
  for (const Check& check : checks.checks) {
    // The first of two levels says what the second does.
    const Statistic& statistic = check.statistic;
    if (statistic.kind == Statistic::Kind::share && statistic.at == 0 &&
        model.inputs[model.responses[statistic.index].input].levels.names.size() == 2) {
      continue;
    }
    if (std::isnan(check.p) || (check.lower == check.upper && !check.is_missed())) {
      ++idle;
      continue;
    }
    const bool on_curve = checks.is_on_curve(check);
    ++(on_curve ? points : total);
    if (!check.is_missed()) continue;
    ++(on_curve ? missed_points : misses);
    if (!on_curve && std::ranges::count(missed, check.statistic.name) == 0) missed.push_back(check.statistic.name);
  }
  return fmt::format(
      "model '{}': the central 95% of {} misses {} of {}{}{}{}", model.name, show_count(checks.replicates, "replicate"),
      misses, show_count(total, "statistic"), missed.empty() ? "" : " (" + show_list(missed) + ")",
      points > 0 ? fmt::format(", and {} of {} points of the curves", missed_points, points) : "",
      idle > 0 ? fmt::format("; {} more test nothing, since the replicates lack them or always equal the data", idle)
               : "");
}

}  // namespace hunch
