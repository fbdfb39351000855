// The densities and their derivatives against tables/densities.txt, at their edges, and lanes against scalars.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "runtime/kernel/axes/over.hpp"
#include "runtime/kernel/distributions/ballistic.hpp"
#include "runtime/kernel/distributions/drifting_wiener.hpp"
#include "runtime/kernel/distributions/exgaussian.hpp"
#include "runtime/kernel/distributions/lognormal.hpp"
#include "runtime/kernel/distributions/mixture.hpp"
#include "runtime/kernel/distributions/student.hpp"
#include "runtime/kernel/distributions/von_mises.hpp"
#include "runtime/kernel/distributions/wald.hpp"
#include "tests/runtime/kernel/probe/densities.hpp"
#include "tests/support/catch.hpp"

namespace hunch::kernel::density_values_test {

using testing::DensityProbe;
using testing::DensitySample;
using Numbers = std::vector<double>;

std::vector<DensityProbe> probes() {
  std::vector<DensityProbe> all(std::begin(testing::portable_densities), std::end(testing::portable_densities));
  all.insert(all.end(), std::begin(testing::native_densities), std::end(testing::native_densities));
  return all;
}

/// For each kernel, rows of its arguments, its value and its slopes.
std::map<std::string, std::vector<Numbers>> read_table() {
  std::map<std::string, std::vector<Numbers>> table;
  std::ifstream file(HUNCH_SOURCE_DIR "/tests/runtime/kernel/tables/densities.txt");
  for (std::string line, word; std::getline(file, line);) {
    std::istringstream words(line);
    words >> word;
    Numbers& row = table[word].emplace_back();
    while (words >> word) row.push_back(std::strtod(word.c_str(), nullptr));
  }
  return table;
}

DensitySample sample_at(const DensityProbe& probe, const Numbers& numbers) {
  DensitySample sample;
  std::copy_n(numbers.begin(), probe.arguments, sample.arguments);
  return sample;
}

DensitySample applied(DensityProbe::Apply apply, DensitySample sample) {
  apply(&sample);
  return sample;
}

/// Relative to the truth, or to `scale` if that is larger.
double error(double got, double truth, double scale) {
  return std::abs(got - truth) / std::max(std::abs(truth), scale);
}

TEST_CASE("each density and its derivatives agree with mpmath, in doubles and in Wide") {
  const auto table = read_table();
  for (const DensityProbe& probe : probes()) {
    const bool relative = probe.arguments == 1;
    for (const Numbers& row : table.at(probe.name)) {
      CAPTURE(probe.name, row);
      for (const auto apply : {probe.scalar, probe.wide}) {
        const DensitySample got = applied(apply, sample_at(probe, row));
        CHECK(error(got.value, row[probe.arguments], relative ? 1e-300 : 1) < (relative ? 2e-15 : 1e-13));
        CHECK(got.dual_value == got.value);
        for (int i = 0; i < probe.arguments; ++i)
          CHECK(error(got.slopes[i], row[probe.arguments + 1 + i], relative ? 1e-300 : 1e-3) <
                (relative ? 1e-14 : 1e-10));
      }
    }
  }
}

bool same(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b) || (std::isnan(a) && std::isnan(b));
}

TEST_CASE("a density's lanes have the bits of lone runs, whatever the other lanes hold") {
  const auto table = read_table();
  const Numbers garbage = {not_a_number, infinity, -infinity, 0, -1, 1e-310, 1e300};
  std::mt19937_64 random(3);
  for (const DensityProbe& probe : probes()) {
    const std::vector<Numbers>& rows = table.at(probe.name);
    for (int trial = 0; trial < 100; ++trial) {
      std::vector<DensitySample> lanes;
      for (int i = 0; i < probe.width; ++i) {
        lanes.push_back(sample_at(probe, rows[random() % rows.size()]));
        if (random() % 4 == 0) lanes.back().arguments[random() % probe.arguments] = garbage[random() % garbage.size()];
      }
      probe.pack(lanes.data());
      for (const DensitySample& got : lanes) {
        const DensitySample alone = applied(probe.scalar, got);
        CAPTURE(probe.name, Numbers(got.arguments, got.arguments + probe.arguments));
        CHECK((same(got.value, alone.value) && same(got.dual_value, alone.value) &&
               std::ranges::equal(got.slopes, alone.slopes, same)));
      }
    }
  }
}

