// Expressions.
#include "tests/reference/evaluator/interpreter.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/kernel/interface.hpp"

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
  for (const typed::State& state : model.states) {
    const int size = state.kind == typed::State::Kind::real ? 1 : model.domains[state.domain].size();
    std::vector<Vector> longer;
    for (const Vector& others : joint_states_) {
      for (int level = 0; level < size; ++level) longer.emplace_back(others).push_back(level);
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

Value Interpreter::input(int index, int row) const {
  int column = 0;
  for (int i = 0; i < index; ++i) column += cell_count(model_, model_.inputs[i].type);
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
    case Op::local: return locals_[expr.ref];
    case Op::state: ++state_reads_; return scalar(place.states->at(expr.ref));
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
    case Op::prev:
      if (row - expr.ref < first_row(row, kernel::mark::starts_sequence)) return {};
      return evaluate(*expr.args[0], {row - expr.ref, place.earlier, nullptr, place.after});
    case Op::after: return evaluate(*expr.args[0], {row, place.states, place.earlier, true});
    case Op::score: return score(expr.ref, row);
    case Op::total:
    case Op::average:
    case Op::last:
    case Op::slope: return over_rows(expr);
    default:
      if (expr.op < Op::forecast_states) return evaluate_strictly(expr, place);
      return remembered(readings_, {&expr, row}, [&] { return read(expr, row); });
  }
}

Value Interpreter::evaluate_strictly(const typed::Expr& expr, const Place& place) {
  std::vector<Value> args;
  if (expr.op == Op::comprehension) {
    for (int level = 0; level < model_.domains[expr.type.domains[0]].size(); ++level) {
      args.push_back(bound({expr.ref}, {scalar(level)}, *expr.args[0], place));
    }
  } else {
    for (const typed::ExprPtr& arg : expr.args) args.push_back(evaluate(*arg, place));
  }
  if (std::ranges::any_of(args, &Value::missing)) return {};
  Value result = reference::apply(model_, expr, args);
  if (std::ranges::any_of(result.cells, [](Real x) { return std::isnan(x); })) throw Failure("NaN");
  return result;
}

Value Interpreter::bound(const std::vector<int>& locals, const std::vector<Value>& values, const typed::Expr& body,
                         const Place& place) {
  std::vector<Value> outer = values;
  for (std::size_t i = 0; i < locals.size(); ++i) std::swap(locals_[locals[i]], outer[i]);
  Value result = evaluate(body, place);
  for (std::size_t i = 0; i < locals.size(); ++i) std::swap(locals_[locals[i]], outer[i]);
  return result;
}

Value Interpreter::call(const typed::Expr& expr, const Place& place) {
  const std::tuple key{expr.ref, place.row, place.after};
  if (const auto found = lets_.find(key); found != lets_.end()) return found->second;
  std::vector<Value> args;
  for (const typed::ExprPtr& arg : expr.args) args.push_back(evaluate(*arg, place));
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
  const Real y_mean = sum_of(ys) / ys.size(), x_mean = sum_of(xs) / xs.size();
  if (expr.op == Op::average) return scalar(y_mean);
  if (std::ranges::min(xs) == std::ranges::max(xs)) return {};
  Real covariance = 0, variance = 0;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    covariance += (xs[i] - x_mean) * (ys[i] - y_mean);
    variance += (xs[i] - x_mean) * (xs[i] - x_mean);
  }
  return scalar(covariance / variance);
}

bool Interpreter::holds(const typed::ExprPtr& when, int row) {
  return !when || evaluate(*when, {row}).cells == Vector{1};
}

Value Interpreter::score(int response, int row) {
  const Value cell = evaluate(*model_.responses[response].subject, {row});
  if (cell.missing()) return {};
  const Value distribution = evaluate(*model_.responses[response].distribution, {row});
  return distribution.missing() ? Value{} : scalar(log_probability(distribution, cell.number()));
}

}  // namespace hunch::reference
