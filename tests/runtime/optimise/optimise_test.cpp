#include <algorithm>
#include <numbers>

#include "runtime/optimise/explore.hpp"
#include "runtime/optimise/polish.hpp"
#include "tests/support/catch.hpp"

namespace hunch::optimise {
namespace {

/// A cost, which also fills in its slope.
using Formula = std::function<double(const Vector& x, Vector& slope)>;

class Problem final : public Objective {
 public:
  Problem(std::size_t size, double lower, double upper, Formula formula)
      : box_{Vector(size, lower), Vector(size, upper)}, formula_(std::move(formula)) {}

  [[nodiscard]] const Box& box() const override { return box_; }
  [[nodiscard]] Vector reach(const Vector& at) const override {
    return Vector(at.size(), box_.upper[0] - box_.lower[0]);
  }
  void evaluate(std::span<Point* const> points) override {
    packs += static_cast<long>((points.size() + usual_pack - 1) / usual_pack);
    for (Point* const point : points) {
      for (std::size_t i = 0; i < box_.size(); ++i) strayed = strayed || point->at[i] != box_.clamp(point->at[i], i);
      point->slope.assign(box_.size(), 0);
      point->cost = formula_(point->at, point->slope);
      ++evaluations;
    }
  }

  Point point(Vector at) {
    Point result{std::move(at)};
    evaluate_all({&result, 1});
    return result;
  }
  Point descend(Vector from) { return optimise::descend(*this, point(std::move(from))).point; }
  Minimum settle(Vector from) { return polish(*this, descend(std::move(from)), draws); }
  std::vector<Point> minima(long searches = 0) {
    const auto place = [&](std::size_t i, double p, long) { return std::lerp(box_.lower[i], box_.upper[i], p); };
    return explore(*this, {.place = place, .searches = searches}, draws);
  }

  Draws draws{1};
  long evaluations = 0, packs = 0;
  bool strayed = false;

