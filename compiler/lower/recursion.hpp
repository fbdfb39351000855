// Lets that call themselves. The first argument is a constant in every call that is lowered, so the graph has no loop.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "compiler/lower/lowering.hpp"

namespace hunch::lower {

class Recursions {
 public:
  explicit Recursions(Lowering& lowering) : lowering_(lowering) {}

  Value call(const Expr& call, const std::vector<Value>& arguments, const Context& context);

 private:
  /// A value for every combination of the other arguments' levels. Unlike a vector's, each cell has its own faults.
  struct Table {
    Term term, known;
    std::map<int, std::pair<Term, Term>> faults;  ///< By site: where it holds, and the number that it quotes.
    bool may_be_faint = false;
  };

  /// The levels of the first argument that a call may need, and which of them it does.
  struct Counter {
    int first = 0, count = 0;
    Term level;
  };

  bool is_tabulated(int let);
  [[nodiscard]] Counter counter_of(const Expr& call, Term level, const Context& context) const;
  const Table& table(int let, int level, const Context& context);
  Value look_up(int let, const Counter& counter, const std::vector<Value>& arguments, const Context& context);
  Value write_out(const Expr& call, const Counter& counter, std::vector<Value> arguments, const Context& context);
  Term pick(int let, const Terms& by_level, Term level, const ir::Substitution& cell);

  Lowering& lowering_;
  std::map<int, bool> tabulated_;
  std::map<std::tuple<int, int, decltype(Context{}.mode())>, Table> tables_;
  std::map<int, AxisId> counter_axes_;
  long written_out_ = 0;  ///< Operations.
};

}  // namespace hunch::lower
