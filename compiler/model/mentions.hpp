// Finds what an expression mentions, directly or through names.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <tuple>
#include <vector>

#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/model/types.hpp"

namespace hunch::check {

struct Mention {
  const Expr* expr = nullptr;
  int lag = 0;  ///< Rows back; 2 stands for any more.
  bool in_memory = false;
  bool in_aggregate = false;
  int trail = -1;  ///< The mention of the name through which it was reached.
};

/// It enters a name once for each way of reaching it, however many expressions it is asked to walk.
class Mentions {
 public:
  enum class Through : std::uint8_t { lets, lets_and_memories };
  /// Says whether to go on into the mention.
  using Visitor = std::function<bool(const Mention&)>;

  explicit Mentions(const typed::Model& model, Through through = Through::lets) : model_(model), through_(through) {}

  /// `root` may be null.
  void walk(const ExprPtr& root, const Visitor& visit);

  /// Adds a note for each name through which the mention was reached.
  void trace(const Mention& mention, Diagnostic& diagnostic) const;

 private:
  void descend(const Mention& mention, const Visitor& visit);
  void enter(const ExprPtr& body, const Mention& name, int lag);

  const typed::Model& model_;
  Through through_;
  std::vector<Mention> waiting_, names_;
  std::set<std::tuple<const Expr*, int, bool, bool>> entered_;
};

inline bool is_reading(Op op) {
  return (op >= Op::forecast_states && op <= Op::score) || op == Op::after || op == Op::counts;
}
inline bool is_aggregate(Op op) { return op >= Op::total; }

/// The Dirichlet or estimated table that the expression itself names, or else null.
const typed::Table* learned_table(const typed::Model& model, const Expr& expr);

/// Each state that the expression mentions through lets, and whether on the row before.
std::set<std::pair<int, bool>> states_mentioned(const typed::Model& model, const ExprPtr& expr);

/// The same without the rows, in order.
std::vector<int> states_in(const typed::Model& model, const ExprPtr& expr);

/// Calls `visit` with the expression, which may be null, and with each of its parts. It enters no name.
void for_each_part(const ExprPtr& expr, const std::function<void(const Expr&)>& visit);

/// Every expression that stands directly in a declaration.
std::vector<ExprPtr> clauses_of(const typed::Model& model);

}  // namespace hunch::check
