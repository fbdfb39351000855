#include "runtime/optimise/steps.hpp"

#include <algorithm>
#include <utility>

namespace hunch::optimise {
namespace {

constexpr double least_jump = 1e-4;
constexpr long points_in_a_scan = 1024;

/// Evenly spaced along one axis, in the way that `Starts::place` has for screened point number `scheme`.
void add_line(std::vector<Point>& points, const Vector& through, std::size_t axis, long count, double offset,
              long scheme, const Starts& starts) {
  for (long i = 0; i < count; ++i) {
    points.push_back({through});
    points.back().at[axis] = starts.place(axis, (static_cast<double>(i) + offset) / static_cast<double>(count), scheme);
  }
}

struct Interval {
  Point left, right;
  double jump = 0;  ///< How much of the change in cost no slope between those of the ends explains.

  Interval(Point from, Point to, std::size_t axis) : left(std::move(from)), right(std::move(to)) {
    if (!left.possible() || !right.possible()) return;
    const double width = right.at[axis] - left.at[axis];
    const double rise = right.cost - left.cost;
    jump = std::abs(rise - std::clamp(rise, width * std::min(left.slope[axis], right.slope[axis]),
                                      width * std::max(left.slope[axis], right.slope[axis]))) -
           100 * left.noise();
  }
};

/// A steep slope looks like a jump, until the interval has been halved often enough.
bool survives_halving(Objective& objective, std::vector<Interval> intervals, std::size_t axis) {
  constexpr int halvings = 24;
  for (int round = 0; round < halvings && !intervals.empty(); ++round) {
    std::vector<Point> middles;
    for (const Interval& interval : intervals) {
      middles.push_back({interval.left.at});
      middles.back().at[axis] = (interval.left.at[axis] + interval.right.at[axis]) / 2;
    }
    objective.evaluate_all(middles);
    for (std::size_t i = 0; i < middles.size(); ++i) {
      Interval lower(std::move(intervals[i].left), middles[i], axis);
      Interval upper(middles[i], std::move(intervals[i].right), axis);
      intervals[i] = std::move(lower.jump > upper.jump ? lower : upper);
    }
    std::erase_if(intervals, [](const Interval& interval) { return interval.jump < least_jump; });
  }
  return !intervals.empty();
}

/// Moves all the axes at once: half of the points anywhere, and half near the leaders, at several scales.
void add_clouds(std::vector<Point>& points, const std::vector<Vector>& leaders, const Box& box, const Indices& axes,
                const Starts& starts, Draws& draws) {
  for (long i = 0; i < 2 * points_in_a_scan; ++i) {
    Point anywhere{leaders[0]}, near{leaders[draws.below(leaders.size())]};
    const double radius = std::exp(-5 * draws.uniform());
    for (const std::size_t axis : axes) {
      anywhere.at[axis] = starts.place(axis, draws.uniform(), i % 4);
      near.at[axis] = box.clamp(near.at[axis] + radius * (2 * draws.uniform() - 1), axis);
    }
    points.push_back(std::move(anywhere));
    points.push_back(std::move(near));
  }
}

}  // namespace

Indices find_steps(Objective& objective, const Vector& at, const Indices& axes, const Starts& starts, double ceiling) {
  Indices found;
  for (const std::size_t axis : axes) {
    std::vector<Point> line{{at}};
    for (const long scheme : {0, 1}) add_line(line, at, axis, 32, scheme == 0 ? 0.25 : 0.75, scheme, starts);
    std::ranges::sort(line, {}, [&](const Point& point) { return point.at[axis]; });
    objective.evaluate_all(line);
    std::vector<Interval> intervals;
    for (std::size_t i = 1; i < line.size(); ++i) {
      Interval interval(line[i - 1], line[i], axis);
      if (interval.jump < least_jump || std::min(line[i - 1].cost, line[i].cost) > ceiling) continue;
      intervals.push_back(std::move(interval));
    }
    std::ranges::stable_sort(intervals, std::ranges::greater(), &Interval::jump);
    if (intervals.size() > usual_pack) intervals.erase(intervals.begin() + usual_pack, intervals.end());
    if (survives_halving(objective, std::move(intervals), axis)) found.push_back(axis);
  }
  return found;
}

Point search_steps(Objective& objective, Point best, const Indices& axes, const Starts& starts, Draws& draws) {
  const long patience = (axes.size() == 1 ? 1 : 3) + starts.searches / 100;
  std::vector<Vector> leaders{best.at};
  // The other coordinates of `best` may hide the steps, as a lapse rate of 1 does, so the first round also scans
  // through the given starts.
  std::vector<Vector> anchors = starts.given;
  for (long round = 0, idle = 0; idle < patience && round < 10 * patience; ++round) {
    anchors.push_back(best.at);
    for (const Vector& anchor : std::exchange(anchors, {})) {
      std::vector<Point> points;
      for (const std::size_t axis : axes) {
        for (const long scheme : {0, 1})
          add_line(points, anchor, axis, points_in_a_scan, draws.uniform(), scheme, starts);
      }
      leaders[0] = anchor;
      if (axes.size() > 1) add_clouds(points, leaders, objective.box(), axes, starts, draws);
      objective.evaluate_all(points);
      std::ranges::stable_sort(points, {}, &Point::cost);
      Race race(objective);
      leaders.resize(1);
      double last = -impossible;
      for (const Point& point : points) {
        if (!point.possible() || leaders.size() > 2 * usual_pack) break;
        if (point.cost < last + 0.01) continue;
        last = point.cost;
        leaders.push_back(point.at);
        race.enter(point);
      }
      if (race.running() == 0 || !(race.finish().point.cost < best.cost - least_jump)) continue;
      best = race.ends().front().point;
      idle = -1;
    }
    ++idle;
  }
  return best;
}

}  // namespace hunch::optimise
