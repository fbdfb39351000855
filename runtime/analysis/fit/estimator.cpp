#include "runtime/analysis/fit/estimator.hpp"

#include <algorithm>
#include <utility>

#include "runtime/optimise/explore.hpp"
#include "runtime/optimise/steps.hpp"

namespace hunch {
namespace {

constexpr long fewest_searches_on_a_face = 16;
/// Steps that are all this far below the best log likelihood leave its curvature a fair guide.
constexpr double distant_steps = 10;

std::vector<Coordinate> axes_to_search(const FreeParams& free, const FitOptions& options) {
  std::vector<Coordinate> axes;
  for (std::size_t i = 0; i < free.size(); ++i) {
    const FreeParam& param = free[i];
    axes.push_back(options.group      ? Coordinate::in_group(param, options.group->mean[i], options.group->sd[i])
                   : options.jacobian ? Coordinate::on_line(param)
                                      : Coordinate::declared(param));
  }
  return axes;
}

}  // namespace

Estimator::Estimator(const Model& model, const FitOptions& options)
    : model_(model),
      options_(options),
      likelihood_(model, options),
      posterior_(likelihood_, axes_to_search(likelihood_.free(), options)) {}

void Estimator::use(const FitSubject& subject, const OwnedSeries& series) {
  subject_ = &subject;
  likelihood_.use(subject, series);
}

/// Log likelihood plus log prior, or -inf.
double Estimator::score(const Estimate& estimate) const {
  double sum = estimate.account.loglik;
  if (!estimate.account.fault.empty() || !std::isfinite(sum)) return -optimise::impossible;
  const std::vector<double> values = free().values(estimate.params);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Coordinate& axis = posterior_.axes()[i];
    if (!axis.prior().flat()) sum += axis.log_prior(values[i]).value;
  }
  return sum;
}

optimise::Indices Estimator::step_suspects() const {
  optimise::Indices axes;
  for (std::size_t i = 0; i < free().size(); ++i) {
    if (free()[i].stepped) axes.push_back(i);
  }
  return axes;
}

std::optional<Estimate> Estimator::search(std::span<const double> hint, optimise::Draws& draws) {
  if (free().empty()) {
    Estimate estimate{.params = free().params({}), .account = likelihood_.account({})};
    return std::isfinite(score(estimate)) ? std::optional(std::move(estimate)) : std::nullopt;
  }
  optimise::Starts starts{
      .given = {posterior_.coordinates(free().declared())},
      .place = [&](std::size_t axis, double p, long index) { return posterior_.axes()[axis].start(p, index); },
      .searches = options_.starts};
  if (!hint.empty()) starts.given.insert(starts.given.begin(), posterior_.coordinates(hint));
  (void)posterior_.take_steep_bounds();
  std::vector<optimise::Point> ends;
  std::vector<optimise::Point> minima = optimise::explore(posterior_, starts, draws, &ends);
  if (minima.empty()) return std::nullopt;
  for (optimise::Point& point : minima) point = wake_sticks(point);
  for (optimise::Point& point : ends) point = wake_sticks(point);
  std::ranges::stable_sort(minima, {}, &optimise::Point::cost);
  Estimate estimate{.rivals = {minima.begin() + 1, minima.end()}};
  optimise::Point best = minima[0];
  const optimise::Indices suspects = step_suspects();
  const auto has_steps = [&](const optimise::Vector& at) {
    return !optimise::find_steps(posterior_, at, suspects, starts).empty();
  };
  if (has_steps(best.at) || has_steps(starts.given.back())) {
    best = optimise::search_steps(posterior_, best, suspects, starts, draws);
    estimate.stepped = optimise::find_steps(posterior_, best.at, suspects, starts, best.cost + distant_steps);
  }
  if (estimate.stepped.empty()) {
    ends.insert(ends.end(), estimate.rivals.begin(), estimate.rivals.end());
    estimate.optima = optimise::separate_minima(posterior_, best, ends);
    if (!estimate.optima.empty() && estimate.optima[0].cost < best.cost - 0.001) {
      ends = std::exchange(estimate.optima, {});
      std::swap(best, ends[0]);
      estimate.optima = optimise::separate_minima(posterior_, best, ends);
    }
  }
  estimate.best = optimise::polish(posterior_, best, draws);
  estimate.steep_bounds = posterior_.take_steep_bounds();
  take_bounds(estimate);
  return estimate;
}

