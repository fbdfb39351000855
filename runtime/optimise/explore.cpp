#include "runtime/optimise/explore.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

namespace hunch::optimise {
namespace {

constexpr long screened_per_search = 4;
constexpr long most_impossible_points = 4096;
/// Minima whose costs are closer than this count as one, so that a level valley does.
constexpr double same_cost = 0.005;

/// Whether the point lies a little way up the side of the same bowl as `lower`: the cost between them is a parabola.
bool joins(const Point& point, const Point& lower) {
  constexpr double near = 0.3;
  const double rise = point.cost - lower.cost;
  if (rise <= 0 || rise > 1) return false;
  double upper_slope = 0, lower_slope = 0;
  for (std::size_t i = 0; i < point.at.size(); ++i) {
    const double step = point.at[i] - lower.at[i];
    if (std::abs(step) > near) return false;
    upper_slope += point.slope[i] * step;
    lower_slope += lower.slope[i] * step;
  }
  return upper_slope >= lower_slope && std::abs((upper_slope + lower_slope) / 2 - rise) <= 0.1 * rise;
}

bool lags(const Search& search, double lowest) {
  const double behind = search.best().cost - lowest;
  return behind > 0 && search.progress() < std::clamp(1e-3 * behind, 1e-6, 1e-3);
}

/// A Latin hypercube: each coordinate has one point in each of `count` equal shares.
void add_sample(std::vector<Point>& points, std::size_t size, long count, const Starts& starts, Draws& draws) {
  const std::size_t first = points.size();
  points.resize(first + count, {.at = Vector(size)});
  std::vector<long> shares(count);
  std::iota(shares.begin(), shares.end(), 0);
  for (std::size_t axis = 0; axis < size; ++axis) {
    for (long i = 0; i < count; ++i) {
      std::swap(shares[i], shares[i + draws.below(count - i)]);
      const double p = (static_cast<double>(shares[i]) + draws.uniform()) / static_cast<double>(count);
      points[first + i].at[axis] = starts.place(axis, p, i);
    }
  }
}

double squared_distance(const Point& a, const Point& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.at.size(); ++i) sum += (a.at[i] - b.at[i]) * (a.at[i] - b.at[i]);
  return sum;
}

/// In turn the lowest point, and the one farthest from any lower, which is likeliest to be in a basin of its own.
std::vector<Point> most_promising(std::vector<Point> points, std::size_t count) {
  std::ranges::stable_sort(points, {}, &Point::cost);
  Vector isolation(points.size(), impossible);
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) isolation[i] = std::min(isolation[i], squared_distance(points[i], points[j]));
  }
  constexpr double taken = -1;
  std::vector<Point> chosen;
  while (chosen.size() < std::min(count, points.size())) {
    const auto next = chosen.size() % 2 == 0 ? std::ranges::find_if(isolation, [](double d) { return d != taken; })
                                             : std::ranges::max_element(isolation);
    *next = taken;
    chosen.push_back(std::move(points[next - isolation.begin()]));
  }
  return chosen;
}

/// Up to `count` possible points to search from. Where few are possible, it screens more.
std::vector<Point> screen(Objective& objective, const Starts& starts, std::span<const Vector> given, long count,
                          Draws& draws) {
  std::vector<Point> chosen, candidates;
  const long batch = std::max(16L, screened_per_search * count);
  for (long tried = 0; std::ssize(candidates) < count && tried < most_impossible_points; tried += batch) {
    std::vector<Point> points;
    for (const Vector& at : given) points.push_back({at});
    add_sample(points, objective.box().size(), batch - std::ssize(given), starts, draws);
    objective.evaluate_all(points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (!points[i].possible()) continue;
      (i < given.size() && std::ssize(chosen) < count ? chosen : candidates).push_back(std::move(points[i]));
    }
    given = {};
  }
  std::ranges::move(most_promising(std::move(candidates), count - chosen.size()), std::back_inserter(chosen));
  return chosen;
}

/// After n searches have found w minima, w (n − 1) / (n − w − 2) are expected in all (Boender and Rinnooy Kan 1987).
/// This is the n at which less than half a minimum is left to find.
long searches_needed(long minima, long size) { return std::min(2 * minima * minima + 3 * minima + 2, 48 + 16 * size); }

}  // namespace

std::vector<Point> race(Objective& objective, std::vector<Search> searches, std::span<const Point> known) {
  std::vector<Point> ends;
  std::vector<Point*> asked;
  double lowest = impossible;
  for (const Point& point : known) lowest = std::min(lowest, point.cost);
  while (true) {
    for (const Search& search : searches) lowest = std::min(lowest, search.best().cost);
    for (auto search = searches.begin(); search != searches.end();) {
      const auto joined = [&](const Point& other) { return joins(search->best(), other); };
      const bool merged = std::ranges::any_of(known, joined) || std::ranges::any_of(ends, joined) ||
                          std::ranges::any_of(searches, joined, &Search::best);
      // A search may rise by a rounding error, and must not then lag behind its own past.
      const bool ended = !merged && (search->done() || lags(*search, lowest + 4 * search->best().noise()));
      if (ended) ends.push_back(search->best());
      search = merged || ended ? searches.erase(search) : search + 1;
    }
    if (searches.empty()) return ends;
    asked.clear();
    for (Search& search : searches) asked.push_back(&search.ask());
    objective.evaluate(asked);
    for (Search& search : searches) search.tell();
  }
}

std::vector<Point> explore(Objective& objective, const Starts& starts, Draws& draws) {
  const auto size = static_cast<long>(objective.box().size());
  std::vector<Point> minima;
  long wanted = starts.searches > 0 ? starts.searches : 16;
  for (long made = 0; made < wanted;) {
    const long count = starts.searches > 0 ? std::min(wanted - made, 16L) : 16;
    std::vector<Search> searches;
    for (Point& start :
         screen(objective, starts, std::span(starts.given).first(made == 0 ? starts.given.size() : 0), count, draws)) {
      searches.emplace_back(objective.box(), std::move(start), fine_tolerance);
    }
    if (searches.empty()) break;
    made += count;
    std::ranges::move(race(objective, std::move(searches), minima), std::back_inserter(minima));
    std::ranges::stable_sort(minima, {}, &Point::cost);
    const auto alike = [](const Point& a, const Point& b) { return std::abs(a.cost - b.cost) < same_cost; };
    minima.erase(std::unique(minima.begin(), minima.end(), alike), minima.end());
    if (starts.searches == 0) wanted = searches_needed(std::ssize(minima), size);
  }
  return minima;
}

}  // namespace hunch::optimise
