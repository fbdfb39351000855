// Expressions.
#include "tests/reference/evaluator/interpreter.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "compiler/model/scoped.hpp"
#include "runtime/kernel/interface.hpp"
#include "tests/reference/evaluator/density.hpp"

namespace hunch::reference {

using typed::Op;

Interpreter::Interpreter(const typed::Model& model, const Rows& rows, const std::vector<double>& params)
    : model_(model), rows_(rows), locals_(model.locals.size()), joint_states_{{}} {
  auto next = params.begin();
  for (const typed::Param& param : model.params) {
    const int count = cell_count(model, param.type);
    params_.push_back({Vector(next, next + count)});
    next += count;
  }
  for (int state = 0; state < std::ssize(model.states); ++state) {
    const int cells = cell_count(model, model.states[state].type);
    first_cell_.push_back(first_cell_.back() + cells);
    if (is_real(state)) real_states_.push_back(state);
    const int size = is_real(state) ? 1 : model.domains[model.states[state].domain].size();
    std::vector<Vector> longer;
    for (const Vector& others : joint_states_) {
      for (int level = 0; level < size; ++level) longer.emplace_back(others).resize(first_cell_.back(), level);
    }
    joint_states_ = longer;
  }
}

int Interpreter::first_row(int row, unsigned char mark) const {
  while ((rows_.marks[row] & mark) == 0) --row;
  return row;
}

int Interpreter::last_of_episode(int row) const {
  while ((rows_.marks[row] & kernel::mark::ends_episode) == 0) ++row;
  return row;
}

Value Interpreter::input(int index, int row) {
  int column = 0;
  for (int i = 0; i < index; ++i) column += cell_count(model_, model_.inputs[i].type);
  if (rows_.columns[column].empty()) return {evaluate(*model_.inputs[index].formula, {row}).cells};
  Value value;
  for (int i = 0; i < cell_count(model_, model_.inputs[index].type); ++i) {
    value.cells.push_back(rows_.columns[column + i][row]);
    if (std::isnan(value.cells.back())) return {};
  }
  return value;
}

Value Interpreter::evaluate(const typed::Expr& expr, const Place& place) {
  const int row = place.row;
  switch (expr.op) {
    case Op::number: return scalar(expr.number);
    case Op::level: return scalar(expr.ref);
    case Op::missing: return {};
    case Op::time: return scalar(row + 1 - first_row(row, kernel::mark::starts_sequence));
    case Op::input: return input(expr.ref, row);
    case Op::param: return params_[expr.ref];
    case Op::local:
      if (!locals_[expr.ref].fault.empty()) throw Failure(locals_[expr.ref].fault);
      return locals_[expr.ref];
    case Op::state:
      ++state_reads_;
      return {Vector(place.states->begin() + first_cell_[expr.ref], place.states->begin() + first_cell_[expr.ref + 1])};
    case Op::memory: return memory(expr.ref, row);
    case Op::memory_before: return memory_before(expr.ref, row);
    case Op::let: return call(expr, place);
    case Op::table:
    case Op::counts: return table_row(expr, place);
    case Op::conditional: {
      const Value condition = evaluate(*expr.args[0], place);
      return condition.missing() ? Value{} : evaluate(*expr.args[condition.level() == 1 ? 1 : 2], place);
    }
    case Op::known: return scalar(!evaluate(*expr.args[0], place).missing());
    case Op::prev: return previous(expr, place);
    case Op::after: return evaluate(*expr.args[0], {row, place.states, place.earlier, true});
    case Op::score: return score(expr.ref, row);
    case Op::total:
    case Op::average:
    case Op::last:
    case Op::lowest:
    case Op::highest:
    case Op::correlation:
    case Op::slope: return over_rows(expr);
    default:
      if (expr.op < Op::forecast_states) return evaluate_strictly(expr, place);
      return remembered(readings_, {&expr, row}, [&] { return read(expr, row); });
  }
}

Value Interpreter::previous(const typed::Expr& expr, const Place& place) {
  const typed::Expr* earlier = expr.args[0].get();
  while (earlier->op == Op::let && earlier->args.empty()) earlier = model_.lets[earlier->ref].body.get();
  // A real state has a value before the first row.
  const bool has_start = earlier->op == Op::state && is_real(earlier->ref);
  if (place.row - expr.ref < first_row(place.row, kernel::mark::starts_sequence) && !has_start) return {};
  return evaluate(*expr.args[0], {place.row - expr.ref, place.earlier, nullptr, place.after});
}

Value Interpreter::evaluate_strictly(const typed::Expr& expr, const Place& place) {
  std::vector<Value> args;
  if (expr.op == Op::comprehension || expr.op == Op::mixture_for) {
    for (int level = 0; level < model_.domains[model_.locals[expr.ref].type.domains[0]].size(); ++level) {
      for (const typed::ExprPtr& arg : expr.args) args.push_back(bound({expr.ref}, {scalar(level)}, *arg, place));
    }
  } else {
    for (const typed::ExprPtr& arg : expr.args) args.push_back(evaluate(*arg, place));
  }
  if (std::ranges::any_of(args, &Value::missing)) return {};
  Value result = reference::apply(model_, expr, args);
  const auto has_nan = [](const Vector& v) { return std::ranges::any_of(v, [](Real x) { return std::isnan(x); }); };
  // A NaN among the states is there to show what it reaches.
  if (has_nan(result.cells) && (place.states == nullptr || !has_nan(*place.states))) throw Failure("NaN");
  return result;
}

Value Interpreter::bound(const std::vector<int>& locals, const std::vector<Value>& values, const typed::Expr& body,
                         const Place& place) {
  std::deque<check::Scoped<Value>> bindings;
  for (std::size_t i = 0; i < locals.size(); ++i) bindings.emplace_back(locals_[locals[i]], values[i]);
  return evaluate(body, place);
}

Value Interpreter::call(const typed::Expr& expr, const Place& place) {
  const std::tuple key{expr.ref, place.row, place.after};
  if (const auto found = lets_.find(key); found != lets_.end()) return found->second;
  std::vector<Value> args;
  for (const typed::ExprPtr& arg : expr.args) {
    try {
      args.push_back(evaluate(*arg, place));
    } catch (const Failure& failure) {
      args.push_back({.fault = failure.what()});
    }
  }
  const long reads = state_reads_;
  Value result = bound(model_.lets[expr.ref].arguments, args, *model_.lets[expr.ref].body, place);
  if (args.empty() && (state_reads_ == reads || place.states == nullptr)) lets_.emplace(key, result);
  return result;
}

Value Interpreter::memory_before(int index, int row) {
  if (row > first_row(row, kernel::mark::starts_sequence)) return memory(index, row - 1);
  return evaluate(*model_.memories[index].start, {row});
}

Value Interpreter::memory(int index, int row) {
  return remembered(memories_, {index, row}, [&] {
    const Value stepped = evaluate(*model_.memories[index].step, {row});
    return Value{(stepped.missing() ? memory_before(index, row) : stepped).cells};
  });
}

Value Interpreter::over_rows(const typed::Expr& expr) {
  Vector ys, xs;
  for (int row = 0; row < row_count(); ++row) {
    const Value y = evaluate(*expr.args.front(), {row}), x = evaluate(*expr.args.back(), {row});
    if (y.missing() || x.missing()) continue;
    ys.push_back(y.number());
    xs.push_back(x.number());
  }
  if (expr.op == Op::total) return scalar(sum_of(ys));
  if (ys.empty()) return {};
  if (expr.op == Op::last) return scalar(ys.back());
  if (expr.op == Op::lowest) return scalar(std::ranges::min(ys));
  if (expr.op == Op::highest) return scalar(std::ranges::max(ys));
  const Real y_mean = sum_of(ys) / ys.size(), x_mean = sum_of(xs) / xs.size();
  if (expr.op == Op::average) return scalar(y_mean);
  if (std::ranges::min(xs) == std::ranges::max(xs)) return {};
  Real covariance = 0, variance = 0, y_variance = 0;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    covariance += (xs[i] - x_mean) * (ys[i] - y_mean);
    variance += (xs[i] - x_mean) * (xs[i] - x_mean);
    y_variance += (ys[i] - y_mean) * (ys[i] - y_mean);
  }
  if (expr.op == Op::slope) return scalar(covariance / variance);
  return std::ranges::min(ys) == std::ranges::max(ys) ? Value{} : scalar(covariance / std::sqrt(variance * y_variance));
}

bool Interpreter::holds(const typed::ExprPtr& when, int row) {
  return !when || evaluate(*when, {row}).cells == Vector{1};
}

Value Interpreter::score(int response, int row) {
  const int partner = model_.responses[response].partner;
  if (0 <= partner && partner < response) return score(partner, row);
  const Value cell = evaluate(*model_.responses[response].subject, {row});
  if (cell.missing()) return {};
  const Value right = evaluate(*model_.responses[response].distribution, {row});
  if (right.missing()) return {};
  if (partner < 0) return scalar(log_probability(right, cell.number()));
  const Value time = evaluate(*model_.responses[partner].subject, {row});
  if (!time.missing()) return scalar(log_density(right, time.number(), cell.level(), is_at_end(right, time.number())));
  const std::optional<Real> alone = log_chance(right, cell.level());
  return alone ? scalar(*alone) : Value{};
}

}  // namespace hunch::reference