/// Each letter is an argument: real, positive, negative, in the unit interval, a level, zero, or at least the last one.
Numbers extreme_arguments(const std::string& kinds, std::mt19937_64& random) {
  Numbers numbers;
  for (const char kind : kinds) {
    const double reach = random() % 2 == 0 ? 40 : 3;
    const double size = std::pow(10, reach * (std::ldexp(static_cast<double>(random()), -63) - 1));
    const bool flip = random() % 2 == 0;
    const double unit = size / (1 + 2 * size);
    switch (kind) {
      case 'r': numbers.push_back(flip ? -size : size); break;
      case 'p': numbers.push_back(size); break;
      case 'n': numbers.push_back(-size); break;
      case 'u': numbers.push_back(flip ? unit : 1 - std::max(unit, 1e-16)); break;
      case 'l': numbers.push_back(flip ? 1 : 0); break;
      case '>': numbers.push_back(numbers.back() + (flip ? 0 : size)); break;
      default: numbers.push_back(0);
    }
  }
  return numbers;
}

TEST_CASE("a density and its derivatives are finite for valid arguments from 1e-40 to 1e40") {
  const std::map<std::string, std::string> kinds = {{"log_cdf", "r"},
                                                    {"student", "rprp"},
                                                    {"exgaussian", "rrpp"},
                                                    {"von_mises", "rrp"},
                                                    {"clamped_normal", "r>rp"},
                                                    {"clamped_lognormal", "r>rp"},
                                                    {"wiener", "lprpu0"},
                                                    {"drifting_wiener", "lprpu0p"},
                                                    {"wiener_choice", "lrpu"},
                                                    {"wiener_mean", "rpu0"},
                                                    {"wald_density", "prp"},
                                                    {"wald_survival", "prp"},
                                                    {"ballistic_density", "prpp>"},
                                                    {"ballistic_survival", "prpp>"},
                                                    {"lognormal_density", "prp"},
                                                    {"lognormal_survival", "prp"},
                                                    {"any_finishes", "nnn"}};
  std::mt19937_64 random(4);
  for (const DensityProbe& probe : probes()) {
    if (!kinds.contains(probe.name)) continue;
    for (int trial = 0; trial < 500; ++trial) {
      const Numbers numbers = extreme_arguments(kinds.at(probe.name), random);
      const DensitySample got = applied(probe.scalar, sample_at(probe, numbers));
      CAPTURE(probe.name, numbers, got.value);
      CHECK((std::isfinite(got.value) && std::ranges::all_of(got.slopes, [](double x) { return std::isfinite(x); })));
    }
  }
}

void check_constant(const std::string& name, const Numbers& numbers, double expected) {
  CAPTURE(name, numbers);
  const DensityProbe probe = *std::ranges::find(testing::native_densities, name, &DensityProbe::name);
  for (const auto apply : {probe.scalar, probe.wide}) {
    const DensitySample got = applied(apply, sample_at(probe, numbers));
    CHECK(got.value == expected);
    CHECK(std::ranges::all_of(got.slopes, [](double x) { return x == 0; }));
  }
}

TEST_CASE("outside its support a density is constant, with derivatives of 0") {
  for (const double t : {0.0, -1.0}) {
    check_constant("wiener", {1, 0.25 + t, 1, 2, 0.5, 0.25}, -infinity);
    check_constant("drifting_wiener", {0, 0.25 + t, 1, 2, 0.5, 0.25, 1}, -infinity);
    for (const std::string runner : {"wald", "ballistic", "lognormal"}) {
      check_constant(runner + "_density", {t, 1, 1, 1, 2}, -infinity);
      check_constant(runner + "_survival", {t, 1, 1, 1, 2}, 0);
    }
    check_constant("stretched_beta", {3 + t, 2, 2, 3, 5}, -infinity);
    check_constant("stretched_beta", {5 - t, 2, 2, 3, 5}, -infinity);
  }
  check_constant("cdf", {-infinity}, 0);
  check_constant("cdf", {infinity}, 1);
  check_constant("log_cdf", {-infinity}, -infinity);
  check_constant("log_cdf", {infinity}, 0);
  check_constant("any_finishes", {-infinity, -infinity, -infinity}, -infinity);
  check_constant("any_finishes", {0, -3, 0}, 0);
}

template <int I>
Dual<double, Bits{1} << I> parameter(double x) {
  Dual<double, Bits{1} << I> dual = x;
  set_tangent<I>(dual, 1);
  return dual;
}

TEST_CASE("the tails that doubles cannot hold keep their logarithms") {
  CHECK_THAT(lane(log(probit::cdf(Wide(-50))), 0), WithinRel(probit::log_cdf(-50.0), 1e-15));
  CHECK_THAT(lane(log(-probit::log_cdf(Wide(50))), 0), WithinRel(probit::log_cdf(-50.0), 1e-15));
  CHECK_THAT(wiener::log_density(0, 1e-250, 0.0, 1.0, 0.5, 0.0), WithinRel(-0.125e250, 1e-15));
  CHECK_THAT(wiener::log_density(0, 0.3, 1.0, 1.0, 1e-200, 0.0) - wiener::log_density(0, 0.3, 1.0, 1.0, 1e-20, 0.0),
             WithinRel(std::log(1e-180), 1e-14));
  CHECK_THAT(wiener::log_probability(1, 50.0, 2.0, 0.5, 0.0), WithinRel(-std::exp(-100), 1e-14));
}

