// Models written by hand, so that fitting is tested apart from the compiler. A row has a covariate x and a response y.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <span>

#include "runtime/analysis/fit/fit.hpp"
#include "runtime/optimise/draws.hpp"

namespace hunch::test {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A tiny imaginary step in a parameter gives the exact derivative.
using Number = std::complex<double>;
/// The log probability of y; NaN where the parameters are impossible.
using RowScore = Number (*)(const Number* params, double x, double y);

inline Number log_normal(Number y, Number mean, Number sd) {
  return -(y - mean) * (y - mean) / (2.0 * sd * sd) - std::log(sd) - std::log(2 * std::numbers::pi) / 2;
}

inline Number log_bernoulli(double y, Number p) { return std::log(y == 1 ? p : 1.0 - p); }

template <RowScore score, std::size_t size>
void run_by_hand(kernel::Run& run) {
  const kernel::Series& series = *run.series;
  run.fault = {};
  for (std::size_t by = 0; by < (run.gradient != nullptr ? size : 1); ++by) {
    std::array<Number, size> params;
    std::copy_n(run.params, size, params.begin());
    params.at(by) += Number(0, 1e-100);
    Number sum;
    kernel::Tally tally;
    for (long row = 0; row < series.rows; ++row) {
      if (std::isnan(series.columns[1][row]) || (series.marks[row] & kernel::mark::held_out) != 0) continue;
      const Number term = score(params.data(), series.columns[0][row], series.columns[1][row]);
      if (std::isnan(term.real()) && run.fault.site < 0) run.fault = {0, row};
      sum += term;
      tally = {tally.count + 1, tally.fingerprint + static_cast<double>(row)};
    }
    run.loglik = sum.real();
    if (run.gradient != nullptr) run.gradient[by] = sum.imag() * 1e100;
    if (run.tallies != nullptr) run.tallies[0] = tally;
  }
}

inline ParamInfo param(const std::string& name, double lower, double upper, double value,
                       std::optional<PriorInfo> prior = {}) {
  return {name, name, lower, upper, value, prior, true, name == "sd"};
}

enum class Response : std::uint8_t { real, binary };

template <RowScore score, int width = 4, class... Params>
Model hand_model(Response response, Params... params) {
  ModelInfo info{.name = "m", .inputs = {{"x", {"x"}}, {"y", {"y"}}}, .params = {params...}, .responses = {{1}}};
  if (response == Response::binary) info.inputs[1].levels.names = {"0", "1"};
  info.sites = {{"m.hunch:3:1", "", "the precision is not positive"}};
  const auto evaluate = [](void*, kernel::Run* const* runs, int count) {
    for (kernel::Run* const run : std::span(runs, count)) run_by_hand<score, sizeof...(Params)>(*run);
    return true;
  };
  return {info, [=](Purpose, Lanes) {
            return kernel::Entry{width, []() -> void* { return new int; },
                                 [](void* memory) { delete static_cast<int*>(memory); }, evaluate};
          }};
}

inline FitSubject subject_of(std::vector<double> y, std::vector<double> x = {}, const std::string& name = "s") {
  x.resize(y.size());
  const std::vector<unsigned char> marks(y.size());
  return {name, OwnedSeries({make_column(std::move(x)), make_column(std::move(y))}, marks)};
}

inline Fit fit_one(const Model& model, const FitSubject& subject, const FitOptions& options = {}) {
  return fit_subjects(model, {&subject, 1}, options).front();
}

/// `ones` of them first, and then zeros.
inline std::vector<double> flips(int ones, int zeros) {
  std::vector<double> y(ones, 1);
  y.resize(ones + zeros);
  return y;
}

inline Number coin(const Number* p, double, double y) { return log_bernoulli(y, p[0]); }
inline Number gaussian(const Number* p, double, double y) { return log_normal(y, p[0], p[1]); }
inline Number unit_gaussian(const Number* p, double, double y) { return log_normal(y, p[0], 1); }
inline Number logistic(const Number* p, double x, double y) {
  return -std::log(1.0 + std::exp((1 - 2 * y) * (p[0] + p[1] * x)));
}

}  // namespace hunch::test