 private:
  Box box_;
  Formula formula_;
};

double rosenbrock(const Vector& x, Vector& slope) {
  double cost = 0;
  for (std::size_t i = 0; i + 1 < x.size(); ++i) {
    const double off = x[i + 1] - x[i] * x[i];
    cost += 100 * off * off + (1 - x[i]) * (1 - x[i]);
    slope[i] += -400 * x[i] * off - 2 * (1 - x[i]);
    slope[i + 1] += 200 * off;
  }
  return cost;
}

TEST_CASE("A search follows a curved valley to its end") {
  Problem problem(2, -3, 3, rosenbrock);
  const Minimum minimum = problem.settle({-1.2, 1});
  CHECK(minimum.converged);
  CHECK_THAT(minimum.point.at[0], WithinAbs(1, 1e-5));
  CHECK_THAT(minimum.curvature.hessian(0, 0), WithinRel(802, 1e-4));
  CHECK_THAT(minimum.curvature.hessian(0, 1), WithinRel(-400, 1e-4));
  CHECK(problem.packs < 40);
}

TEST_CASE("Random ill-conditioned bowls end where no move within the box helps") {
  const std::uint64_t seed = GENERATE(range(0, 40));
  Draws draws(seed);
  const std::size_t size = 1 + draws.below(8);
  Matrix hessian = Matrix::Zero(size, size);
  Vector centre(size), start(size);
  for (std::size_t term = 0; term < size + 1; ++term) {
    Vector row(size);
    for (double& entry : row) entry = 2 * draws.uniform() - 1;
    const double weight = std::pow(1e4, draws.uniform());
    for (std::size_t i = 0; i < size * size; ++i)
      hessian(i / size, i % size) += weight * (row[i / size] * row[i % size]);
  }
  for (double& entry : centre) entry = 4 * draws.uniform() - 2;
  for (double& entry : start) entry = 2 * draws.uniform() - 1;
  Problem problem(size, -1, 1, [&](Vector x, Vector& slope) {
    for (std::size_t i = 0; i < size; ++i) x[i] -= centre[i];
    for (std::size_t i = 0; i < size; ++i) slope[i] = hessian.col(i).dot(column(x));
    return dot(x, slope) / 2;
  });
  const Minimum minimum = problem.settle(start);
  CHECK(minimum.converged);
  CHECK_FALSE(problem.strayed);
  for (std::size_t i = 0; i < size; ++i) {
    const double slope = minimum.point.slope[i];
    CHECK((problem.box().holds(minimum.point, i) || slope * slope / hessian(i, i) < 1e-9));
  }
}

TEST_CASE("A search steps around an impossible region") {
  Problem problem(2, -3, 3, [](const Vector& x, Vector& slope) {
    slope = {2 * (x[0] - 2), 20 * x[1]};
    return std::hypot(x[0], x[1] - 0.2) < 0.6 ? impossible : (x[0] - 2) * (x[0] - 2) + 10 * x[1] * x[1];
  });
  const Minimum minimum = problem.settle({-2, 0.1});
  CHECK(minimum.converged);
  CHECK(minimum.point.cost < 1e-10);
}

TEST_CASE("A cliff and a crease are told from a bowl, however narrow") {
  Problem cliff(1, -3, 3, [](const Vector& x, Vector& slope) {
    slope[0] = -1;
    return x[0] > 0.7 ? impossible : -x[0];
  });
  const Minimum edge = cliff.settle({-2});
  CHECK(edge.curvature.shape == Shape::cliff);
  CHECK_THAT(edge.point.at[0], WithinAbs(0.7, 1e-8));

  Problem crease(2, -3, 3, [](const Vector& x, Vector& slope) {
    const double side = x[0] > x[1] ? 5 : -5;
    slope = {side + 2 * (x[0] - 1), -side};
    return side * (x[0] - x[1]) + (x[0] - 1) * (x[0] - 1);
  });
  const Minimum fold = crease.settle({-2, 2.5});
  CHECK(fold.converged);
  CHECK(fold.curvature.shape == Shape::creased);
  CHECK(fold.point.cost < 1e-6);

  Problem narrow(1, -3, 3, [](const Vector& x, Vector& slope) {
    const double z = 1e5 * (x[0] - 0.3);
    slope[0] = 1e5 * (z / std::hypot(1, z) - 0.6);
    return std::hypot(1, z) - 0.6 * z;
  });
  const Minimum bowl = narrow.settle({1});
  CHECK(bowl.curvature.shape == Shape::smooth);
  CHECK_THAT(bowl.curvature.hessian(0, 0), WithinRel(1e10 * 0.512, 1e-3));
}

TEST_CASE("A search that only crawls along a narrow valley gives up soon, and says so") {
  Problem problem(3, -3, 3, [](const Vector& x, Vector& slope) {
    // The slope says nothing of the valley, so only the pattern search can follow it.
    slope[2] = x[2] > 0 ? 1 : -1;
    return 300 * std::pow(x[0] - 0.7 * x[1], 2) + 0.05 * (x[0] + x[1]) + std::abs(x[2]);
  });
  const Point start = problem.point({0.7, 1, 0});
  const Minimum minimum = polish(problem, start, problem.draws);
  CHECK_FALSE(minimum.converged);
  CHECK(minimum.point.cost < start.cost);
  CHECK(problem.evaluations < 1000);
}

TEST_CASE("Polishing leaves a saddle") {
  Problem problem(2, -3, 3, [](const Vector& x, Vector& slope) {
    const double off = x[0] * x[1] - 1;
    slope = {2 * off * x[1] + 0.2 * x[0], 2 * off * x[0] + 0.2 * x[1]};
    return off * off + 0.1 * dot(x, x);
  });
  CHECK(problem.descend({0, 0}).cost == 1);
  CHECK_THAT(problem.settle({0, 0}).point.cost, WithinAbs(0.19, 1e-9));
}

TEST_CASE("More minima call for more searches, and the lowest is found") {
  const auto ripples = [](double depth) {
    return [depth](const Vector& x, Vector& slope) {
      double cost = 0;
      for (std::size_t i = 0; i < x.size(); ++i) {
        const double angle = 2 * std::numbers::pi * (x[i] - 0.4);
        cost += (x[i] - 0.4) * (x[i] - 0.4) + depth * (1 - std::cos(angle));
        slope[i] = 2 * (x[i] - 0.4) + depth * 2 * std::numbers::pi * std::sin(angle);
      }
      return cost;
    };
  };
  Problem plain(2, -3, 3, ripples(0));
  Problem rough(2, -3, 3, ripples(10));
  rough.draws = Draws(GENERATE(range(0, 10)));
  CHECK(plain.minima().size() == 1);
  CHECK(rough.minima().front().cost < 1e-9);
  CHECK(rough.evaluations > 3 * plain.evaluations);
}

TEST_CASE("A lone search measures the Hessian in the spare lanes") {
  Problem problem(2, -3, 3, rosenbrock);
  const End end = optimise::descend(problem, problem.point({0.5, 0}));
  REQUIRE(end.hessian);
  CHECK_THAT((*end.hessian)(0, 1), WithinRel(-400, 1e-5));
  Problem cut_off(2, -3, 0.9, rosenbrock);
  CHECK_FALSE(optimise::descend(cut_off, cut_off.point({0.5, 0})).hessian);
}

TEST_CASE("Many searches keep the lanes full") {
  Problem problem(5, -3, 3, rosenbrock);
  CHECK(problem.minima(500).front().cost < 1e-9);
  CHECK(static_cast<double>(problem.evaluations) > 0.95 * static_cast<double>(usual_pack * problem.packs));
}

TEST_CASE("Screening goes on until it finds a possible point, and gives up if there is none") {
  Problem sliver(2, 0, 1, [](const Vector& x, Vector& slope) {
    slope = {2 * (x[0] - 0.5), 2 * (x[1] - 0.5)};
    return dot(slope, slope) > 0.004 ? impossible : dot(slope, slope) / 4;
  });
  CHECK(sliver.minima(1).front().cost < 1e-10);
  CHECK(Problem(2, 0, 1, [](const Vector&, Vector&) { return impossible; }).minima().empty());
}

TEST_CASE("Level directions name the coordinates that share them") {
  Matrix hessian = Matrix::Zero(6, 6);
  hessian(0, 0) = 1e8;  // 0 and 2 matter only through 1e4 x0 + 10 x2.
  hessian(2, 2) = 1e2;
  hessian(0, 2) = hessian(2, 0) = 1e5;
  hessian(1, 1) = 3;
  hessian(3, 3) = 1e-3;
  CHECK(level_sets(hessian, {0, 0, 0, 0, 0, 1}) == std::vector<Indices>{{0, 2}, {3}, {4}});
  CHECK_FALSE(spread_of(part(hessian, {0, 2})));
  const auto spread = spread_of(part(hessian, {0, 1}));
  REQUIRE(spread);
  CHECK_THAT(spread->covariance(1, 1), WithinRel(1.0 / 3, 1e-12));
  CHECK_THAT(spread->log_determinant, WithinRel(std::log(3e8), 1e-12));
}

}  // namespace
}  // namespace hunch::optimise
