#include "tests/runtime/kernel/probe/densities.hpp"

#include "runtime/kernel/distributions/ballistic.hpp"
#include "runtime/kernel/distributions/clamped.hpp"
#include "runtime/kernel/distributions/drifting_wiener.hpp"
#include "runtime/kernel/distributions/exgaussian.hpp"
#include "runtime/kernel/distributions/lognormal_runner.hpp"
#include "runtime/kernel/distributions/race.hpp"
#include "runtime/kernel/distributions/stretched_beta.hpp"
#include "runtime/kernel/distributions/student.hpp"
#include "runtime/kernel/distributions/von_mises.hpp"
#include "runtime/kernel/distributions/wald.hpp"

namespace hunch::testing {
namespace {

using namespace kernel;

template <class T, int I>
Dual<T, Bits{1} << I> argument(const DensitySample* samples) {
  Dual<T, Bits{1} << I> x = 0.0;
  set_tangent<I>(x, 1);
  for (int i = 0; i < width_of<T>; ++i) set_lane(x.primal, i, samples[i].arguments[I]);
  return x;
}

template <class Kernel, class T, int... Is>
void apply(DensitySample* samples) {
  const T plain = Kernel{}(value(argument<T, Is>(samples))...);
  const auto dual = Kernel{}(argument<T, Is>(samples)...);
  for (int i = 0; i < width_of<T>; ++i) {
    samples[i].value = lane(plain, i);
    samples[i].dual_value = lane(value(dual), i);
    ((samples[i].slopes[Is] = lane(tangent<Is>(dual), i)), ...);
  }
}

template <class Kernel, int... Is>
constexpr DensityProbe probe(const char* name, Numbering<Is...> /*arguments*/) {
  return {
      name, sizeof...(Is), 4, apply<Kernel, double, Is...>, apply<Kernel, Wide, Is...>, apply<Kernel, Pack<4>, Is...>};
}

template <int Arguments, class Kernel>
constexpr DensityProbe probe(const char* name, Kernel /*kernel*/) {
  return probe<Kernel>(name, FirstNumbers<Arguments>{});
}

constexpr auto whole_student = [](const auto& x, const auto& df, const auto& mean, const auto& scale) {
  return student::log_density(x, df, mean, scale, student::log_height(df, scale));
};
constexpr auto whole_von_mises = [](const auto& x, const auto& mean, const auto& kappa) {
  return von_mises::log_density(x, mean, kappa, von_mises::log_height(kappa));
};
constexpr auto whole_beta = [](const auto& x, const auto&... arguments) {
  return stretched_beta::log_density(x, arguments..., stretched_beta::log_height(arguments...));
};
constexpr auto wiener_choice = [](const auto&... arguments) { return wiener::log_probability(arguments..., 0.0); };

constexpr Axis<0, 3> runner;
constexpr auto any_finishes = []<class... Logs>(const Logs&... logs) {
  const Over<Common<Logs...>, runner> log_finishes = entries<runner>(logs...);
  return race::log_any_finishes<runner>(log_finishes);
};

}  // namespace

const DensityProbe HUNCH_DENSITIES[density_probes] = {
    probe<1>("cdf", probit::cdf),
    probe<1>("log_cdf", probit::log_cdf),
    probe<1>("sin", angle::sin),
    probe<1>("cos", angle::cos),
    probe<4>("student", whole_student),
    probe<4>("exgaussian", exgaussian::log_density),
    probe<3>("von_mises", whole_von_mises),
    probe<5>("stretched_beta", whole_beta),
    probe<4>("clamped_normal", clamped::normal_mean),
    probe<4>("clamped_lognormal", clamped::lognormal_mean),
    probe<6>("wiener", wiener::log_density),
    probe<7>("drifting_wiener", drifting_wiener::log_density),
    probe<4>("wiener_choice", wiener_choice),
    probe<4>("wiener_mean", wiener::mean),
    probe<3>("wald_density", wald::log_density),
    probe<3>("wald_survival", wald::log_survival),
    probe<5>("ballistic_density", ballistic::log_density),
    probe<5>("ballistic_survival", ballistic::log_survival),
    probe<3>("lognormal_density", lognormal_runner::log_density),
    probe<3>("lognormal_survival", lognormal_runner::log_survival),
    probe<3>("any_finishes", any_finishes),
};

}  // namespace hunch::testing
