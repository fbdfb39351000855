// Tables: fixed, learned by counting, or estimated.
#pragma once

#include <map>

#include "compiler/lower/lowering.hpp"

namespace hunch::lower {

/// The expected number of times that a table was used since it last learned.
struct Usage {
  Term cells;
  Term rows;  ///< The sum over the target, where that is simpler than summing; else it does not exist.
};

/// In usage.cpp. Valid on the rows where the table learns; in an estimator, after the sweep.
[[nodiscard]] Usage lower_usage(Lowering& lowering, int table);

class Tables {
 public:
  explicit Tables(Lowering& lowering) : lowering_(lowering), graph_(lowering.graph) {}

  /// An Op::table or Op::counts.
  Value look_up(const Expr& call, const Context& context);
  /// The parents' axes, and then the target's.
  Axes axes_of(int table);
  Value probabilities(int table, View view);
  /// A fixed or estimated table as it is declared, checked.
  Value declared(int table);

  // In dirichlet.cpp.
  Term counts(int table, View view);
  // In dirichlet_surprise.cpp.
  Value bayesian_surprise(int table);
  Value corrected_surprise(int table);

  // In estimation.cpp.
  /// Where an estimated table's cells start, among those of all of them.
  Term first_cell(int table);
  /// With `each row`: whether this row's tables were fitted, and if so the joint that they give the row before.
  Term refitted();
  Term estimated_joint(const Axes& axes);

 private:
  struct Dirichlet {
    Term prior;
    Term present;  ///< The cells whose prior count is not zero.
    Term slot;
    Term counts;   ///< As this row uses them.
    Term learned;  ///< Once this row has been learned.
    Usage usage;
    bool stays_positive = false;  ///< Whether no count can fade to nothing.
    Term cell_terms, row_terms;   ///< lgamma and digamma of `counts` and of their totals.
  };

  Value over_cells(int table, const Expr& expr);
  Term estimated(int table, View view);
  Term after_refit();
  Dirichlet& dirichlet(int table);
  Dirichlet& learn(int table);
  Dirichlet& with_gamma_terms(int table);
  Term total_of(int table, Term counts);

  Lowering& lowering_;
  ir::Graph& graph_;
  std::map<int, Value> declared_;
  std::map<int, Dirichlet> dirichlets_;
  Term refit_;
};

}  // namespace hunch::lower
