#include "runtime/analysis/fit/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/analysis/fit/impossible.hpp"

namespace hunch {
namespace {

constexpr double log_of_zero = -std::numeric_limits<double>::infinity();

double loglik_if_possible(const kernel::Run& run) {
  return run.fault.site < 0 && std::isfinite(run.loglik) ? run.loglik : log_of_zero;
}

}  // namespace

Likelihood::Likelihood(const Model& model, const FitOptions& options, FreeParams::Rows rows)
    : model_(model), free_(model.info(), options, rows) {}

void Likelihood::use(const FitSubject& subject, OwnedSeries series) {
  subject_ = &subject;
  series_ = std::move(series);
}

void Likelihood::prepare_runs(std::span<const double> values, std::size_t count) {
  const std::size_t width = model_.info().params.size();
  runs_.resize(count);
  params_.resize(count * width);
  for (std::size_t run = 0; run < count; ++run) {
    const std::span params = std::span(params_).subspan(run * width, width);
    free_.place(values.subspan(run * free_.size(), free_.size()), params);
    free_.break_sticks(params);
    runs_[run] = {.series = &series_->series(), .params = params.data()};
  }
}

Evaluator& Likelihood::gradients() {
  if (!gradients_) gradients_.emplace(model_, Purpose::gradient, Lanes::points).want_slopes(free_.moved());
  return *gradients_;
}

void Likelihood::run_gradients(std::span<const double> values, std::size_t count) {
  const std::size_t width = model_.info().params.size();
  prepare_runs(values, count);
  slopes_.assign(params_.size(), 0);
  for (std::size_t run = 0; run < count; ++run) runs_[run].gradient = slopes_.data() + run * width;
  gradients().evaluate(runs_);
  placed_.resize(width);
  for (std::size_t run = 0; run < count && !free_.rows().empty(); ++run) {
    free_.place(values.subspan(run * free_.size(), free_.size()), placed_);
    free_.pull_back(placed_, {runs_[run].gradient, width});
  }
}

void Likelihood::evaluate(std::span<const double> values, std::span<double> logliks, std::span<double> slopes) {
  const std::size_t size = free_.size();
  run_gradients(values, logliks.size());
  for (std::size_t run = 0; run < logliks.size(); ++run) {
    logliks[run] = loglik_if_possible(runs_[run]);
    for (std::size_t i = 0; i < size; ++i) slopes[run * size + i] = runs_[run].gradient[free_[i].index];
  }
  for (std::size_t cell = 0; cell < slopes.size(); ++cell) {
    const std::size_t run = cell / size;
    if (std::isfinite(slopes[cell]) || logliks[run] == log_of_zero) continue;
    slopes[cell] = differenced_slope(values.subspan(run * size, size), cell % size, logliks[run]);
  }
}

void Likelihood::evaluate(std::span<const double> values, std::span<double> logliks) {
  if (!logliks_) logliks_.emplace(model_, Purpose::loglik, Lanes::points);
  prepare_runs(values, logliks.size());
  logliks_->evaluate(runs_);
  std::ranges::transform(runs_, logliks.begin(), loglik_if_possible);
}

/// For where the chain rule meets 0 × ∞, as in the square root of something that is always zero.
double Likelihood::differenced_slope(std::span<const double> values, std::size_t index, double loglik) {
  const ParamInfo& param = free_[index];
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
  const bool is_apart = accounts_apart(model_.info(), free_);
  if (is_apart && !accounts_) accounts_.emplace(model_, Purpose::summaries, Lanes::one);
  const std::vector<double> params = free_.params(values);
  std::vector<double> slopes(params.size());
  Account result{.tallies = std::vector<kernel::Tally>(model_.info().responses.size()),
                 .summaries = std::vector<double>(model_.info().summaries.size())};
  kernel::Run run{.series = &series_->series(),
                  .params = params.data(),
                  .gradient = slopes.data(),
                  .tallies = result.tallies.data(),
                  .summaries = result.summaries.data()};
  (is_apart ? *accounts_ : gradients()).evaluate({&run, 1});
  result.loglik = run.loglik;
  result.out_of_iterations = run.out_of_iterations;
  if (run.fault.site >= 0) result.fault = model_.explain(run, name_row(*subject_, run.fault.row));
  return result;
}

std::string Likelihood::why_impossible(std::span<const double> values) const {
  return explain_impossible(model_, *subject_, *series_, free_.params(values));
}

}  // namespace hunch
