// The families of densities. A family is one row of the table in families.cpp, and one header in
// runtime/kernel/distributions, which has valid_ARGUMENT(argument, what it is compared with...) for each argument, and:
//
//     real     its formulas, mean(arguments...), draw(stream, arguments...)
//     pair     its formulas, draw_level(stream, arguments...), draw(stream, level, arguments...)
//     runner   log_density(t, arguments...), log_survival(t, arguments...), log_finishes(arguments...),
//              draw(stream, arguments...)
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/model/info.hpp"

namespace hunch::typed {

struct Family {
  /// What it is the density of: a real, a choice between two levels with its time, or the time of a runner in a race.
  enum class Kind : std::uint8_t { real, pair, runner };

  struct Argument {
    std::string_view name;
    /// The kernel, for the arguments that are constants. It takes this one, and then those of `compared_with`.
    bool (*is_valid)(std::span<const double>);
    std::string_view refusal;  ///< Of a finite constant that is not valid.
    std::string_view hint;     ///< For a value that is not valid on some row.
    std::vector<std::string_view> compared_with;
    bool is_spread = false;  ///< Whether it sets the width, with whose shrinking the likelihood may have no bound.
  };

  /// A kernel. Its operands are named: "x", a pair's "level", the arguments, and the parts before it.
  struct Formula {
    std::string_view name;
    std::vector<std::string_view> operands;
    int cost;  ///< Roughly in multiplications.
  };

  /// How it serves as a parameter's prior.
  struct AsPrior {
    PriorInfo::Family family;
    std::pair<double, double> (*support)(std::span<const double> arguments);
  };

  std::string_view name;
  std::string_view kernel;  ///< The name of its header and namespace.
  Kind kind = Kind::real;
  std::string_view usage;
  std::vector<Argument> arguments;
  /// The log density comes last. Each part before it is computed only as often as its own operands change.
  std::vector<Formula> formulas;
  std::string_view where_infinite;  ///< A hint, if the density can be.
  std::optional<AsPrior> as_prior;
  /// Of one that can be clamped, the kernel in clamped.hpp. It also has standard_score(x, arguments...).
  std::string_view clamped_mean;
  /// Of a pair: the kernel, if any, for the log probability of a level whose time is missing. It then has a mean too.
  std::string_view choice_alone;
  bool is_of_angles = false;  ///< In radians, so that its period is 2π.

  [[nodiscard]] int index_of(std::string_view argument) const;
};

/// An Op::density has an index into these.
[[nodiscard]] const std::vector<Family>& families();

/// The first of that name.
[[nodiscard]] const Family& family_named(std::string_view name);

}  // namespace hunch::typed
