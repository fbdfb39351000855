// The special functions and their derivatives against Boost.Math and libm in long double, and lanes against scalars.
#include <algorithm>
#include <bit>
#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <random>
#include <vector>

#include "tests/runtime/kernel/probe/probe.hpp"
#include "tests/support/catch.hpp"

namespace hunch::testing {
namespace {

using Exact = long double;
using Samples = std::vector<Sample>;
using Truth = std::function<Exact(Exact a, Exact b)>;

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double largest = std::numeric_limits<double>::max();
constexpr double least = std::numeric_limits<double>::denorm_min();
constexpr int points = 3000;

std::vector<double> edges() {
  std::vector<double> all;
  for (const double x : {0.0,    least, 1e-310,  0x1p-1022, 1e-300, 1e-17, 0.25,         0.49999999999999994,
                         0.5,    1.0,   1.5,     2.0,       2.5,    3.0,   8.0,          17.0,
                         706.9,  707.0, 709.7,   709.8,     745.1,  745.2, 0x1p52 - 0.5, 0x1p52 + 1,
                         0x1p53, 1e300, largest, inf,       nan}) {
    all.insert(all.end(), {x, -x});
  }
  return all;
}

Samples edge_pairs() {
  Samples samples;
  for (const double a : edges()) {
    for (const double b : edges()) samples.push_back({a, b});
  }
  return samples;
}

Samples evenly(double low, double high) {
  std::mt19937_64 random(1);
  Samples samples(points);
  for (Sample& sample : samples) sample.a = low + (high - low) * std::ldexp(static_cast<double>(random()), -64);
  return samples;
}

/// centre + sign × a distance whose logarithm is even between those of `low` and `high`.
Samples geometrically(double low, double high, double sign = 1, double centre = 0) {
  Samples samples = evenly(std::log(low), std::log(high));
  for (Sample& sample : samples) sample.a = centre + sign * std::exp(sample.a);
  return samples;
}

Samples operator+(Samples first, const Samples& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Samples shuffled(Samples samples) {
  std::shuffle(samples.begin(), samples.end(), std::mt19937_64(2));
  return samples;
}

Samples paired(Samples first, const Samples& second) {
  const Samples mixed = shuffled(second);
  for (std::size_t i = 0; i < first.size(); ++i) first[i].b = mixed[i % mixed.size()].a;
  return first;
}

Samples positives() { return geometrically(least, largest) + geometrically(1e-3, 1e3) + evenly(0, 10); }
Samples reals() { return positives() + geometrically(least, largest, -1) + evenly(-760, 760) + evenly(-10, 0); }

Samples applied(const Probe& probe, Function function, Samples samples) {
  const std::size_t count = samples.size();
  samples.resize(count + probe.width);
  for (std::size_t i = 0; i < count; i += probe.width) probe.apply(function, &samples[i]);
  samples.resize(count);
  return samples;
}

/// The error in units of the last place of the truth, or of `scale` if that is larger.
double ulps(double got, Exact truth, double scale) {
  const auto rounded = static_cast<double>(truth);
  if (got == rounded || (std::isnan(got) && std::isnan(rounded))) return 0;
  if (!std::isfinite(got) || !std::isfinite(rounded)) return inf;
  const int exponent = std::ilogb(std::max({std::abs(rounded), scale, 0x1p-1022}));
  return static_cast<double>(std::abs(got - truth) / std::ldexp(1.0L, exponent - 52));
}

struct Accuracy {
  double ulps;
  double scale = 0;
};

void check(Function function, double Sample::*field, const Samples& samples, const Truth& truth, Accuracy accuracy) {
  std::vector<Exact> expected;
  for (const Sample& sample : samples) expected.push_back(truth(sample.a, sample.b));
  for (const Probe& probe : {portable_probes.scalar, native_probes.scalar, native_probes.wide}) {
    const Samples results = applied(probe, function, samples);
    std::vector<double> errors;
    for (std::size_t i = 0; i < results.size(); ++i)
      errors.push_back(ulps(results[i].*field, expected[i], accuracy.scale));
    const auto worst = std::max_element(errors.begin(), errors.end()) - errors.begin();
    const bool wide = probe.apply == native_probes.wide.apply;
    CAPTURE(static_cast<int>(function), field == &Sample::value, wide, results[worst].a, results[worst].b,
            results[worst].*field, expected[worst]);
    CHECK(errors[worst] <= accuracy.ulps);
  }
}

void check_value(Function function, const Samples& samples, const Truth& truth, Accuracy accuracy) {
  check(function, &Sample::value, samples, truth, accuracy);
}

void check_slope(Function function, const Samples& samples, const Truth& truth, Accuracy accuracy) {
  check(function, &Sample::by_a, samples, truth, accuracy);
}

Exact exact_lgamma(Exact x, Exact /*unused*/ = 0) { return boost::math::lgamma(x); }
Exact exact_digamma(Exact x, Exact /*unused*/ = 0) { return boost::math::digamma(x); }
Exact exact_trigamma(Exact x, Exact /*unused*/ = 0) { return boost::math::trigamma(x); }
Exact exact_sigmoid(Exact x, Exact /*unused*/ = 0) { return 1 / (1 + std::exp(-x)); }

/// Close arguments go through Taylor's remainder, the integral of (b - x) trigamma(x), which does not cancel.
Exact exact_divergence(Exact a, Exact b) {
  if (b > 2 * a || a > 2 * b) return exact_lgamma(b) - exact_lgamma(a) - (b - a) * exact_digamma(a);
  const auto integrand = [&](Exact t) { return (1 - t) * exact_trigamma(a + t * (b - a)); };
  return (b - a) * (b - a) * boost::math::quadrature::gauss<Exact, 15>::integrate(integrand, 0, 1);
}

bool same_bits(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b) || (std::isnan(a) && std::isnan(b));
}

}  // namespace

TEST_CASE("exponentials and logarithms are right over the whole range") {
  const Samples all = reals() + edge_pairs() + geometrically(1e-16, 1, 1, 1) + geometrically(1e-16, 1, -1, 1);
  check_value(Function::exp, all, [](Exact x, Exact) { return std::exp(x); }, {1.5});
  check_value(Function::log, all, [](Exact x, Exact) { return std::log(x); }, {2.5});
  check_value(Function::log1p, all + geometrically(1e-16, 1, 1, -1), [](Exact x, Exact) { return std::log1p(x); }, {3});
  check_value(Function::sqrt, all, [](Exact x, Exact) { return std::sqrt(x); }, {0.501});
  check_value(Function::sigmoid, all, exact_sigmoid, {3});
  check_value(Function::log_sigmoid, all,
              [](Exact x, Exact) { return std::min(x, 0.0L) - std::log1p(std::exp(-std::abs(x))); }, {4});
  check_value(Function::logit, all + geometrically(1e-16, 0.5, 1, 0.5) + geometrically(1e-16, 0.5, -1, 0.5),
              [](Exact p, Exact) { return p < 0.25 ? std::log(p / (1 - p)) : 2 * std::atanh(2 * p - 1); }, {4});
  check_value(Function::xlogy, paired(evenly(0, 9), positives()), [](Exact x, Exact y) { return x * std::log(y); },
              {4});
}

TEST_CASE("rounding and extremes are exact") {
  const Samples all = reals() + edge_pairs();
  check_value(Function::floor, all, [](Exact x, Exact) { return std::floor(x); }, {0});
  check_value(Function::round, all, [](Exact x, Exact) { return std::round(x); }, {0});
  check_value(Function::abs, all, [](Exact x, Exact) { return std::abs(x); }, {0});
  check_value(Function::min, all, [](Exact a, Exact b) { return std::isunordered(a, b) ? nan : std::min(a, b); }, {0});
  check_value(Function::max, all, [](Exact a, Exact b) { return std::isunordered(a, b) ? nan : std::max(a, b); }, {0});
  const Samples normal = geometrically(1e-307, 1e307) + geometrically(1e-307, 1e307, -1);
  check_value(Function::binary_exponent, normal, [](Exact x, Exact) { return std::logb(x); }, {0});
  check_value(Function::binary_scale, normal, [](Exact x, Exact) { return std::exp2(-std::logb(x)); }, {0});
  check_value(Function::binary_scale, {{0}, {inf}, {nan}}, [](Exact, Exact) { return 1; }, {0});
}

TEST_CASE("powers are right over the whole range, and exact for small whole numbers") {
  const Truth power = [](Exact x, Exact y) { return std::pow(x, y); };
  check_value(Function::pow, paired(positives(), evenly(-3, 3)), power, {3});
  check_value(Function::pow, paired(evenly(0, 10), evenly(-30, 30)), power, {4});
  check_value(Function::pow, edge_pairs(), power, {8});
  check_value(Function::pow, paired(evenly(0.5, 2), evenly(-900, 900)), power, {10});
  check_value(Function::pow, {{10, 2}, {10, 15}, {-3, 3}, {2, -4}, {7, 1}, {0, 0}, {2, 100}, {4, 0.5}}, power, {0});
}

TEST_CASE("the gamma functions are right over the whole range") {
  Samples all = positives();
  for (const double zero : {1.0, 1.4616321449683622, 2.0}) {
    all = all + geometrically(1e-16, 0.5, 1, zero) + geometrically(1e-16, 0.5, -1, zero);
  }
  check_value(Function::lgamma, all, exact_lgamma, {8});
  check_value(Function::digamma, all, exact_digamma, {8});
  check_value(Function::joint_lgamma, all, exact_lgamma, {6, 1});
  check_value(Function::joint_digamma, all, exact_digamma, {6, 1});
  // Reflection subtracts terms of about this scale, so the zeros on the negative axis have only absolute accuracy.
  const Samples negative = evenly(-50, 0) + geometrically(1e-300, 1e9, -1);
  check_value(Function::lgamma, negative, exact_lgamma, {8, 8});
  check_value(Function::digamma, negative, exact_digamma, {8, 4});
  check_value(Function::lgamma, {{0}, {-1}, {-2}, {-1e300}, {inf}, {-inf}, {nan}, {1}, {2}},
              [](Exact x, Exact) { return std::lgamma(x); }, {0});
  check_value(Function::digamma, {{-1}, {-inf}, {nan}, {inf}}, [](Exact x, Exact) { return x > 0 ? inf : nan; }, {0});
}

TEST_CASE("the divergence of lgamma does not cancel") {
  const auto near = [](const Samples& centres, double sign) {
    Samples samples = paired(centres, geometrically(1e-15, 0.9));
    samples.resize(points / 4);
    for (Sample& sample : samples) sample.b = sample.a * (1 + sign * sample.b);
    return samples;
  };
  const Samples large = geometrically(1e3, 1e15), small = geometrically(1e-9, 1e3);
  check_value(Function::lgamma_divergence, near(large, 1) + near(large, -1) + Samples{{1e7, 1e7 + 1}, {5, 5}},
              exact_divergence, {24});
  // Here the second derivative of the fitted remainder of Stirling's series sets the limit, at 1e-12.
  check_value(Function::lgamma_divergence, near(small, 1) + near(small, -1), exact_divergence, {4500});
  const Samples anywhere = geometrically(1e-100, 1e100) + geometrically(0.01, 100);
  check_value(Function::lgamma_divergence, paired(anywhere, anywhere), exact_divergence, {4500});
}

TEST_CASE("derivatives agree with their formulae") {
  const Samples line = evenly(-700, 700) + evenly(-5, 5), unit = evenly(0, 1);
  const Samples half_line = geometrically(1e-150, 1e150) + evenly(0, 10);
  check_slope(Function::exp, line, [](Exact x, Exact) { return std::exp(x); }, {2});
  check_slope(Function::log, half_line, [](Exact x, Exact) { return 1 / x; }, {1});
  check_slope(Function::log1p, half_line, [](Exact x, Exact) { return 1 / (1 + x); }, {2});
  check_slope(Function::sqrt, half_line, [](Exact x, Exact) { return 0.5 / std::sqrt(x); }, {2});
  check_slope(Function::square, line, [](Exact x, Exact) { return 2 * x; }, {0});
  check_slope(Function::abs, line, [](Exact x, Exact) { return x < 0 ? -1 : 1; }, {0});
  check_slope(Function::sigmoid, line, [](Exact x, Exact) { return exact_sigmoid(x) * exact_sigmoid(-x); }, {6});
  check_slope(Function::log_sigmoid, line, [](Exact x, Exact) { return exact_sigmoid(-x); }, {3});
  check_slope(Function::logit, unit, [](Exact p, Exact) { return 1 / (p * (1 - p)); }, {3});
  check_slope(Function::lgamma, half_line, exact_digamma, {8});
  check_slope(Function::joint_lgamma, half_line, exact_digamma, {6, 1});
  check_slope(Function::digamma, half_line + evenly(-20, 0), exact_trigamma, {12});
  check_slope(Function::joint_digamma, half_line, exact_trigamma, {12});
}

TEST_CASE("partial derivatives agree with their formulae") {
  const Samples pairs = paired(evenly(0.01, 10), evenly(0.01, 10));
  const auto check_both = [&](Function function, const Truth& by_a, const Truth& by_b, Accuracy accuracy) {
    check(function, &Sample::by_a, pairs, by_a, accuracy);
    check(function, &Sample::by_b, pairs, by_b, accuracy);
  };
  check_both(
      Function::pow, [](Exact x, Exact y) { return y * std::pow(x, y - 1); },
      [](Exact x, Exact y) { return std::pow(x, y) * std::log(x); }, {6});
  check_both(
      Function::xlogy, [](Exact, Exact y) { return std::log(y); }, [](Exact x, Exact y) { return x / y; }, {3});
  check_both(
      Function::min, [](Exact a, Exact b) { return a <= b; }, [](Exact a, Exact b) { return a > b; }, {0});
  check_both(
      Function::lgamma_divergence, [](Exact a, Exact b) { return (a - b) * exact_trigamma(a); },
      [](Exact a, Exact b) { return exact_digamma(b) - exact_digamma(a); }, {4500});
  check_both(
      Function::arithmetic, [](Exact a, Exact b) { return (b * b * b + b - 2) / ((a + b) * (a + b)) + 1; },
      [](Exact a, Exact b) { return (a * b * (2 * a + b) - 2 - a) / ((a + b) * (a + b)); }, {16, 4});
}

TEST_CASE("a lane has the same bits at every width, whatever its neighbours hold") {
  const Samples ordered = paired(reals(), reals()) + paired(evenly(1, 9), evenly(1, 9)) + edge_pairs();
  const Samples samples = ordered + shuffled(ordered);
  for (const Probes& probes : {portable_probes, native_probes}) {
    for (int index = 0; index <= static_cast<int>(Function::arithmetic); ++index) {
      const auto function = static_cast<Function>(index);
      const Samples scalar = applied(probes.scalar, function, samples);
      for (const Probe& probe : probes.packs) {
        const Samples packed = applied(probe, function, samples);
        const auto [first, other] = std::mismatch(scalar.begin(), scalar.end(), packed.begin(), [](auto& x, auto& y) {
          return same_bits(x.value, y.value) && same_bits(x.value, y.dual_value) && same_bits(x.by_a, y.by_a) &&
                 same_bits(x.by_b, y.by_b);
        });
        const Sample differing = first == scalar.end() ? Sample{} : *first;
        CAPTURE(static_cast<int>(function), probe.width, differing.a, differing.b);
        CHECK(other == packed.end());
      }
    }
  }
}

}  // namespace hunch::testing
