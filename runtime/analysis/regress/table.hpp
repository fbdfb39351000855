// The tables that `regress` writes.
#pragma once

#include <string>
#include <vector>

#include "runtime/analysis/regress/group.hpp"

namespace hunch {

struct RegressTableOptions {
  std::vector<GridAxis> axes;
  int threads = 1;
  std::string path;  ///< Empty for standard output.
};

/// For before long work: throws Error if a kept column varies within a subject, or two columns would have one name.
void check_regress_table(const Dataset& data, const RegressTableOptions& options, bool group);

void write_regression(const Regression& regression, const Dataset& data, const RegressTableOptions& options);
void write_group_regression(const Regression& regression, const GroupRegression& group,
                            const RegressTableOptions& options);

}  // namespace hunch
