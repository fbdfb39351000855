#include "runtime/analysis/fit/impossible.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <vector>

namespace hunch {
namespace {

/// The index of the input whose response scores -inf on that row.
std::optional<int> impossible_input(const Model& model, const OwnedSeries& series, std::span<const double> params,
                                    long row) {
  const auto& responses = model.info().responses;
  if (responses.size() == 1) return responses[0].input;
  const std::size_t width = 2 * responses.size();
  std::vector<double> lines(series.rows() * width);
  kernel::Run run{.series = &series.series(), .params = params.data(), .lines = {lines.data(), series.rows()}};
  Evaluator(model, Purpose::predictions, Lanes::one).evaluate({&run, 1});
  for (std::size_t r = 0; r < responses.size(); ++r) {
    const double score = lines[row * width + 2 * r];
    if (std::isinf(score) && score < 0) return responses[r].input;
  }
  return std::nullopt;
}

std::string describe_zero(const InputInfo& input, double cell, const std::string& place) {
  const bool real = input.levels.names.empty();
  const std::string value =
      real || std::isnan(cell) ? fmt::format("{}", cell) : input.levels.names[static_cast<std::size_t>(cell)];
  const std::string fix = real
                              ? fmt::format(
                                    "empty it to leave it unscored, or choose a density that covers it, such as "
                                    "'response {} ~ normal(MEAN, "
                                    "SD)'; a lognormal, gamma or beta gives none to 0",
                                    input.name)
                              : fmt::format("allow for lapses, as in 'response {} ~ 0.99 * (DISTRIBUTION) + 0.01 / {}'",
                                            input.name, input.levels.names.size());
  return fmt::format("the response {} = {} has probability zero\n  where: {}\n  hint: check that cell, or {}",
                     input.name, value, place, fix);
}

}  // namespace

std::string name_row(const FitSubject& subject, long row) {
  if (row < 0) return fmt::format("subject '{}'", subject.name);
  const std::string place = fmt::format("subject '{}', row {}", subject.name, row + 1);
  return subject.where ? fmt::format("{} ({})", place, subject.where(row)) : place;
}

std::string explain_impossible(const Model& model, const FitSubject& subject, const OwnedSeries& series,
                               std::span<const double> params) {
  const ModelInfo& info = model.info();
  Evaluator evaluator(model, Purpose::summaries, Lanes::one);
  std::vector<kernel::Tally> tallies(info.responses.size());
  std::vector<double> summaries(info.summaries.size());
  const auto run_on = [&](const OwnedSeries& rows) {
    kernel::Run run{
        .series = &rows.series(), .params = params.data(), .tallies = tallies.data(), .summaries = summaries.data()};
    evaluator.evaluate({&run, 1});
    return run;
  };
  if (const kernel::Run run = run_on(series); run.fault.site >= 0) {
    return model.explain(run, name_row(subject, run.fault.row));
  }
  // No check failed, so a response scored -inf. Scoring fewer and fewer rows finds the first.
  long possible_rows = 0;
  for (long impossible_rows = series.rows(); possible_rows + 1 < impossible_rows;) {
    const long middle = (possible_rows + impossible_rows) / 2;
    std::vector<bool> unscored(series.rows());
    for (long row = 0; row < series.rows(); ++row) {
      unscored[row] = row >= middle || (series.marks()[row] & kernel::mark::held_out) != 0;
    }
    (std::isfinite(run_on(series.holding_out(unscored)).loglik) ? possible_rows : impossible_rows) = middle;
  }
  const std::string place = name_row(subject, possible_rows);
  const std::optional<int> input = impossible_input(model, series, params, possible_rows);
  if (!input) return fmt::format("a response has probability zero\n  where: {}\n  hint: check that row", place);
  return describe_zero(info.inputs[*input], (*series.columns()[info.first_column(*input)])[possible_rows], place);
}

}  // namespace hunch
