// The sampler alone, on targets whose answers are known.
#include <cmath>
#include <functional>
#include <numeric>

#include "runtime/sample/chain.hpp"
#include "runtime/sample/diagnostics.hpp"
#include "tests/support/catch.hpp"

namespace hunch::sample {
namespace {

void check_mean(const Vector& draws, double expected) {
  const Summary found = Summariser(1, draws.size()).summarise(draws);
  CHECK(found.ess_bulk > static_cast<double>(draws.size()) / 20);
  CHECK_THAT(found.mean, WithinAbs(expected, 4 * found.mcse));
}

Marginal gaussian_prior(double centre, double sd) {
  const auto log_density = [=](double x, double& slope) {
    slope = (centre - x) / (sd * sd);
    return -squared((x - centre) / sd) / 2;
  };
  return {log_density, centre, sd};
}

/// From a unit's number and its values, to a log likelihood and its slopes.
using UnitScore = std::function<double(std::size_t unit, const Vector& values, Vector& slopes)>;

struct ByFormula final : Likelihoods {
  UnitScore score;
  explicit ByFormula(UnitScore formula) : score(std::move(formula)) {}

  void evaluate(const Columns& values, std::span<const char>, Scores& scores) override {
    Vector own(values.count), slopes(values.count);
    for (std::size_t n = 0; n < values.units; ++n) {
      for (std::size_t j = 0; j < own.size(); ++j) own[j] = values[j][n];
      scores.logliks[n] = score(n, own, slopes);
      for (std::size_t j = 0; j < own.size(); ++j) scores.slopes[j][n] = scores.logliks[n] == log_zero ? 0 : slopes[j];
    }
  }
};

/// One parameter, whose mean is Normal(0, 1.5) and whose log sd is Normal(0, 0.7).
Hierarchy plain_group(std::size_t units) {
  return {.varying = 1,
          .group = {gaussian_prior(0, 1.5), gaussian_prior(0, 0.7)},
          .tiers = {{.units = units, .terms = {{0, 0, Vector(units, 1)}}, .log_sds = {1}}},
          .ranges = {{0.5, 0, 1.8}}};
}

/// The posterior means of `plain_group`'s two numbers, by quadrature.
Vector exact_group(std::size_t units, const UnitScore& score) {
  constexpr int points = 320;
  const auto z_at = [](int i) { return -8 + 0.05 * (i + 0.5); };
  std::vector<Vector> likelihoods(units);
  Vector slopes(1), sums(3), density(points);
  for (std::size_t n = 0; n < units; ++n) {
    for (int i = 0; i < points; ++i) likelihoods[n].push_back(std::exp(score(n, {z_at(i)}, slopes)));
  }
  for (int cell = 0; cell < 60 * 32; ++cell) {
    const double mean = -4.5 + 0.15 * (cell % 60), log_sd = -2.6 + 0.15 * (cell - cell % 60) / 60,
                 sd = std::exp(log_sd);
    for (int i = 0; i < points; ++i) density[i] = std::exp(-squared((z_at(i) - mean) / sd) / 2) / sd;
    double weight = std::exp(-squared(mean / 1.5) / 2 - squared(log_sd / 0.7) / 2);
    for (const Vector& own : likelihoods) weight *= sum_of_products(points, own.data(), density.data());
    sums = {sums[0] + weight * mean, sums[1] + weight * log_sd, sums[2] + weight};
  }
  return {sums[0] / sums[2], sums[1] / sums[2]};
}

struct Findings {
  int modes;
  Indices stepped;
};

Findings check_against_quadrature(const UnitScore& score) {
  constexpr std::size_t units = 6;
  const Hierarchy hierarchy = plain_group(units);
  ByFormula likelihoods(score);
  Chain chain(hierarchy, likelihoods, 1, 1);
  chain.warm_up(300, 0.8);
  std::vector<Vector> draws(2);
  for (int i = 0; i < 4000; ++i) {
    (void)chain.draw();
    for (std::size_t a = 0; a < 2; ++a) draws[a].push_back(chain.state().group[a]);
  }
  const Vector exact = exact_group(units, score);
  for (std::size_t a = 0; a < 2; ++a) check_mean(draws[a], exact[a]);
  return {count_weighty(chain.modes()[0]), chain.stepped()};
}

double observed(std::size_t unit) { return 0.4 * static_cast<double>(unit) - 0.5; }

double gaussian_score(std::size_t unit, const Vector& z, Vector& slopes) {
  slopes[0] = observed(unit) - z[0];
  return -squared(slopes[0]) / 2;
}

TEST_CASE("NUTS draws from a skewed, correlated density with a wall") {
  // exp(x) is Gamma(3), y - x is Normal(0, 0.5), and w is half a normal.
  struct Skewed final : Density {
    void evaluate(Position& position) override {
      const double x = position.at[0], gap = position.at[1] - x, w = position.at[2];
      position.log_density = w < 0 ? log_zero : 3 * x - std::exp(x) - 2 * gap * gap - w * w / 2;
      position.slope = {3 - std::exp(x) + 4 * gap, -4 * gap, -w};
    }
  } density;
  Position position{{0, 0, 1}};
  density.evaluate(position);
  Nuts nuts;
  Random random(1);
  std::vector<Vector> draws(3);
  for (int i = 0; i < 20000; ++i) {
    (void)nuts.move(density, position, Vector{0.35, 0.5, 0.2}, random);
    draws[0].push_back(std::exp(position.at[0]));
    draws[1].push_back(squared(position.at[1] - position.at[0]));
    draws[2].push_back(position.at[2]);
  }
  check_mean(draws[0], 3);
  check_mean(draws[1], 0.25);
  check_mean(draws[2], 0.7978846);
  position = {{8, 8, 1}};
  density.evaluate(position);
  CHECK(nuts.move(density, position, Vector{1, 1, 1e-6}, random).divergent);
}

TEST_CASE("a group of Gaussian units") {
  const Findings found = check_against_quadrature(gaussian_score);
  CHECK(found.modes == 1);
  CHECK(found.stepped.empty());
}

TEST_CASE("units with two distant modes") {
  const Findings found = check_against_quadrature([](std::size_t unit, const Vector& z, Vector& slopes) {
    // The others keep the group wide, so that it has one mode itself.
    if (unit >= 2) {
      slopes[0] = 9 * (1.4 * (static_cast<double>(unit) - 3.5) - z[0]);
      return -squared(slopes[0]) / 18;
    }
    const double low = (z[0] + 2) / 0.15, high = (z[0] - 1 - observed(unit)) / 0.15;
    const double top = std::max(-low * low, -high * high) / 2;
    const double first = std::exp(-low * low / 2 - top), second = std::exp(-high * high / 2 - top);
    slopes[0] = -(first * low + second * high) / 0.15 / (first + second);
    return top + std::log(first + second);
  });
  CHECK(found.modes == 2);
}

TEST_CASE("units with an impossible region") {
  const Findings found = check_against_quadrature([](std::size_t unit, const Vector& z, Vector& slopes) {
    return z[0] > 0.4 ? log_zero : gaussian_score(unit, z, slopes);
  });
  CHECK(found.stepped.empty());
}

TEST_CASE("units whose likelihood has steps") {
  const Findings found = check_against_quadrature([](std::size_t unit, const Vector& z, Vector& slopes) {
    slopes[0] = 0;
    return -2 * squared(std::floor(2 * z[0]) / 2 - observed(unit));
  });
  CHECK(found.stepped == Indices{0});
}

TEST_CASE("a unit that is never possible is named") {
  const Hierarchy hierarchy = plain_group(3);
  ByFormula likelihoods([](std::size_t unit, const Vector&, Vector&) { return unit == 1 ? log_zero : 0; });
  CHECK_THROWS_AS(Chain(hierarchy, likelihoods, 1, 1).warm_up(10, 0.8), ImpossibleUnit);
}

/// Two parameters that vary, in two tiers, and a common one.
struct Nested {
  Hierarchy hierarchy{.varying = 2,
                      .group = std::vector(8, gaussian_prior(0, 0.7)),
                      .tiers = {{3, {}, {{0, 0, {1, 1, 1}}, {1, 1, {1, 1, 1}}}, {2, 3}},
                                {5, {0, 0, 1, 1, 2}, {{1, 4, {-0.5, 0.5, -0.5, 0.5, 0.5}}}, {5, 6}}},
                      .common = {7},
                      .ranges = std::vector(3, Range())};
  ByFormula likelihoods{[](std::size_t unit, const Vector& z, Vector& slopes) {
    const double gap = observed(unit) - z[0] - std::sin(z[1]) - z[2];
    slopes = {4 * gap, 4 * gap * std::cos(z[1]), 4 * gap};
    return -2 * gap * gap;
  }};
};

TEST_CASE("the joint density's slopes are those of finite differences") {
  Nested nested;
  Random random(2);
  Scales scales{{Indices(8), Vector(8), Matrix(8, 0.5)}, {StandIns(3, {0, 1}, 1), StandIns(5, {0, 1}, 1)}};
  if (GENERATE(false, true)) scales.tiers[1] = StandIns(5, {1}, 1);
  std::iota(scales.group.moving.begin(), scales.group.moving.end(), 0);
  scales.group.root(5, 2) = 0.3;
  for (StandIns& tier : scales.tiers) {
    random.fill_normal(tier.shift.cells);
    random.fill_normal(tier.cross.cells);
    for (std::size_t c = 0; c < tier.precision.count; ++c)
      std::fill_n(tier.precision[c], tier.shift.units, c == 1 ? 1 : 3);
  }
  Joint joint(nested.hierarchy, nested.likelihoods, scales);
  State state(nested.hierarchy);
  Position position, again;
  joint.begin(state, position);
  random.fill_normal(position.at);
  joint.evaluate(position);
  joint.shortlist();
  joint.choose();
  joint.begin(state, again);
  CHECK_THAT(again.log_density, WithinAbs(position.log_density, 1e-9));
  for (std::size_t i = 0; i < position.at.size(); ++i) {
    Position up = position, down = position;
    up.at[i] += 1e-5;
    down.at[i] -= 1e-5;
    joint.evaluate(up);
    joint.evaluate(down);
    CHECK_THAT(position.slope[i], WithinAbs((up.log_density - down.log_density) / 2e-5, 1e-5));
    CHECK_THAT(again.at[i], WithinAbs(position.at[i], 1e-9));
  }
}

TEST_CASE("a restored chain goes on as the saved one does") {
  Nested nested;
  Chain first(nested.hierarchy, nested.likelihoods, 7, 2), second(nested.hierarchy, nested.likelihoods, 7, 2);
  first.warm_up(60, 0.8);
  (void)first.draw();
  Vector saved = first.save();
  REQUIRE(second.restore(saved));
  for (int i = 0; i < 5; ++i) CHECK(first.draw() == second.draw());
  CHECK(first.state().group == second.state().group);
  saved.pop_back();
  CHECK_FALSE(second.restore(saved));
}

}  // namespace
}  // namespace hunch::sample
