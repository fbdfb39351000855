// The draws, means and totals of the densities, against integrals of their own log densities.
#include <algorithm>
#include <array>
#include <boost/math/quadrature/gauss.hpp>
#include <cmath>
#include <functional>
#include <vector>

#include "runtime/kernel/distributions/ballistic.hpp"
#include "runtime/kernel/distributions/drifting_wiener.hpp"
#include "runtime/kernel/distributions/exgaussian.hpp"
#include "runtime/kernel/distributions/lognormal_runner.hpp"
#include "runtime/kernel/distributions/race.hpp"
#include "runtime/kernel/distributions/stretched_beta.hpp"
#include "runtime/kernel/distributions/student.hpp"
#include "runtime/kernel/distributions/von_mises.hpp"
#include "runtime/kernel/distributions/wald.hpp"
#include "tests/support/catch.hpp"

namespace hunch::kernel::density_draws_test {

using Function = std::function<double(double)>;
constexpr int draws = 2000;

double integral(const Function& f, double from, double to, int pieces = 40) {
  const double step = (to - from) / pieces;
  double total = 0;
  for (int i = 0; i < pieces; ++i)
    total += boost::math::quadrature::gauss<double, 15>::integrate(f, from + i * step, from + (i + 1) * step);
  return total;
}

/// Of exp(log_density), over the logarithm of the time.
double chance_between(const Function& log_density, double from, double to, int pieces = 40) {
  return integral([&](double x) { return std::exp(x + log_density(std::exp(x))); }, std::log(from), std::log(to),
                  pieces);
}

/// Within four standard errors.
void check_share(double count, double p) {
  CHECK_THAT(count / draws, WithinAbs(p, 4 * std::sqrt(p * (1 - p) / draws)));
}

std::vector<double> sorted_draws(const std::function<double(Stream)>& draw) {
  std::vector<double> all(draws);
  for (int row = 0; row < draws; ++row) all[row] = draw(Stream(11, row, 0));
  std::ranges::sort(all);
  return all;
}

void check_draws(const Function& log_density, double lowest, const std::function<double(Stream)>& draw) {
  const std::vector<double> all = sorted_draws(draw);
  CHECK(all.front() > lowest);
  for (const int rank : {40, 400, 1000, 1600, 1960})
    check_share(rank, integral([&](double x) { return std::exp(log_density(x)); }, lowest, all[rank]));
}

double mean_of(const Function& log_density, double from, double to) {
  return integral([&](double x) { return x * std::exp(log_density(x)); }, from, to, 100);
}

TEST_CASE("Student's, ex-Gaussian and stretched beta draws and means follow their densities") {
  const auto log_student = [](double x) {
    return student::log_density(x, 4.0, 1.0, 2.0, student::log_height(4.0, 2.0));
  };
  check_draws(log_student, -200, [](Stream stream) { return student::draw(stream, 4.0, 1.0, 2.0); });
  CHECK((student::mean(4.0, 1.0, 2.0) == 1 && is_nan(student::mean(1.0, 1.0, 2.0))));

  const auto log_exgaussian = [](double x) { return exgaussian::log_density(x, 0.4, 0.05, 0.2); };
  check_draws(log_exgaussian, 0, [](Stream stream) { return exgaussian::draw(stream, 0.4, 0.05, 0.2); });
  CHECK_THAT(exgaussian::mean(0.4, 0.05, 0.2), WithinRel(mean_of(log_exgaussian, 0, 8), 1e-12));

  const double height = stretched_beta::log_height(2.0, 5.0, -1.0, 24.0);
  const auto log_beta = [&](double x) { return stretched_beta::log_density(x, 2.0, 5.0, -1.0, 24.0, height); };
  check_draws(log_beta, -1, [](Stream stream) { return stretched_beta::draw(stream, 2.0, 5.0, -1.0, 24.0); });
  CHECK_THAT(stretched_beta::mean(2.0, 5.0, -1.0, 24.0), WithinRel(mean_of(log_beta, -1, 24), 1e-12));
}

TEST_CASE("von Mises draws follow their density around the circle") {
  for (const double kappa : {0.0, 0.9, 1.0, 6.0, 300.0}) {
    CAPTURE(kappa);
    const double height = von_mises::log_height(kappa);
    check_draws([&](double x) { return von_mises::log_density(x, 9.0, kappa, height); }, -pi,
                [&](Stream stream) { return von_mises::draw(stream, 9.0, kappa); });
  }
  CHECK((von_mises::mean(1.0, 2.0) == 1 && is_nan(von_mises::mean(1.0, 0.0))));
}

TEST_CASE("a diffusion's levels have their probabilities, and its times are the quantiles of a uniform draw") {
  for (const auto& numbers : {std::array{1.2, 1.5, 0.4}, {0.0, 2.0, 0.5}, {-30.0, 3.0, 0.9}, {0.3, 0.5, 1e-7}}) {
    const double v = numbers[0], a = numbers[1], w = numbers[2];
    CAPTURE(v, a, w);
    double total = 0, mean = 0;
    for (const int level : {0, 1}) {
      const double log_chance = wiener::log_probability(level, v, a, w, 0.0);
      const auto given = [&](double t) { return wiener::log_density(level, t, v, a, w, 0.0) - log_chance; };
      const double earliest = square(a * (level == 1 ? 1 - w : w)) / 2000;
      CHECK_THAT(chance_between(given, earliest, 50), WithinAbs(1, 1e-11));
      total += std::exp(log_chance);
      mean += chance_between([&](double t) { return given(t) + log_chance + std::log(t); }, earliest, 50);
      for (const double p : {1e-12, 0.01, 0.4, 0.7, 0.999}) {
        const double t = wiener::quantile(p, level, v, a, w);
        CHECK_THAT(p < 0.5 ? chance_between(given, earliest, t) : chance_between(given, t, 50),
                   WithinRel(min(p, 1 - p), 1e-8));
      }
      Stream stream(5, level, 0);
      const double drawn = wiener::draw(stream, level, v, a, w, 0.25);
      CHECK(drifting_wiener::draw(stream, level, v, a, w, 0.25, 0.0) == drawn);
      stream.uniform();
      CHECK(drawn == 0.25 + wiener::quantile(stream.uniform(), level, v, a, w));
    }
    CHECK_THAT(total, WithinAbs(1, 1e-15));
    CHECK_THAT(wiener::mean(v, a, w, 0.0), WithinRel(mean, 1e-10));
  }
}

/// Draws a level and a time together, and holds the count of each level by each of some times against the density.
void check_pairs(int levels, const std::function<double(int, double)>& log_density,
                 const std::function<std::pair<int, double>(int row)>& draw) {
  std::vector<std::pair<int, double>> pairs(draws);
  for (int row = 0; row < draws; ++row) pairs[row] = draw(row);
  double total = 0;
  for (int level = 0; level < levels; ++level) {
    double chance = 0, from = 1e-4;
    for (const double to : {0.3, 0.6, 1.5, 30.0, 1e14}) {
      chance += chance_between([&](double t) { return log_density(level, t); }, from, to, 12);
      const auto count =
          std::ranges::count_if(pairs, [&](auto pair) { return pair.first == level && pair.second < to; });
      check_share(static_cast<double>(count), chance);
      from = to;
    }
    total += chance;
  }
  CHECK_THAT(total, WithinAbs(1, 1e-9));
}

TEST_CASE("a diffusion's choices and times follow its density, which sums to 1") {
  for (const double sd : {0.0, 2.0}) {
    check_pairs(
        2, [&](int level, double t) { return drifting_wiener::log_density(level, t, 0.8, 1.7, 0.35, 0.0, sd); },
        [&](int row) {
          const Stream stream(13, row, 0);
          const int level = drifting_wiener::draw_level(stream, 0.8, 1.7, 0.35, 0.0, sd);
          return std::pair(level, drifting_wiener::draw(stream, level, 0.8, 1.7, 0.35, 0.0, sd));
        });
  }
}

struct Runner {
  Function log_density, log_survival;
  double log_finishes;
  std::function<double(Stream)> draw;
};

Runner wald_runner(double v, double b) {
  return {[=](double t) { return wald::log_density(t, v, b); }, [=](double t) { return wald::log_survival(t, v, b); },
          wald::log_finishes(v, b), [=](Stream stream) { return wald::draw(stream, v, b); }};
}

Runner ballistic_runner(double v, double sd, double range, double b) {
  return {[=](double t) { return ballistic::log_density(t, v, sd, range, b); },
          [=](double t) { return ballistic::log_survival(t, v, sd, range, b); },
          ballistic::log_finishes(v, sd, range, b),
          [=](Stream stream) { return ballistic::draw(stream, v, sd, range, b); }};
}

Runner logarithmic_runner(double mean, double sd) {
  return {[=](double t) { return lognormal_runner::log_density(t, mean, sd); },
          [=](double t) { return lognormal_runner::log_survival(t, mean, sd); },
          lognormal_runner::log_finishes(mean, sd),
          [=](Stream stream) { return lognormal_runner::draw(stream, mean, sd); }};
}

TEST_CASE("a runner's time is the quantile of a uniform draw, given that it finishes") {
  int row = 0;
  for (const Runner& runner :
       {wald_runner(2, 1), wald_runner(0, 0.1), wald_runner(-40, 12), ballistic_runner(2, 1, 0.5, 1),
        ballistic_runner(-15, 1, 0.5, 1), ballistic_runner(1, 0.3, 1e-8, 1), ballistic_runner(1, 1, 2, 2),
        logarithmic_runner(-1, 0.6)}) {
    for (const int last = row + 5; row < last; ++row) {
      CAPTURE(row);
      Stream stream(17, row, 0);
      const double t = runner.draw(stream);
      const auto given = [&](double x) { return runner.log_density(x) - runner.log_finishes; };
      const double chance = chance_between(given, 1e-14 * t, 0.1 * t, 20) + chance_between(given, 0.1 * t, t, 20);
      CHECK_THAT(chance, WithinRel(stream.uniform(), 1e-10));
    }
  }
}

constexpr Axis<0, 3> runner;
constexpr Axis<1, 2> other;

TEST_CASE("a race's choices and times follow its density, which sums to 1 however rarely anybody finishes") {
  using Race = std::array<Runner, 3>;
  for (const Race& all : {Race{wald_runner(1.5, 1), ballistic_runner(1, 1, 0.5, 1), logarithmic_runner(-0.3, 0.5)},
                          Race{wald_runner(-0.5, 1), ballistic_runner(-0.2, 1, 0.5, 1), wald_runner(-1, 0.4)},
                          Race{wald_runner(-7, 8.3), ballistic_runner(-15, 1, 0.05, 0.1), wald_runner(-12, 4.8)}}) {
    const Over<double, runner> log_finishes =
        entries<runner>(all[0].log_finishes, all[1].log_finishes, all[2].log_finishes);
    const double log_any = race::log_any_finishes<runner>(log_finishes);
    const auto log_density = [&](int level, double t) {
      return all[level].log_density(t) + all[(level + 1) % 3].log_survival(t) + all[(level + 2) % 3].log_survival(t) -
             log_any;
    };
    check_pairs(3, log_density, [&](int row) {
      const Over<double, runner> finishes = race::finishers<runner>(log_finishes, Stream(19, row, 3));
      std::pair<int, double> first = {-1, infinity};
      for (int level = 0; level < 3; ++level) {
        const double t = finishes(level) == 1 ? all[level].draw(Stream(19, row, level)) : infinity;
        if (t < first.second) first = {level, t};
      }
      return first;
    });
  }
}

TEST_CASE("a race's kernels keep the other axes of their operand") {
  const Over<double, other, runner> log_finishes = where(other == runner, -700.0, -infinity);
  const Over<Wide, other, runner> finishes = race::finishers<runner>(log_finishes, Stream(1, 0, 0));
  const Over<double, other> log_any = race::log_any_finishes<runner>(log_finishes);
  for (int i = 0; i < 2; ++i) {
    CHECK(log_any(i) == -700);
    for (int level = 0; level < 3; ++level) CHECK(lane(finishes(i, level), 0) == (i == level ? 1 : 0));
  }
}

TEST_CASE("a draw ends whatever its arguments, and is a number if they are valid") {
  const Stream stream(23, 0, 0);
  const auto numbers = {not_a_number, infinity, -1e30, -1.0, 0.0, 1e-30, 0.5, 1e30};
  for (const double a : numbers) {
    for (const double b : numbers) {
      CAPTURE(a, b);
      const bool valid = is_finite(a) && is_finite(b) && b > 0;
      const Wide wide = b;
      for (const double time : {wald::draw(stream, a, wide), ballistic::draw(stream, a, 1.0, b, wide),
                                ballistic::draw(stream, a, wide, 0.5, 1.0), wiener::draw(stream, 1, a, wide, 0.3, 0.0),
                                lane(drifting_wiener::draw(stream, 0, a, 1.0, 0.3, Wide(0), wide), 0),
                                lane(lognormal_runner::draw(stream, a, wide), 0)}) {
        CHECK((!valid || time >= 0));
      }
      for (const double x : {von_mises::draw(stream, a, wide), lane(student::draw(stream, wide, a, wide), 0),
                             lane(exgaussian::draw(stream, a, wide, b), 0),
                             lane(stretched_beta::draw(stream, wide, b, a, a + wide), 0)}) {
        CHECK((!valid || !is_nan(x)));
      }
    }
  }
}

}  // namespace hunch::kernel::density_draws_test
