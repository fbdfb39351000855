// Evaluates what can be known without data or parameters.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "compiler/model/types.hpp"

namespace hunch::check {

/// A number, the index of a level, or a vector's entries with the last domain varying fastest.
using Value = std::vector<double>;

inline bool sums_to_one(double sum) { return sum >= 1 - 1e-6 && sum <= 1 + 1e-6; }

class Constants {
 public:
  /// `prepare` is called with each mention of a let or a table, before its right side is read.
  explicit Constants(const typed::Model& model, std::function<void(const Expr&)> prepare = {})
      : model_(model), prepare_(std::move(prepare)) {}

  /// Nothing if it is not a constant, or would take too long to find.
  std::optional<Value> evaluate(const Expr& expr);

  /// Until it is set again, the local or state counts as a constant.
  void set_local(int local, int level) { locals_[local] = {static_cast<double>(level)}; }
  void set_state(int state, bool row_before, int level) { states_[{state, row_before}] = level; }
  void forget_states() { states_.clear(); }

  [[nodiscard]] bool exhausted() const;

 private:
  using Result = std::optional<Value>;

  Result compute(const Expr& expr);
  Result state(const Expr& expr);
  Result previous(const Expr& expr);
  Result named(const Expr& expr);
  Result call(const std::vector<int>& locals, const Expr& body, const Expr& mention);
  Result table(const Expr& expr);
  Result comprehension(const Expr& expr);
  Result from_arguments(const Expr& expr);

  const typed::Model& model_;
  std::function<void(const Expr&)> prepare_;
  std::map<int, Value> locals_;
  std::map<std::pair<int, bool>, int> states_;
  std::map<int, Result> lets_;
  std::map<std::pair<const Expr*, std::map<int, Value>>, Result> recursions_;  ///< By body and arguments.
  bool row_before_ = false;
  long states_read_ = 0;
  double work_ = 0;
  int depth_ = 0;
};

/// An operation on values, of any kind that needs nothing else. Nothing for the other kinds.
std::optional<Value> apply(const typed::Model& model, const Expr& expr, const std::vector<Value>& args);

}  // namespace hunch::check
