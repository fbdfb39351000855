#include "runtime/analysis/fit/likelihood.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace hunch {
namespace {

constexpr double log_of_zero = -std::numeric_limits<double>::infinity();

double loglik_if_possible(const kernel::Run& run) {
  return run.fault.site < 0 && std::isfinite(run.loglik) ? run.loglik : log_of_zero;
}

}  // namespace

Likelihood::Likelihood(const Model& model, const FitOptions& options)
    : model_(model), free_(free_params(model.info(), options)) {
  for (std::size_t i = 0; i < model.info().params.size(); ++i) {
    const double declared = model.info().params[i].value;
    defaults_.push_back(i < options.fixed.size() ? options.fixed[i].value_or(declared) : declared);
  }
}

void Likelihood::use(const FitSubject& subject, OwnedSeries series) {
  subject_ = &subject;
  series_ = std::move(series);
}

std::vector<double> Likelihood::all_params(std::span<const double> values) const {
  std::vector<double> params = defaults_;
  for (std::size_t i = 0; i < free_.size(); ++i) params[free_[i]] = values[i];
  return params;
}

void Likelihood::run_gradients(std::span<const double> values, std::size_t count) {
  if (!gradients_) gradients_.emplace(model_, Purpose::gradient, Lanes::points);
  const std::size_t width = defaults_.size();
  runs_.resize(count);
  params_.resize(count * width);
  slopes_.assign(count * width, 0);
  for (std::size_t run = 0; run < count; ++run) {
    double* const params = params_.data() + run * width;
    std::ranges::copy(defaults_, params);
    for (std::size_t i = 0; i < free_.size(); ++i) params[free_[i]] = values[run * free_.size() + i];
    runs_[run] = {.series = &series_->series(), .params = params, .gradient = slopes_.data() + run * width};
  }
  gradients_->evaluate(runs_);
}

void Likelihood::evaluate(std::span<const double> values, std::span<double> logliks, std::span<double> slopes) {
  const std::size_t size = free_.size();
  run_gradients(values, logliks.size());
  for (std::size_t run = 0; run < logliks.size(); ++run) {
    logliks[run] = loglik_if_possible(runs_[run]);
    for (std::size_t i = 0; i < size; ++i) slopes[run * size + i] = runs_[run].gradient[free_[i]];
  }
  for (std::size_t cell = 0; cell < slopes.size(); ++cell) {
    const std::size_t run = cell / size;
    if (std::isfinite(slopes[cell]) || logliks[run] == log_of_zero) continue;
    slopes[cell] = differenced_slope(values.subspan(run * size, size), cell % size, logliks[run]);
  }
}

/// For where the chain rule meets 0 × ∞, as in the square root of something that is always zero.
double Likelihood::differenced_slope(std::span<const double> values, std::size_t index, double loglik) {
  const ParamInfo& param = model_.info().params[free_[index]];
  const double centre = values[index];
  const double step = 1e-5 * (std::abs(centre) + 1e-2 * std::min(1.0, param.upper - param.lower));
  const auto probe = [&](double value) {
    std::vector<double> moved(values.begin(), values.end());
    moved[index] = std::clamp(value, param.lower, param.upper);
    const double found = at(moved);
    return found == log_of_zero ? std::pair(centre, loglik) : std::pair(moved[index], found);
  };
  const auto [left, at_left] = probe(centre - step);
  const auto [right, at_right] = probe(centre + step);
  return left == right ? 0 : (at_right - at_left) / (right - left);
}

double Likelihood::at(std::span<const double> values) {
  if (free_.empty()) {
    const Account whole = account(values);
    return whole.fault.empty() && std::isfinite(whole.loglik) ? whole.loglik : log_of_zero;
  }
  run_gradients(values, 1);
  return loglik_if_possible(runs_[0]);
}

Likelihood::Account Likelihood::account(std::span<const double> values) {
  if (!accounts_) accounts_.emplace(model_, Purpose::summaries, Lanes::one);
  const std::vector<double> params = all_params(values);
  Account result{.tallies = std::vector<kernel::Tally>(model_.info().responses.size()),
                 .summaries = std::vector<double>(model_.info().summaries.size())};
  kernel::Run run{.series = &series_->series(),
                  .params = params.data(),
                  .tallies = result.tallies.data(),
                  .summaries = result.summaries.data()};
  accounts_->evaluate({&run, 1});
  result.loglik = run.loglik;
  if (run.fault.site >= 0) result.fault = model_.explain(run, where(run.fault.row));
  return result;
}

std::string Likelihood::where(long row) const {
  if (row < 0) return fmt::format("subject '{}'", subject_->name);
  const std::string place = fmt::format("subject '{}', row {}", subject_->name, row + 1);
  return subject_->where ? fmt::format("{} ({})", place, subject_->where(row)) : place;
}

std::string Likelihood::impossible_response(std::span<const double> values, long row) const {
  const ModelInfo& info = model_.info();
  std::size_t response = 0;
  if (info.responses.size() > 1) {
    const std::vector<double> params = all_params(values);
    const std::size_t width = 2 * info.responses.size();
    std::vector<double> lines(series_->rows() * width);
    kernel::Run run{.series = &series_->series(), .params = params.data(), .lines = {lines.data(), series_->rows()}};
    Evaluator(model_, Purpose::predictions, Lanes::one).evaluate({&run, 1});
    while (response < info.responses.size() && lines[row * width + 2 * response] != log_of_zero) ++response;
    if (response == info.responses.size()) return "on this row";
  }
  const int index = info.responses[response].input;
  const InputInfo& input = info.inputs[index];
  const double cell = (*series_->columns()[info.first_column(index)])[row];
  if (input.levels.names.empty() || std::isnan(cell)) return fmt::format("{} = {}", input.name, cell);
  return fmt::format("{} = {}", input.name, input.levels.names[static_cast<std::size_t>(cell)]);
}

std::string Likelihood::why_impossible(std::span<const double> values) {
  if (std::string fault = account(values).fault; !fault.empty()) return fault;
  // No check failed, so a response scored -inf. Scoring fewer and fewer rows finds the first.
  const OwnedSeries whole = *series_;
  long possible_rows = 0;
  for (long impossible_rows = whole.rows(); possible_rows + 1 < impossible_rows;) {
    const long middle = (possible_rows + impossible_rows) / 2;
    std::vector<bool> unscored(whole.rows());
    for (long row = 0; row < whole.rows(); ++row) {
      unscored[row] = row >= middle || (whole.marks()[row] & kernel::mark::held_out) != 0;
    }
    series_ = whole.holding_out(unscored);
    (at(values) == log_of_zero ? impossible_rows : possible_rows) = middle;
  }
  series_ = whole;
  return fmt::format(
      "the response {} has probability zero\n  where: {}\n  hint: check that cell, or allow for lapses, "
      "so that every response has some probability; a lognormal or gamma gives none to 0",
      impossible_response(values, possible_rows), where(possible_rows));
}

}  // namespace hunch
