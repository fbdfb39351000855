// The subjects of a simulation: their names, and whose rows and parameters each one takes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/data/dataset/dataset.hpp"

namespace hunch {

struct Member {
  std::string name;
  long design = 0;        ///< The subject of the data whose rows it takes.
  std::string params_of;  ///< The subject whose row of --params it takes.
};

/// `count` is --subjects, and `table` the subjects of --params. docs/simulating.md gives the rules. Throws Error if the
/// table has too few subjects.
[[nodiscard]] std::vector<Member> choose_cohort(const Dataset& data, std::optional<long> count,
                                                const std::vector<std::string>& table);

}  // namespace hunch
