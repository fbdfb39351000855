// A slow, plain evaluator of checked models, in long double. It shares nothing with the planner or the kernel, so
// generated code that agrees with it is unlikely to be wrong in the same way.
#pragma once

#include <string>
#include <vector>

#include "compiler/model/model.hpp"
#include "runtime/kernel/interface.hpp"

namespace hunch::reference {

/// One subject's rows, laid out as kernel::Series has them. The columns of an input that is computed are empty.
struct Rows {
  std::vector<std::vector<double>> columns;
  std::vector<unsigned char> marks;
};

/// NaN stands for a missing value.
struct Results {
  std::string failure;                        ///< What is an error by the language's rules; if any, the rest is void.
  std::vector<std::vector<double>> readouts;  ///< By row, then by column.
  std::vector<std::vector<double>> scores;    ///< By row, then by response; missing where it is not scored.
  std::vector<double> summaries;
  double loglik = 0;
};

/// `params` has one number for each entry of each parameter. The observer always runs; beyond that, only what the
/// purpose needs is computed, or can fail.
Results evaluate(const typed::Model& model, const Rows& rows, const std::vector<double>& params,
                 kernel::Purpose purpose);

/// The log likelihood alone; NaN on failure.
long double loglik(const typed::Model& model, const Rows& rows, const std::vector<double>& params);

}  // namespace hunch::reference
