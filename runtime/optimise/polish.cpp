#include "runtime/optimise/polish.hpp"

#include <algorithm>
#include <utility>

namespace hunch::optimise {
namespace {

constexpr int most_rounds = 6;
constexpr int most_polls = 150;
/// A gain that matters to nobody, and one that is not worth an evaluation.
constexpr double negligible_gain = 1e-6;
constexpr double no_gain = 1e-11;
/// A pattern search crawls if so many polls neither shorten its step nor gain this much.
constexpr std::size_t polls_in_a_crawl = 16;
constexpr double crawling_gain = 1e-3;

/// The quadratic model at a point, over its loose coordinates.
struct Bowl {
  Matrix hessian;  ///< Over all coordinates, and made positive definite.
  double gain = impossible;
  bool strict = false;  ///< Whether the cost rises in every direction.
};

Bowl bowl_at(const Objective& objective, const Point& point, const Matrix& hessian) {
  const Box& box = objective.box();
  const Vector reach = objective.reach(point.at);
  const Indices loose = loose_coordinates(objective, point);
  // To a unit diagonal, or else eigenvalues that are small but real would be lost beside large ones.
  Vector factors(box.size()), inverses(box.size());
  Bowl bowl{Matrix::Zero(box.size(), box.size())};
  for (std::size_t i = 0; i < box.size(); ++i) {
    bowl.hessian(i, i) = std::max(std::abs(hessian(i, i)), 2 * level_change / (reach[i] * reach[i]));
    inverses[i] = std::sqrt(bowl.hessian(i, i));
    factors[i] = 1 / inverses[i];
  }
  const Matrix definite = scaled(made_definite(part(scaled(hessian, factors), loose), 1e-7), part(inverses, loose));
  Indices moving;
  for (std::size_t i = 0; i < loose.size(); ++i) {
    for (std::size_t j = 0; j < loose.size(); ++j) bowl.hessian(loose[i], loose[j]) = definite(i, j);
    if (!box.holds(point, loose[i])) moving.push_back(loose[i]);
  }
  Vector step = part(point.slope, moving);
  Matrix moving_hessian = part(bowl.hessian, moving);
  if (solve_definite(moving_hessian, step)) bowl.gain = dot(step, part(point.slope, moving)) / 2;
  const Matrix by_reach = part(scaled(hessian, reach), loose);
  bowl.strict = spread_of(by_reach) && level_sets(by_reach, Vector(loose.size())).empty();
  return bowl;
}

/// Steps of one size, both ways along each axis, each column of `also`, and as many random directions.
std::vector<Point> poll_points(const Box& box, const Point& from, const Matrix& also, double size, Draws& draws) {
  std::vector<Vector> directions;
  for (std::size_t i = 0; i < box.size(); ++i) {
    directions.emplace_back(box.size())[i] = 1;
    if (box.size() == 1) break;
    column(directions.emplace_back(box.size())) = also.col(i);
    for (double& entry : directions.emplace_back(box.size())) entry = 2 * draws.uniform() - 1;
  }
  std::vector<Point> points;
  for (const Vector& direction : directions) {
    for (const double step : {-size, size}) {
      Point point{from.at};
      for (std::size_t i = 0; i < box.size(); ++i) point.at[i] = box.clamp(from.at[i] + step * direction[i], i);
      if (point.at != from.at) points.push_back(std::move(point));
    }
  }
  return points;
}

struct Polled {
  Point best;
  bool crawls = false;
};

/// A pattern search, for where slopes mislead: on creases, steps, saddles and plateaus, and beside cliffs.
Polled poll(Objective& objective, Point best, const Curvature& curvature, Draws& draws) {
  const Matrix principal = Eigensystem(curvature.hessian).vectors;
  const double smallest = curvature.shape == Shape::smooth ? 1e-3 : 1e-10;
  double size = 2;
  std::vector<std::pair<double, double>> sizes_and_costs;
  for (int round = 0; round < most_polls && size > smallest; ++round) {
    sizes_and_costs.emplace_back(size, best.cost);
    if (sizes_and_costs.size() > polls_in_a_crawl) {
      const auto [earlier_size, earlier_cost] = sizes_and_costs[round - polls_in_a_crawl];
      if (size >= earlier_size / 2 && earlier_cost - best.cost < crawling_gain) return {std::move(best), true};
    }
    std::vector<Point> points = poll_points(objective.box(), best, principal, size, draws);
    objective.evaluate_all(points);
    const auto lowest = std::ranges::min_element(points, {}, &Point::cost);
    const bool gains = lowest != points.end() && lowest->cost < best.cost - no_gain - best.noise();
    if (gains) best = std::move(*lowest);
    size = gains ? std::min(2 * size, 2.0) : size / 4;
  }
  return {std::move(best)};
}

}  // namespace

Indices loose_coordinates(const Objective& objective, const Point& point) {
  const Vector reach = objective.reach(point.at);
  Indices loose;
  for (std::size_t i = 0; i < reach.size(); ++i) {
    if (!objective.box().holds(point, i) || std::abs(point.slope[i]) * reach[i] < level_change) loose.push_back(i);
  }
  return loose;
}

Minimum polish(Objective& objective, Point point, Draws& draws) {
  for (int round = 0;; ++round) {
    Curvature curvature = measure_curvature(objective, point);
    if (round == most_rounds) return {std::move(point), std::move(curvature), false};
    const bool smooth = curvature.shape == Shape::smooth;
    const Bowl bowl = smooth ? bowl_at(objective, point, curvature.hessian) : Bowl{};
    const double negligible = negligible_gain + 100 * point.noise();
    Point next = smooth && bowl.gain > no_gain ? descend(objective, point, bowl.hessian).point : point;
    if (bowl.strict && bowl.gain < negligible && point.cost - next.cost < negligible) {
      return {std::move(next), std::move(curvature), true};
    }
    if (point.cost - next.cost < negligible) {
      const Polled polled = poll(objective, std::move(next), curvature, draws);
      next = polled.best;
      if (point.cost - next.cost < negligible) {
        // A slope that promises a gain, with none to be had, is a crease or a cliff a little beyond the probes.
        if (next.at != point.at) curvature = measure_curvature(objective, next);
        const bool misled = curvature.shape == Shape::smooth && bowl_at(objective, next, curvature.hessian).gain > 1e-3;
        return {std::move(next), std::move(curvature), !misled};
      }
      next = descend(objective, std::move(next)).point;
      // Along a narrow crease, more rounds would take long and gain as little.
      if (polled.crawls && polled.best.cost - next.cost < crawling_gain) round = most_rounds - 1;
    }
    point = std::move(next);
  }
}

Minimum settle(Objective& objective, End end, Draws& draws) {
  if (end.hessian && well_conditioned(*end.hessian)) return {std::move(end.point), {std::move(*end.hessian)}, true};
  return polish(objective, std::move(end.point), draws);
}

}  // namespace hunch::optimise
