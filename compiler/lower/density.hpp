// The right side of the `~` of a real, or of a choice and its time.
#pragma once

#include <functional>

#include "compiler/lower/lowering.hpp"

namespace hunch::lower {

/// What is scored.
struct Point {
  Term x;
  Term known;  ///< Of x.
  Term level;  ///< Of a pair's choice.
};

/// A right side at a point. It may vary with the states.
struct Density {
  Value status;  ///< Whether it is known, and its faults.
  Term log;      ///< Of a pair whose time is missing, of the choice alone.
  Term mean;     ///< NaN if it has no closed form.
  Term is_mass;  ///< Whether the point is at an end of a clamped term, so that `log` is of a probability.
  // Of a pair.
  Term chances;  ///< Of the choice, over its axis at depth 0. NaN if they have no closed form.
  Term takes_choice_alone;
};

/// That of a pair has its own depth, since its `chances` take depth 0.
[[nodiscard]] Density lower_density(Lowering& lowering, const Expr& right, const Point& at, Context context = {});

/// One of a family, whose arguments are lowered and checked.
struct Member {
  const typed::Family* family = nullptr;
  Terms arguments;
  Value status;

  /// One of the family's kernels, at `first` and then the arguments.
  [[nodiscard]] Term apply(const std::string& kernel, int cost, Terms first = {}, Sort sort = Sort::real) const;
  [[nodiscard]] Term log_at(const Point& at) const;
};

[[nodiscard]] Member lower_member(Lowering& lowering, const Expr& expr, const Context& context = {});

/// The forecast of an observation by normal(a, sd), where real states are mentioned.
[[nodiscard]] Member forecast_through_real_states(Lowering& lowering, int observation);

/// Calls `work` with the variable of a comprehension or mixture at `level`, one depth further in.
template <class Work>
auto with_variable(const Expr& owner, Term level, const Context& context, Work work) {
  Context inner = context.deeper();
  const Binding variable{owner.ref, certain(level), inner.depth, context.locals};
  inner.locals = &variable;
  return work(inner);
}

/// A kernel of each runner of a race, over the axis of their list.
[[nodiscard]] Value of_runners(Lowering& lowering, const Expr& runners, const Context& context,
                               const std::function<Term(const Member&)>& kernel);

}  // namespace hunch::lower