TEST_CASE("sines and cosines are exact at 0, and NaN at infinity") {
  CHECK((angle::sin(0.0) == 0 && angle::cos(0.0) == 1 && angle::sin(pi / 2) == 1 && angle::cos(pi) == -1));
  CHECK((is_nan(angle::sin(infinity)) && is_nan(angle::cos(-infinity)) && is_nan(angle::sin(not_a_number))));
  CHECK(angle::sin(Wide(1, -2000)) == Wide(1, -2000));
}

TEST_CASE("a standard score has no derivatives where it is infinite") {
  const auto mean = parameter<0>(1);
  const auto sd = parameter<1>(2);
  const auto z = normal::standard_score(4.0, mean, sd);
  CHECK((value(z) == 1.5 && tangent<0>(z) == -0.5 && tangent<1>(z) == -0.75));
  CHECK(value(lognormal::standard_score(1.0, mean, sd)) == -0.5);
  for (const auto& [got, expected] : {std::pair(normal::standard_score(-infinity, mean, sd), -infinity),
                                      {normal::standard_score(infinity, mean, sd), infinity},
                                      {lognormal::standard_score(infinity, mean, sd), infinity},
                                      {lognormal::standard_score(0.0, mean, sd), -infinity},
                                      {lognormal::standard_score(-1.0, mean, sd), -infinity}}) {
    CHECK((value(got) == expected && tangent<0>(got) == 0 && tangent<1>(got) == 0));
  }
}

TEST_CASE("a mixture's share has its derivative by the weight also at a weight of 0") {
  const auto share = [](double weight, double log_density) {
    const auto found = mixture::share(parameter<0>(weight), parameter<1>(log_density), -2.0);
    return Numbers{value(found), tangent<0>(found), tangent<1>(found)};
  };
  CHECK(share(0.25, -3) == Numbers{0.25 * exp(-1.0), exp(-1.0), 0.25 * exp(-1.0)});
  CHECK(share(0, 1) == Numbers{0, exp(3.0), 0});
  CHECK(share(0, 5000) == Numbers{0, __DBL_MAX__, 0});
  CHECK(share(0.5, -infinity) == Numbers{0, 0, 0});
  CHECK(tangent<0>(mixture::share(0.5, log(parameter<0>(0)), 0.0)) == 0);
  CHECK(mixture::share(0.5, Wide(-2000), 0.0) == 0.5 * exp(Wide(-2000)));
  CHECK(lane(mixture::share(Pack<2>(0.5), -1.0, -1.0), 1) == 0.5);
}

TEST_CASE("the densities take arrays, and any mixture of levels, lanes and derivatives") {
  constexpr Axis<0, 2> level;
  const Pack<2> time = 0.7;
  const Over<Dual<Pack<2>, 1>, level> both = wiener::log_density(level, time, parameter<0>(1), 2, 0.4, 0.2);
  for (int i = 0; i < 2; ++i) {
    const auto alone = wiener::log_density(i, 0.7, parameter<0>(1), 2.0, 0.4, 0.2);
    CHECK((lane(value(both(i)), 1) == value(alone) && lane(tangent<0>(both(i)), 1) == tangent<0>(alone)));
    CHECK(lane(wiener::log_density(Pack<2>(i), 0.7, 1.0, 2.0, 0.4, 0.2), 0) == value(alone));
  }
}

TEST_CASE("the further densities know their invalid arguments") {
  CHECK((wiener::valid_start(1e-9) && drifting_wiener::valid_drift_sd(0.0) && von_mises::valid_kappa(0.0) &&
         ballistic::valid_bound(1.0, 1.0) && wald::valid_drift(-1.0)));
  CHECK_FALSE((wiener::valid_start(0.0) || wiener::valid_start(1.0) || ballistic::valid_bound(0.9, 1.0)));
  CHECK_FALSE((wiener::valid_bound(0.0) || wald::valid_bound(0.0) || ballistic::valid_sd(0.0) ||
               ballistic::valid_start_range(0.0) || student::valid_df(0.0) || exgaussian::valid_tau(0.0)));
  for (const double bad : {-1.0, infinity, not_a_number}) {
    CHECK_FALSE((wiener::valid_start(bad) || drifting_wiener::valid_drift_sd(bad) || von_mises::valid_kappa(bad) ||
                 ballistic::valid_bound(bad, 1.0)));
  }
}

}  // namespace hunch::kernel::density_values_test
