#include "runtime/kernel/random.hpp"

#include <algorithm>
#include <array>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "tests/support/catch.hpp"

namespace hunch::kernel {
namespace {

constexpr int draw_count = 10000;

/// Kolmogorov's statistic for values that should be uniform, one from each row's stream.
double misfit(const std::function<double(Stream&)>& quantile_of_draw) {
  std::vector<double> quantiles;
  for (int row = 0; row < draw_count; ++row) {
    Stream stream(stream_key(7, "subject"), row, 3);
    quantiles.push_back(quantile_of_draw(stream));
  }
  std::sort(quantiles.begin(), quantiles.end());
  double gap = 0;
  for (int i = 0; i < draw_count; ++i) gap = std::max(gap, std::abs(quantiles[i] - (i + 0.5) / draw_count));
  return gap * std::sqrt(draw_count);
}

/// A true sampler exceeds this once in a thousand seeds.
constexpr double critical_misfit = 1.95;

}  // namespace

TEST_CASE("Philox gives the known answers of Random123") {
  using Words = std::array<unsigned, 4>;
  const auto answer = [](RandomBlock counter, Bits key) { return std::to_array(philox(counter, key).words); };
  CHECK(answer({}, 0) == Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  CHECK(answer({{~0U, ~0U, ~0U, ~0U}}, ~Bits{0}) == Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
  CHECK(answer({{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}}, 0x299f31d0a4093822) ==
        Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
}

TEST_CASE("keys, rows and sites give streams of their own") {
  const std::set<Bits> keys{stream_key(1),       stream_key(1, ""),       stream_key(2, "ab"),    stream_key(1, "ab"),
                            stream_key(1, "ba"), stream_key(1, "a", "b"), stream_key(1, "ab", "")};
  CHECK(keys.size() == 7);
  CHECK(stream_key(1, std::string("τ")) == stream_key(1, "τ"));

  Stream stream(1, 2, 3);
  const std::set<Bits> draws{stream.bits(),          stream.bits(),          Stream(2, 2, 3).bits(),
                             Stream(1, 3, 3).bits(), Stream(1, 2, 4).bits(), Stream(1, (Bits{1} << 32) + 2, 3).bits()};
  CHECK(draws.size() == 6);
  CHECK(draws.contains(Stream(1, 2, 3).bits()));
}

TEST_CASE("draws follow their distributions") {
  CHECK(misfit([](Stream& stream) { return stream.uniform(); }) < critical_misfit);
  CHECK(misfit([](Stream& stream) { return std::erfc(-stream.normal() / std::sqrt(2)) / 2; }) < critical_misfit);
  // Only independent draws have a sum of this variance.
  CHECK(misfit([](Stream& stream) { return std::erfc(-(stream.normal() + stream.normal()) / 2) / 2; }) <
        critical_misfit);
  for (const double shape : {0.05, 0.7, 1.0, 3.5, 1e4}) {
    CAPTURE(shape);
    CHECK(misfit([&](Stream& stream) { return boost::math::gamma_p(shape, stream.gamma(shape)); }) < critical_misfit);
    CHECK(misfit([&](Stream& stream) { return boost::math::ibeta(shape, 2.0, stream.beta(shape, 2)); }) <
          critical_misfit);
  }
}

TEST_CASE("extreme shapes neither hang nor give a plausible number") {
  Stream stream(1, 0, 0);
  for (const double shape : {0.0, -1.0, infinity, not_a_number}) CHECK(is_nan(stream.gamma(shape)));
  double ones = 0;
  for (int i = 0; i < draw_count; ++i) ones += stream.beta(3e-6, 1e-6);
  CHECK_THAT(ones / draw_count, WithinAbs(0.75, 0.015));
}

}  // namespace hunch::kernel
