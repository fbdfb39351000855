#include "compiler/model/families.hpp"

#include <algorithm>

#include "runtime/kernel/distributions/beta.hpp"
#include "runtime/kernel/distributions/gamma.hpp"
#include "runtime/kernel/distributions/lognormal.hpp"
#include "runtime/kernel/distributions/normal.hpp"
#include "runtime/kernel/distributions/uniform.hpp"

namespace hunch::typed {
namespace {

using Support = std::pair<double, double>;

/// Calls a kernel with as many numbers as it takes.
template <const auto& Kernel, std::size_t... Rest>
bool on_numbers(std::span<const double> numbers) {
  return Kernel(numbers[0], numbers[Rest]...);
}

constexpr std::string_view finite_mean = "a mean must be a finite number";
constexpr std::string_view positive_sd = "a standard deviation must be positive";
constexpr std::string_view bound_the_sd =
    "a standard deviation must be positive and finite; give the parameter a lower bound above 0";
constexpr std::string_view positive_shapes = "both arguments of `beta` and `gamma` must be positive";
constexpr std::string_view bound_the_shapes = "both arguments of beta(...) and gamma(...) must be positive and finite";
constexpr std::string_view infinite_edge =
    "a beta or gamma density with a shape below 1 is infinite at its edge; move such values inside it";

Support positive_numbers(double /*first*/, double /*second*/) { return {0, kernel::infinity}; }

}  // namespace

const std::vector<Family>& families() {
  namespace k = kernel;
  using Prior = PriorInfo::Family;
  // clang-format off
  static const std::vector<Family> table{
      {.name = "normal", .usage = "normal(mean, sd)",
       .arguments = {{"mean", on_numbers<k::normal::valid_mean>, "", finite_mean},
                     {"sd", on_numbers<k::normal::valid_sd>, positive_sd, bound_the_sd, {}, true}},
       .formulas = {{"reciprocal", {"sd"}, 5}, {"log_height", {"sd"}, 21},
                    {"log_density", {"x", "mean", "reciprocal", "log_height"}, 5}},
       .as_prior = {{Prior::normal, [](double, double) { return Support(-k::infinity, k::infinity); }}}},

      {.name = "lognormal", .usage = "lognormal(meanlog, sdlog)",
       .arguments = {{"meanlog", on_numbers<k::lognormal::valid_meanlog>, "", finite_mean},
                     {"sdlog", on_numbers<k::lognormal::valid_sdlog>, positive_sd, bound_the_sd, {}, true}},
       .formulas = {{"reciprocal", {"sdlog"}, 5}, {"log_height", {"sdlog"}, 21}, {"log_x", {"x"}, 20},
                    {"log_density", {"x", "log_x", "meanlog", "reciprocal", "log_height"}, 8}},
       .as_prior = {{Prior::lognormal, positive_numbers}}},

      {.name = "beta", .usage = "beta(a, b)",
       .arguments = {{"a", on_numbers<k::beta::valid_a>, positive_shapes, bound_the_shapes},
                     {"b", on_numbers<k::beta::valid_b>, positive_shapes, bound_the_shapes}},
       .formulas = {{"log_height", {"a", "b"}, 183}, {"log_density", {"x", "a", "b", "log_height"}, 48}},
       .where_infinite = infinite_edge,
       .as_prior = {{Prior::beta, [](double, double) { return Support(0, 1); }}}},

      {.name = "gamma", .usage = "gamma(shape, rate)",
       .arguments = {{"shape", on_numbers<k::gamma::valid_shape>, positive_shapes, bound_the_shapes},
                     {"rate", on_numbers<k::gamma::valid_rate>, positive_shapes, bound_the_shapes}},
       .formulas = {{"log_gamma", {"shape"}, 60}, {"log_rate", {"rate"}, 20},
                    {"log_density", {"x", "shape", "rate", "log_gamma", "log_rate"}, 28}},
       .where_infinite = infinite_edge,
       .as_prior = {{Prior::gamma, positive_numbers}}},

      {.name = "uniform", .usage = "uniform(lo, hi)` or a bare `uniform",
       .arguments = {{"lo", on_numbers<k::uniform::valid_lo>, "", "the limits of uniform(lo, hi) must be finite"},
                     {"hi", on_numbers<k::uniform::valid_hi, 1>, "`uniform(lo, hi)` needs lo below hi",
                      "in uniform(lo, hi), hi must be finite and above lo", {"lo"}}},
       .formulas = {{"log_height", {"lo", "hi"}, 22}, {"log_density", {"x", "lo", "hi", "log_height"}, 4}},
       .as_prior = {{Prior::uniform, [](double lo, double hi) { return Support(lo, hi); }}}},
  };
  // clang-format on
  return table;
}

int Family::index_of(std::string_view argument) const {
  return static_cast<int>(std::ranges::find(arguments, argument, &Argument::name) - arguments.begin());
}

}  // namespace hunch::typed