/// After a stick of 1 the later ones have no slope, so a search may stop there although some later entry would gain
/// from mass. This points the later sticks at each entry in turn, and goes on wherever the stick then pulls inward.
optimise::Point Estimator::wake_sticks(optimise::Point point) {
  const optimise::Box& box = posterior_.box();
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    if (free()[axis].later_sticks == 0 || point.at[axis] < box.upper[axis]) continue;
    std::vector<optimise::Point> corners{{point.at}};
    for (std::size_t later = axis + 1; later < box.size() && free()[later].simplex == free()[axis].simplex; ++later) {
      corners.push_back(corners.back());
      corners[corners.size() - 2].at[later] = box.upper[later];
      corners.back().at[later] = box.lower[later];
    }
    posterior_.evaluate_all(corners);
    for (const optimise::Point& corner : corners) {
      if (!corner.possible() || corner.slope[axis] <= 0) continue;
      optimise::Point end = optimise::descend(posterior_, corner).point;
      if (end.cost < point.cost - 1e-6) return wake_sticks(std::move(end));
    }
  }
  return point;
}

/// The search stops just short of the bounds. Each that it got to is taken, if that is no worse.
void Estimator::take_bounds(Estimate& estimate) {
  const optimise::Point& point = estimate.best.point;
  const auto score_at = [&](std::span<const double> values) {
    estimate.params = free().params(values);
    estimate.account = likelihood_.account(values);
    return score(estimate);
  };
  const std::vector<double> inside = posterior_.values(point.at);
  std::vector<double> values = inside;
  std::vector<Bound> reached;
  for (std::size_t i = 0; i < free().size() && !options_.on_line(); ++i) {
    const double bound = posterior_.axes()[i].nearer_bound(point.at[i]);
    if (!posterior_.box().on_side(point, i) || std::isinf(bound)) continue;
    values[i] = bound;
    reached.push_back({i, bound, point});
  }
  const double enough = -point.cost - 1e-9 - point.noise();
  double found = score_at(values);
  if (!reached.empty() && !(found >= enough)) {
    values = inside;
    for (const Bound& bound : reached) {
      values[bound.axis] = bound.value;
      if (reached.size() == 1 || !(score_at(values) >= enough)) values[bound.axis] = inside[bound.axis];
    }
    found = score_at(values);
  }
  // A jump means that the other parameters are no longer at their best.
  if (std::isinf(found) || found < enough + steep_gain) return;
  for (Bound& bound : reached) {
    std::erase_if(estimate.steep_bounds,
                  [&](const Bound& other) { return other.axis == bound.axis && other.value == bound.value; });
    estimate.steep_bounds.push_back(std::move(bound));
  }
}

std::optional<Face> Estimator::search_faces(const Estimate& inside, optimise::Draws& draws) const {
  std::optional<Face> best;
  while (!options_.on_line()) {
    const Estimator& from = best ? *best->estimator : *this;
    const Estimate& known = best ? best->estimate : inside;
    std::optional<Face> better;
    for (const Bound& bound : known.steep_bounds) {
      const FreeParam& param = from.free()[bound.axis];
      // A spread that runs to its bound has collapsed, which is reported as such.
      if (param.response_sd) continue;
      // Where the prior is zero, no likelihood can win.
      const Coordinate& axis = from.posterior_.axes()[bound.axis];
      if (!axis.prior().flat() && axis.log_prior(bound.value).value == -optimise::impossible) continue;
      FitOptions held = from.options_;
      held.on_bounds[param.index] = bound.value;
      held.starts = std::max(fewest_searches_on_a_face, options_.starts / 8);
      const std::vector<double> hint = from.free().params(from.posterior_.values(bound.beside.at));
      auto estimator = std::make_unique<Estimator>(model_, held);
      estimator->use(*subject_, likelihood_.series());
      std::optional<Estimate> found = estimator->search(estimator->free().values(hint), draws);
      if (!found || !(score(*found) > score(better ? better->estimate : known) - 1e-9)) continue;
      better = {std::move(estimator), std::move(*found)};
    }
    if (!better) break;
    best = std::move(better);
  }
  return best;
}

}  // namespace hunch
