#include "runtime/analysis/fit/prior.hpp"

#include "tests/runtime/analysis/hand_model.hpp"
#include "tests/support/catch.hpp"

namespace hunch::test {
namespace {

TEST_CASE("A truncated prior's density, slope and quantiles agree with each other") {
  using enum PriorInfo::Family;
  const ParamInfo info = GENERATE(
      param("p", -1, 3, 0, PriorInfo{normal, 2, 0.7}), param("p", 20, infinity, 21, PriorInfo{normal, 0, 1}),
      param("p", -infinity, infinity, 0, PriorInfo{normal, -1e4, 30}),
      param("p", -infinity, 4, 1, PriorInfo{lognormal, 0.5, 1}), param("p", 0.1, 2, 0.5, PriorInfo{beta, 2, 5}),
      param("p", 0, 20, 1, PriorInfo{PriorInfo::Family::gamma, 2, 0.5}),
      param("p", 0, 20, 1, PriorInfo{PriorInfo::Family::gamma, 4000, 1000}),
      param("p", 0, 5, 1, PriorInfo{uniform, -1, 2}), param("p", 2, 7, 3));
  const Prior prior(info);
  REQUIRE(prior.proper());
  const double from = prior.quantile(0.1);
  const double step = (prior.quantile(0.8) - from) / 1000;
  double mass = 0;
  for (int i = 0; i < 1000; ++i) mass += std::exp(prior.log_density(from + (i + 0.5) * step).value) * step;
  CHECK_THAT(mass, WithinAbs(0.7, 1e-5));
  const double rise = prior.log_density(from + step / 100).value - prior.log_density(from - step / 100).value;
  CHECK_THAT(prior.log_density(from).slope, WithinRel(rise / (step / 50), 1e-4));
}

TEST_CASE("No prior on an endless range is improper") { CHECK_FALSE(Prior(param("p", 0, infinity, 1)).proper()); }

TEST_CASE("A link inverts, and its Jacobian is its slope") {
  const Link link = GENERATE(Link{2, 5}, Link{2, infinity}, Link{-infinity, 5}, Link{-infinity, infinity});
  const double z = GENERATE(-3.0, 0.4);
  const Sloped x = link.from_line(z);
  CHECK_THAT(link.to_line(x.value), WithinAbs(z, 1e-12));
  CHECK_THAT(x.slope, WithinRel((link.from_line(z + 1e-5).value - link.from_line(z - 1e-5).value) / 2e-5, 1e-7));
  CHECK_THAT(link.log_jacobian(z).value, WithinAbs(std::log(x.slope), 1e-12));
  const double rise = link.log_jacobian(z + 1e-5).value - link.log_jacobian(z - 1e-5).value;
  CHECK_THAT(link.log_jacobian(z).slope, WithinAbs(rise / 2e-5, 1e-7));
}

}  // namespace
}  // namespace hunch::test
