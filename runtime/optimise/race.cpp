#include "runtime/optimise/race.hpp"

#include <algorithm>
#include <utility>

namespace hunch::optimise {
namespace {

/// Minima whose costs are closer than this count as one, so that a level valley does.
constexpr double same_cost = 0.005;

/// Whether the point lies near, up the side of the same bowl as `lower`: the cost between them is a parabola.
bool joins(const Point& point, const Point& lower, double near) {
  const double rise = point.cost - lower.cost;
  if (rise <= 0) return false;
  double upper_slope = 0, lower_slope = 0;
  for (std::size_t i = 0; i < point.at.size(); ++i) {
    const double step = point.at[i] - lower.at[i];
    if (std::abs(step) > near) return false;
    upper_slope += point.slope[i] * step;
    lower_slope += lower.slope[i] * step;
  }
  return upper_slope >= lower_slope && std::abs((upper_slope + lower_slope) / 2 - rise) <= 0.2 * rise;
}

bool lags(const Search& search, double lowest, double slow) {
  const double behind = search.best().cost - lowest;
  return behind > 0 && search.progress() < std::clamp(0.1 * behind, 1e-6, slow);
}

}  // namespace

void Race::enter(Point start, std::optional<Matrix> hessian) {
  searches_.emplace_back(objective_->box(), std::move(start), tolerance_, std::move(hessian));
}

void Race::advance() {
  step();
  retire();
}

void Race::step() {
  asked_.clear();
  asking_.clear();
  for (Search& search : searches_) {
    if (search.done()) continue;
    asked_.push_back(&search.ask());
    asking_.push_back(&search);
  }
  lend_spare_lanes();
  if (!asked_.empty()) objective_->evaluate(asked_);
  for (Search* const search : asking_) search->tell();
}

const End& Race::finish() {
  while (!searches_.empty()) advance();
  return ends_.front();
}

std::vector<Point> Race::finish_each() {
  while (!std::ranges::all_of(searches_, &Search::done)) step();
  std::vector<Point> points;
  points.reserve(searches_.size());
  for (const Search& search : searches_) points.push_back(search.best());
  return points;
}

/// Lanes that would idle measure curvature, first for the searches that have gone longest without.
void Race::lend_spare_lanes() {
  std::size_t spare = (usual_pack - asked_.size() % usual_pack) % usual_pack;
  while (spare > 0) {
    Search* neediest = nullptr;
    for (Search* const search : asking_) {
      const std::size_t wanted = search->probes_wanted();
      if (wanted == 0 || wanted > spare) continue;
      if (neediest == nullptr || search->unmeasured_steps() > neediest->unmeasured_steps()) neediest = search;
    }
    if (neediest == nullptr) return;
    spare -= neediest->probes_wanted();
    for (Point& probe : neediest->ask_probes()) asked_.push_back(&probe);
  }
}

void Race::retire() {
  // Where there are several minima, some may be close neighbours, or lie beyond a level stretch.
  const bool several = ends_.size() > 1;
  const double near = several ? 0.3 : 1;
  const double slow = several ? 0.002 : 0.02;
  for (const Search& search : searches_) lowest_ = std::min(lowest_, search.best().cost);
  for (auto search = searches_.begin(); search != searches_.end();) {
    const auto joined = [&](const Point& other) { return joins(search->best(), other, near); };
    const bool merged =
        std::ranges::any_of(ends_, joined, &End::point) || std::ranges::any_of(searches_, joined, &Search::best);
    // A search may rise by a rounding error, and must not then lag behind its own past.
    const bool ended = !merged && (search->done() || lags(*search, lowest_ + 4 * search->best().noise(), slow));
    if (ended) record(*search);
    search = merged || ended ? searches_.erase(search) : search + 1;
  }
}

void Race::record(const Search& search) {
  const double cost = search.best().cost;
  // One that was given up is known only as well as `lags` asks.
  const auto alike = [&](const End& other) {
    return std::abs(other.point.cost - cost) < same_cost + 0.1 * (cost - lowest_);
  };
  for (const End& other : ends_) {
    if (alike(other) && other.point.cost <= cost) return note_tie(search.best(), other.point);
  }
  for (const End& other : ends_) {
    if (alike(other)) note_tie(other.point, search.best());
  }
  std::erase_if(ends_, alike);
  const auto place = std::ranges::find_if(ends_, [&](const End& other) { return other.point.cost > cost; });
  ends_.insert(place, {search.best(), search.bowl()});
}

void Race::note_tie(const Point& dropped, const Point& kept) {
  const auto beaten = [&](const Point& point) { return point.cost > lowest_ + 10 * same_cost; };
  const auto beside = [&](const Point& other) { return (column(other.at) - column(dropped.at)).norm() < 0.1; };
  std::erase_if(ties_, beaten);
  if (beaten(dropped) || beside(kept) || std::ranges::any_of(ties_, beside) || ties_.size() >= usual_pack) return;
  ties_.push_back(dropped);
}

End descend(Objective& objective, Point start, std::optional<Matrix> hessian) {
  Race race(objective);
  race.enter(std::move(start), std::move(hessian));
  return race.finish();
}

}  // namespace hunch::optimise
