#include "runtime/analysis/fit/impossible.hpp"

#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "runtime/analysis/common/computed_inputs.hpp"

namespace hunch {
namespace {

/// The response that scores -inf on that row. Of a pair, that is the choice.
const ResponseInfo* impossible_response(const Model& model, const OwnedSeries& series, std::span<const double> params,
                                        long row) {
  const auto& responses = model.info().responses;
  if (responses.size() == 1) return responses.data();
  const std::size_t width = 2 * responses.size();
  std::vector<double> lines(series.rows() * width);
  kernel::Run run{.series = &series.series(), .params = params.data(), .lines = {lines.data(), series.rows()}};
  Evaluator(model, Purpose::predictions, Lanes::one).evaluate({&run, 1});
  for (std::size_t r = 0; r < responses.size(); ++r) {
    const double score = lines[row * width + 2 * r];
    if (std::isinf(score) && score < 0) return &responses[r];
  }
  return nullptr;
}

std::string spell_response(const InputInfo& input, double cell) {
  if (input.levels.names.empty() || std::isnan(cell)) return fmt::format("{} = {}", input.name, cell);
  return fmt::format("{} = {}", input.name, input.levels.names[static_cast<std::size_t>(cell)]);
}

std::string describe_zero_pair(const InputInfo& choice, double level, const InputInfo& time, double cell,
                               const std::string& place) {
  return fmt::format(
      "the response {0}, {1} has probability zero\n  where: {2}\n  hint: no time at or below the delay is possible; "
      "check "
      "that cell and its unit, lower the delay's bound, leave fast guesses out with 'when {4} > LIMIT', or mix them "
      "in, as "
      "in 'response {3}, {4} ~ 0.98 * DENSITY + 0.02 * (uniform, uniform(0, LONGEST))'",
      spell_response(choice, level), spell_response(time, cell), place, choice.name, time.name);
}

std::string describe_zero(const InputInfo& input, double cell, const std::string& place) {
  const bool real = input.levels.names.empty();
  const std::string fix = real
                              ? fmt::format(
                                    "empty it to leave it unscored, or choose a density that covers it, such as "
                                    "'response {} ~ normal(MEAN, "
                                    "SD)'; a lognormal, gamma or beta gives none to 0, or if shifted to its delay, "
                                    "unless it is mixed with one that does",
                                    input.name)
                              : fmt::format("allow for lapses, as in 'response {} ~ 0.99 * (DISTRIBUTION) + 0.01 / {}'",
                                            input.name, input.levels.names.size());
  return fmt::format("the response {} has probability zero\n  where: {}\n  hint: check that cell, or {}",
                     spell_response(input, cell), place, fix);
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
  const ResponseInfo* const response = impossible_response(model, series, params, possible_rows);
  if (response == nullptr)
    return fmt::format("a response has probability zero\n  where: {}\n  hint: check that row", place);
  const OwnedSeries whole = with_computed_inputs(model, series, params);
  const auto cell = [&](int input) { return (*whole.columns()[info.first_column(input)])[possible_rows]; };
  const int own = response->input;
  if (response->partner < 0) return describe_zero(info.inputs[own], cell(own), place);
  const int time = info.responses[response->partner].input;
  return describe_zero_pair(info.inputs[own], cell(own), info.inputs[time], cell(time), place);
}

}  // namespace hunch
