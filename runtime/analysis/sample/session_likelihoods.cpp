#include "runtime/analysis/sample/session_likelihoods.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/analysis/fit/likelihood.hpp"

namespace hunch {
namespace {

Lanes lanes_of_study(const GroupModel& model) {
  return model.study().sessions.size() >= 3 ? Lanes::subjects : Lanes::one;
}

bool is_possible(const kernel::Run& run) { return run.fault.site < 0 && std::isfinite(run.loglik); }

/// As Link::from_line, for a whole column, into every `stride`th parameter. False if any is not finite.
bool leave_line(Link link, std::span<const double> zs, double* params, std::size_t stride, double* stretches) {
  const double width = link.upper - link.lower;
  if (std::isinf(width)) {
    for (std::size_t n = 0; n < zs.size(); ++n) {
      const Sloped x = link.from_line(zs[n]);
      params[n * stride] = x.value;
      stretches[n] = x.slope;
    }
  } else {
    for (std::size_t n = 0; n < zs.size(); ++n) stretches[n] = std::exp(-std::abs(zs[n]));
    // Measured from the nearer bound, which is looked up: a branch on the sign would often be mispredicted.
    const std::array bounds{link.upper, link.lower};
    for (std::size_t n = 0; n < zs.size(); ++n) {
      const double rest = 1 / (1 + stretches[n]), distance = width * stretches[n] * rest;
      params[n * stride] = bounds[std::signbit(zs[n]) ? 1 : 0] - std::copysign(distance, zs[n]);
      stretches[n] = distance * rest;
    }
  }
  return std::isfinite(sample::sum_over(zs.size(), [=](std::size_t n) { return params[n * stride]; }));
}

}  // namespace

SessionLikelihoods::SessionLikelihoods(const GroupModel& model)
    : model_(&model), stretches_(model.study().sessions.size(), model.params().size()) {
  if (!model.options().prior_only)
    evaluator_.emplace(model.model(), Purpose::gradient, lanes_of_study(model)).want_slopes(model.free().moved());
  for (std::size_t n = 0; n < stretches_.units; ++n) {
    params_.insert(params_.end(), model.held_values().begin(), model.held_values().end());
  }
  gradients_.resize(params_.size());
}

void SessionLikelihoods::choose_runs(std::span<const char> wanted) {
  const std::size_t width = model_->held_values().size();
  runs_.clear();
  sessions_.clear();
  for (std::size_t n = 0; n < stretches_.units; ++n) {
    const double* const params = params_.data() + n * width;
    const auto overflowed = [&](const SampledParam& param) { return !std::isfinite(params[param.index]); };
    if ((!wanted.empty() && wanted[n] == 0) || std::ranges::any_of(model_->params(), overflowed)) continue;
    runs_.push_back({.series = &model_->study().sessions[n].series.series(),
                     .params = params,
                     .gradient = gradients_.data() + n * width});
    sessions_.push_back(n);
  }
}

void SessionLikelihoods::evaluate(const sample::Columns& values, std::span<const char> wanted, sample::Scores& scores) {
  scores.slopes.zero();
  std::ranges::fill(scores.logliks, evaluator_ ? sample::log_zero : 0);
  if (!evaluator_) return;
  const std::vector<SampledParam>& sampled = model_->params();
  const std::size_t width = model_->held_values().size();
  bool finite = true;
  for (std::size_t j = 0; j < sampled.size(); ++j) {
    finite &= leave_line(sampled[j].link, {values[j], values.units}, &params_[sampled[j].index], width, stretches_[j]);
  }
  const FreeParams& free = model_->free();
  const bool has_sticks = !free.rows().empty();
  if (has_sticks) placed_ = params_;
  for (std::size_t n = 0; has_sticks && n < values.units; ++n) free.break_sticks({&params_[n * width], width});
  if (!finite || !wanted.empty() || runs_.size() < values.units) choose_runs(wanted);
  if (!runs_.empty()) evaluator_->evaluate(runs_);
  counts.all += static_cast<double>(runs_.size());
  for (std::size_t r = 0; r < runs_.size(); ++r) {
    const kernel::Run& run = runs_[r];
    const std::size_t n = sessions_[r];
    if (!is_possible(run)) {
      ++counts.impossible;
      continue;
    }
    scores.logliks[n] = run.loglik;
    if (has_sticks) free.pull_back({&placed_[n * width], width}, {run.gradient, width});
    bool differenced = false;
    for (std::size_t j = 0; j < sampled.size(); ++j) {
      double& slope = scores.slopes[j][n];
      slope = run.gradient[sampled[j].index] * stretches_[j][n];
      if (std::isfinite(slope)) continue;
      slope = difference(run, sampled[j], values[j][n]);
      differenced = true;
    }
    if (differenced) ++counts.differenced;
  }
}

/// For where the chain rule meets 0 × ∞. Any function of the place would leave the target as it is.
double SessionLikelihoods::difference(const kernel::Run& run, const SampledParam& param, double z) {
  const std::size_t width = model_->held_values().size();
  const double* const placed = placed_.empty() ? run.params : placed_.data() + (run.params - params_.data());
  std::vector<double> params(placed, placed + width), unused(width);
  const double step = 1e-7 * std::max(1.0, std::abs(z));
  params[param.index] = param.link.from_line(z + step).value;
  model_->free().break_sticks(params);
  kernel::Run probe{.series = run.series, .params = params.data(), .gradient = unused.data()};
  evaluator_->evaluate({&probe, 1});
  const double slope = (probe.loglik - run.loglik) / step;
  return is_possible(probe) && std::isfinite(slope) ? slope : 0;
}

void prepare_to_sample(const GroupModel& model) {
  if (!model.options().prior_only) model.model().prefetch(Purpose::gradient, lanes_of_study(model));
}

std::string why_impossible(const GroupModel& model, std::size_t session) {
  const Session& own = model.study().sessions[session];
  const FitSubject subject{model.study().name_of(own), own.series, own.where};
  Likelihood likelihood(model.model(), {.fixed = model.options().fixed});
  likelihood.use(subject, own.series);
  return likelihood.why_impossible(model.free().declared());
}

}  // namespace hunch
