#include "runtime/kernel/numbers.hpp"

#include <cmath>
#include <random>
#include <type_traits>

#include "tests/support/catch.hpp"

namespace hunch::kernel {
namespace {

template <int I, class T = double>
Dual<T, Bits{1} << I> variable(double at, double slope = 1) {
  Dual<T, Bits{1} << I> x = at;
  set_tangent<I>(x, slope);
  return x;
}

Pack<4> pack_of(double a, double b, double c, double d) {
  Pack<4> pack = a;
  set_lane(pack, 1, b);
  set_lane(pack, 2, c);
  set_lane(pack, 3, d);
  return pack;
}

double narrow(Wide x) { return static_cast<double>(x); }

}  // namespace

TEST_CASE("a Dual stores only the tangents that it can have") {
  const auto product = variable<1>(3) * variable<40, Pack<4>>(5) + 1;
  STATIC_REQUIRE(std::is_same_v<decltype(product), const Dual<Pack<4>, Bits{1} << 40 | 2>>);
  STATIC_REQUIRE(sizeof product == 3 * sizeof(Pack<4>));
  STATIC_REQUIRE_FALSE(std::is_convertible_v<Dual<double, 3>, Dual<double, 1>>);
  STATIC_REQUIRE_FALSE(std::is_convertible_v<Dual<double, 1>, double>);

  Dual<Pack<4>, Bits{1} << 40 | 7> wider = product;
  wider *= variable<0>(2);
  CHECK(all(value(wider) == 32 && tangent<0>(wider) == 16 && tangent<1>(wider) == 10 && tangent<40>(wider) == 6));
  CHECK(all(tangent<2>(wider) == 0 && tangent<9>(wider) == 0));
}

TEST_CASE("derivatives at exact zeros are their limits") {
  const auto still = variable<0>(0, 0), moving = variable<0>(0);
  CHECK(tangent<0>(sqrt(still)) == 0);
  CHECK(tangent<0>(log(still)) == 0);
  CHECK(tangent<0>(logit(still)) == 0);
  CHECK(tangent<0>(lgamma(still)) == 0);
  CHECK(value(xlogy(still, still)) == 0);
  CHECK(tangent<0>(xlogy(still, still)) == 0);
  CHECK(tangent<0>(xlogy(0, moving)) == 0);
  CHECK(tangent<0>(pow(still, 0.5)) == 0);
  CHECK(tangent<0>(pow(moving, 0)) == 0);
  CHECK(tangent<0>(pow(moving, 1)) == 1);
  CHECK(tangent<0>(pow(moving, 2.5)) == 0);
  CHECK(tangent<1>(pow(0, variable<1>(0.5))) == 0);
  CHECK(tangent<1>(exp(variable<1>(2) * log(still))) == 0);
  CHECK(tangent<0>(sqrt(moving)) == infinity);
  CHECK(tangent<0>(log(variable<0>(1e-320, 1e-320))) == 1);
}

TEST_CASE("flags and selection mix scalars and lanes") {
  const Pack<4> x = pack_of(1, 2, not_a_number, infinity);
  CHECK(all(select(is_finite(x) && true, x, 0) == pack_of(1, 2, 0, 0)));
  CHECK(all(select(false || is_nan(x), 1, 0) == pack_of(0, 0, 1, 0)));
  CHECK(any(x > 2));
  CHECK_FALSE(any(x < 1));
  CHECK_FALSE(all(x >= 1));
  CHECK(lane(select(x == 1, false, x < 3), 1));
  CHECK_FALSE(lane(select(x == 1, false, x < 3), 0));
  CHECK(all(tangent<3>(select(x == 2, variable<3>(7), x)) == pack_of(0, 1, 0, 0)));
  STATIC_REQUIRE(std::is_same_v<decltype(select(true, 1, 2)), int>);
}

TEMPLATE_TEST_CASE_SIG("each lane reads and adds to its own cell", "", ((int Columns), Columns), 3, 50) {
  const Pack<4> row = pack_of(0, 1, 1, 0), column = pack_of(2, 0, Columns - 1, 1);
  Array<double, 2, Columns> table{};
  for (int i = 0; i < table.size; ++i) table.cells[i] = i;
  CHECK(table(1, 2.0) == Columns + 2);
  CHECK(all(table(row, column) == row * Columns + column));
  CHECK(all(table(1, column) == Columns + column));

  Array<Dual<Pack<4>, 1>, 2, Columns> counts{};
  add_product(counts, true, variable<0>(2), pack_of(1, 2, 3, 4), row, column);
  add_product(counts, true, 10, 1, 0, 2);
  CHECK(all(counts(row, column) == pack_of(12, 4, 6, 8)));
  CHECK(all(tangent<0>(counts(row, column)) == pack_of(1, 2, 3, 4)));
  CHECK(all(counts(1, 0) == pack_of(0, 4, 0, 0)));
}

TEST_CASE("scaling by binary_scale is exact at the ends of the range") {
  for (const double x : {5e-324, 1e-310, 3e-300, 1.7e308}) {
    CHECK(x * binary_scale(x) == __builtin_ldexp(x, -static_cast<int>(binary_exponent(x))));
    CHECK(abs(log(x * binary_scale(x))) < 40);
  }
  CHECK(cap(infinity) == 1e290);
  CHECK(is_nan(cap(not_a_number)));
}

TEST_CASE("Wide arithmetic rounds as that of doubles does, however far it is shifted") {
  std::mt19937_64 engine(1);
  const auto any_double = [&] {
    return std::ldexp(std::uniform_real_distribution(-2.0, 2.0)(engine), static_cast<int>(engine() % 140) - 70);
  };
  // Each way of making a scale leaves it shared in another way between the double and its shift.
  const Wide scales[] = {
      1.0, 0x1p-1000, 0x1p1000, 0x1p-1070, Wide(1, -1000), Wide(1, -5000), Wide(0x1p-900) * Wide(1, 900), Wide(1, 1e9)};
  for (int i = 0; i < 200; ++i) {
    const double x = any_double(), y = i % 10 == 0 ? x : i % 10 == 1 ? 0 : any_double();
    for (const Wide s : scales) {
      for (const Wide t : scales) {
        const Wide a = x * s, b = y * t, b_as_a = b * (s / t);
        const bool agrees = narrow((a + b_as_a) / s) == x + y && narrow((a - b_as_a) / s) == x - y &&
                            narrow(a * b / s / t) == x * y && narrow(a / b * t / s) == x / y &&
                            (a < b_as_a) == (x < y) && (a == b_as_a) == (x == y) && (a >= b_as_a) == (x >= y);
        if (!agrees) FAIL(x << " and " << y << ", shifted by " << s.exponent() << " and " << t.exponent());
      }
    }
  }
  CHECK(Wide(1, 1e308) * Wide(1, 1e308) == infinity);
  CHECK(Wide(1, -1e308) * Wide(1, -1e308) == 0);
  CHECK(Wide(1.5e308) + 1.5e308 == 2 * Wide(1.5e308));
  CHECK((Wide(infinity) > Wide(1, 1e300) && Wide(infinity) == infinity && !(Wide(not_a_number) <= Wide(1, 5000))));
}

TEST_CASE("Wide numbers go on where doubles underflow") {
  const Wide tiny = exp(Wide(-1e6));
  CHECK(narrow(tiny) == 0);
  CHECK((tiny > 0 && tiny < 1e-320 && -tiny < tiny && tiny * tiny < tiny));
  CHECK_THAT(narrow(log(tiny)), WithinRel(-1e6, 1e-15));
  CHECK_THAT(narrow(exp(Wide(-1e6 + 1)) / (tiny + tiny)), WithinRel(exp(1.0) / 2, 1e-15));
  CHECK_THAT(narrow(sqrt(tiny) / exp(Wide(-5e5))), WithinRel(1, 1e-15));
  CHECK_THAT(narrow(pow(tiny, 0.25) / exp(Wide(-2.5e5))), WithinRel(1, 1e-15));
  CHECK_THAT(narrow(log(exp(Wide(-1e200)))), WithinRel(-1e200, 1e-15));
  CHECK_THAT(narrow(log(sigmoid(Wide(-5000)))), WithinRel(-5000, 1e-15));
  CHECK_THAT(narrow(lgamma(tiny)), WithinRel(1e6, 1e-15));
  CHECK_THAT(narrow(lgamma_divergence(tiny, 2 * tiny)), WithinRel(1 - ln2, 1e-15));
  CHECK(log1p(tiny) == tiny);
  CHECK(cap(1 / tiny) == 1 / tiny);
  CHECK(tiny * binary_scale(tiny) >= 1);
  CHECK(exp(Wide(-infinity)) == 0);
  CHECK(is_nan(Wide(0) / 0));
  CHECK_THAT(narrow(tangent<0>(log(exp(square(variable<0, Wide>(100)) * -1)))), WithinRel(-200, 1e-15));
}

}  // namespace hunch::kernel
