// The families of densities. A family is one row of the table in families.cpp, and the header of its name in
// runtime/kernel/distributions, which has these kernels:
//
//     valid_ARGUMENT(argument, what it is compared with...)    for each argument
//     PART(operands...)                                        for each part
//     log_density(operands...)
//     mean(arguments...)
//     draw(stream, arguments...)
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/model/info.hpp"

namespace hunch::typed {

struct Family {
  struct Argument {
    std::string_view name;
    /// The kernel, for the arguments that are constants. It takes this one, and then those of `compared_with`.
    bool (*is_valid)(std::span<const double>);
    std::string_view refusal;  ///< Of a finite constant that is not valid.
    std::string_view hint;     ///< For a value that is not valid on some row.
    std::vector<std::string_view> compared_with;
    bool is_spread = false;  ///< Whether the likelihood can grow without bound as it nears 0.
  };

  /// A kernel. Its operands are named: "x", the arguments, and the parts before it.
  struct Formula {
    std::string_view name;
    std::vector<std::string_view> operands;
    int cost;  ///< Roughly in multiplications.
  };

  /// How it serves as a parameter's prior.
  struct AsPrior {
    PriorInfo::Family family;
    std::pair<double, double> (*support)(double first, double second);
  };

  std::string_view name;
  std::string_view usage;
  std::vector<Argument> arguments;
  /// The log density comes last. Each part before it is computed only as often as its own operands change.
  std::vector<Formula> formulas;
  std::string_view where_infinite;  ///< A hint, if the density can be.
  std::optional<AsPrior> as_prior;

  [[nodiscard]] int index_of(std::string_view argument) const;
};

/// An Op::density has an index into these.
[[nodiscard]] const std::vector<Family>& families();

}  // namespace hunch::typed
