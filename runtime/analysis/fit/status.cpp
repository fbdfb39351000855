#include "runtime/analysis/fit/status.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include "runtime/model/words.hpp"

namespace hunch {
namespace {

using optimise::Indices;
using optimise::Matrix;
using optimise::Minimum;
using optimise::Vector;

std::string listed_params(const FreeParams& free, const Indices& axes) {
  std::vector<std::string> names;
  for (const auto axis : axes) names.push_back(free[axis].name);
  return spoken_list(names);
}

/// The sets of axes along which the likelihood, leaving the priors aside, is level.
std::vector<Indices> unconstrained_sets(const Posterior& posterior, const Minimum& minimum, const Indices& ignored) {
  Indices loose = optimise::loose_coordinates(posterior, minimum.point);
  for (const std::size_t axis : ignored) std::erase(loose, axis);
  Vector spans = posterior.values(minimum.point.at);
  Vector slope = posterior.data_slope(minimum.point);
  for (std::size_t i = 0; i < spans.size(); ++i) {
    // A prior is there to settle what the data leaves loose, so under one only utter silence counts.
    spans[i] = posterior.axes()[i].span(spans[i]) * (posterior.axes()[i].weighted() ? 30 : 1);
    slope[i] *= spans[i];
  }
  auto sets = optimise::level_sets(optimise::part(optimise::scaled(posterior.data_hessian(minimum), spans), loose),
                                   optimise::part(slope, loose));
  for (Indices& set : sets) {
    for (std::size_t& axis : set) axis = loose[axis];
  }
  return sets;
}

/// Of the parameters that are neither on a bound nor `ignored`, with the others held where they are. Those of a
/// simplex's entries follow from its sticks' by the delta method.
void add_standard_errors(const ModelInfo& info, const FreeParams& free, const Posterior& posterior,
                         const Minimum& minimum, const Indices& ignored, Fit& fit) {
  Indices inside;
  for (std::size_t i = 0; i < free.size(); ++i) {
    if (!posterior.box().on_side(minimum.point, i) && std::ranges::count(ignored, i) == 0) inside.push_back(i);
  }
  const Matrix& hessian = minimum.curvature.hessian;
  const auto spread = optimise::spread_of(optimise::part(hessian, inside));
  const Matrix by_reach = optimise::part(optimise::scaled(hessian, posterior.reach(minimum.point.at)), inside);
  if (!spread || !optimise::level_sets(by_reach, Vector(inside.size())).empty()) return;
  const std::vector<double> values = posterior.values(minimum.point.at);
  for (const int index : free.estimated()) {
    const double estimate = fit.params[index];
    if (info.params[index].simplex >= 0 && std::min(estimate, 1 - estimate) < least_entry) continue;
    Vector slopes = free.derivatives(index, values);
    for (std::size_t i = 0; i < slopes.size(); ++i) slopes[i] *= posterior.axes()[i].value(minimum.point.at[i]).slope;
    slopes = optimise::part(slopes, inside);
    const double variance = optimise::scaled(spread->covariance, slopes).sum();
    if (variance > 0) fit.se[index] = std::sqrt(variance);
  }
  Indices entangled;
  for (std::size_t i = 0; i < inside.size(); ++i) {
    // Its multiple correlation with the others is above 0.995.
    if (spread->covariance(i, i) * hessian(inside[i], inside[i]) > 100) entangled.push_back(inside[i]);
  }
  if (entangled.size() > 1 && fit.status != FitStatus::flat) {
    fit.notes.push_back(fmt::format("{} trade off almost perfectly, so the data says little about each alone",
                                    listed_params(free, entangled)));
  }
}

void lower_status(Fit& fit, FitStatus status, std::string note) {
  fit.status = std::min(fit.status, status);
  fit.notes.push_back(std::move(note));
}

/// The real responses that were scored.
struct RealResponses {
  double fewest = optimise::impossible;  ///< The lowest count of any.
  bool constant = false;                 ///< Whether any never varies.
  /// The log likelihood of Gaussians as wide as the cells are spread or, if they never vary, as they are large.
  double plain_loglik = 0;
};

RealResponses real_responses(const ModelInfo& info, const OwnedSeries& series, const Fit& fit) {
  RealResponses real;
  for (std::size_t r = 0; r < info.responses.size(); ++r) {
    const int input = info.responses[r].input;
    if (!info.inputs[input].levels.names.empty() || fit.tallies[r].count == 0) continue;
    double count = 0, mean = 0, squares = 0;
    for (const double cell : *series.columns()[info.first_column(input)]) {
      if (std::isnan(cell)) continue;
      const double off = cell - mean;
      mean += off / ++count;
      squares += off * (cell - mean);
    }
    const double size = squares > 0 ? std::sqrt(squares / count) : mean == 0 ? 1 : std::abs(mean);
    real.fewest = std::min(real.fewest, fit.tallies[r].count);
    real.constant = real.constant || squares == 0;
    real.plain_loglik -= fit.tallies[r].count * (std::log(size) + (std::log(2 * std::numbers::pi) + 1) / 2);
  }
  return real;
}

}  // namespace

void judge_bound(const ModelInfo& info, const FreeParams& free, int index, bool lower, Fit& fit) {
  const auto note = [&](int which, const char* side) {
    lower_status(fit, FitStatus::at_bound, fmt::format("{} is at its {} bound", info.params[which].name, side));
  };
  if (free.is_idle(index, fit.params)) return;
  if (lower || info.params[index].simplex < 0) return note(index, lower ? "lower" : "upper");
  for (const int entry : free.row_of(index)) {
    if (entry > index) note(entry, "lower");
  }
}

void judge_minimum(const ModelInfo& info, const FreeParams& free, const Posterior& posterior, const Minimum& minimum,
                   Fit& fit, const Indices& stepped) {
  if (!stepped.empty()) {
    fit.notes.push_back(fmt::format(
        "the likelihood has steps in {}, so the estimate is one point of the best step, with no standard error",
        listed_params(free, stepped)));
  }
  if (!minimum.converged) {
    lower_status(fit, FitStatus::not_converged,
                 "the search stopped while the fit could still improve; try narrower bounds, or priors");
  }
  const Vector slope = posterior.data_slope(minimum.point);
  const std::vector<double> values = free.values(fit.params);
  Indices ignored = stepped;
  for (std::size_t i = 0; i < free.size(); ++i) {
    const FreeParam& param = free[i];
    const bool idle = free.is_idle(param.index, fit.params);
    if (idle) ignored.push_back(i);
    if (idle || !posterior.box().on_side(minimum.point, i)) continue;
    judge_bound(info, free, param.index, minimum.point.at[i] <= posterior.box().lower[i], fit);
    const double sliver = values[i] - posterior.axes()[i].nearer_bound(minimum.point.at[i]);
    if (param.response_sd || std::isinf(sliver) || slope[i] * sliver < optimise::level_change) continue;
    lower_status(
        fit, FitStatus::not_converged,
        fmt::format("the best {0} lies nearer to its bound than the search goes, but not on it; move the bound "
                    "inward, or fit the log or logit of {0}",
                    param.name));
  }
  std::ranges::sort(ignored);
  if (minimum.curvature.shape == optimise::Shape::cliff) {
    lower_status(fit, FitStatus::at_bound,
                 "the best values border on impossible ones, so there are no standard errors");
  } else if (minimum.curvature.shape == optimise::Shape::creased &&
             !std::ranges::includes(ignored, minimum.curvature.rough)) {
    fit.notes.emplace_back(
        "the likelihood has a kink, a step or a spike at the best values, so there are no standard errors");
  } else if (minimum.converged) {
    for (const Indices& set : unconstrained_sets(posterior, minimum, ignored)) {
      const std::string names = listed_params(free, set);
      lower_status(fit, FitStatus::flat,
                   set.size() == 1 ? fmt::format("the data does not constrain {}", names)
                                   : fmt::format("{} only matter together; fix one with --set", names));
    }
    add_standard_errors(info, free, posterior, minimum, ignored, fit);
  }
}

void judge_optima(const FreeParams& free, const Posterior& posterior, const optimise::Point& best,
                  std::vector<optimise::Point> others, Fit& fit) {
  constexpr double close_gap = 3;
  const bool flat = fit.status == FitStatus::flat;
  // The points of one level valley look like separate optima if it is curved.
  if (flat) std::erase_if(others, [&](const auto& other) { return other.cost < best.cost + optimise::level_change; });
  fit.n_optima = static_cast<double>(others.size() + 1);
  if (!others.empty()) fit.runner_up = std::max(0.0, others[0].cost - best.cost);
  Indices hidden;
  for (std::size_t i = 0; i < free.size() && !flat; ++i) {
    const double estimate = fit.params[free[i].index];
    const double se = fit.se[free[i].index];
    const auto surprises = [&](const optimise::Point& other) {
      const double gap = other.cost - best.cost;
      const double off = std::abs(free.params(posterior.values(other.at))[free[i].index] - estimate);
      // At that distance the standard error would claim a fall of (off / se)² / 2.
      return gap < close_gap &&
             (std::isnan(se) ? off > 0.1 * posterior.axes()[i].span(estimate) : std::pow(off / se, 2) / 2 > gap + 4.5);
    };
    if (std::ranges::any_of(others, surprises)) hidden.push_back(i);
  }
  if (hidden.empty()) return;
  fit.notes.push_back(
      fmt::format("{}another optimum fits almost as well (see runner_up) with a very different {}, which no standard "
                  "error shows; 'hunch sample' weighs both",
                  warning_mark, listed_params(free, hidden)));
}

void judge_collapse(const ModelInfo& info, const FreeParams& free, const Posterior& posterior, const Minimum& minimum,
                    const OwnedSeries& series, Fit& fit) {
  const RealResponses real = real_responses(info, series, fit);
  if (std::isinf(real.fewest)) return;
  const Vector slope = posterior.data_slope(minimum.point);
  Indices spreads, pressed;
  bool unbounded = false;
  for (std::size_t i = 0; i < free.size(); ++i) {
    const FreeParam& param = free[i];
    if (!param.response_sd) continue;
    spreads.push_back(i);
    // With nothing left to explain, each response gains 1 for each factor of e by which the spread shrinks. The
    // parameter may be the spread, a power of it, or its log.
    const double size = std::abs(posterior.axes()[i].value(minimum.point.at[i]).value);
    const double pull = std::abs(slope[i]) * (param.lower < 0 ? std::max(size, 1.0) : size) / real.fewest;
    const bool shrinks = (slope[i] > 0) == (minimum.point.at[i] <= posterior.box().lower[i]);
    if (!shrinks || !posterior.box().on_side(minimum.point, i)) continue;
    // A term of a mixture needs only one response to shrink onto, and gains from it even in the sliver by the bound.
    const double bound = posterior.axes()[i].nearer_bound(minimum.point.at[i]);
    const bool spikes = (bound == 0 || std::isinf(bound)) && std::abs(slope[i]) * size > 0.25;
    unbounded = unbounded || spikes;
    if (pull > 0.25 || spikes) pressed.push_back(i);
  }
  const double log_narrowing = (fit.loglik - real.plain_loglik) / static_cast<double>(fit.n_responses);
  const bool held = !pressed.empty() && (unbounded || real.constant || log_narrowing > std::log(2));
  const bool vanished = !spreads.empty() && log_narrowing > std::log(real.constant ? 1e2 : 1e6);
  fit.collapsed = held || vanished;
  if (!fit.collapsed) return;
  lower_status(
      fit, pressed.empty() ? FitStatus::not_converged : FitStatus::at_bound,
      fmt::format("the response's spread ({}) runs toward zero{}, so the log likelihood measures only how "
                  "far it may go; leave the subject out, or bound the spread at the resolution of the responses",
                  listed_params(free, pressed.empty() ? spreads : pressed),
                  real.constant ? " on a response that never varies" : ""));
}

}  // namespace hunch
