#include "compiler/model/constants.hpp"

#include "compiler/diagnostics/limits.hpp"
#include "compiler/model/scoped.hpp"

namespace hunch::check {
namespace {

/// In entries computed. It keeps the checker quick; the compiled model checks what is left.
constexpr double most_work = 2e7;
constexpr double work_of_an_operation = 8;

}  // namespace

bool Constants::exhausted() const { return work_ > most_work; }

std::optional<Value> Constants::evaluate(const Expr& expr) {
  if (expr.op == Op::number) return Value{expr.number};
  if (expr.op == Op::level) return Value{static_cast<double>(expr.ref)};
  const double cells = cells_of(model_, expr.type);
  if (depth_ > limits::depth || work_ + cells > most_work) return std::nullopt;
  const Scoped deeper(depth_, depth_ + 1);
  Result result = compute(expr);
  work_ += work_of_an_operation + (result ? cells : 0);
  return result;
}

Constants::Result Constants::compute(const Expr& expr) {
  switch (expr.op) {
    case Op::local: return locals_.contains(expr.ref) ? Result(locals_.at(expr.ref)) : std::nullopt;
    case Op::state: return state(expr);
    case Op::prev: return previous(expr);
    case Op::let: return named(expr);
    case Op::table: return table(expr);
    case Op::comprehension: return comprehension(expr);
    case Op::conditional: {
      const Result condition = evaluate(*expr.args[0]);
      return condition ? evaluate(*expr.args[condition->front() != 0 ? 1 : 2]) : std::nullopt;
    }
    default: return from_arguments(expr);
  }
}

Constants::Result Constants::state(const Expr& expr) {
  ++states_read_;
  const auto found = states_.find({expr.ref, row_before_});
  return found != states_.end() ? Result(Value{static_cast<double>(found->second)}) : std::nullopt;
}

/// Only a state's step is sure to have a row before it, so only what mentions a state is known there.
Constants::Result Constants::previous(const Expr& expr) {
  if (states_.empty() || row_before_ || expr.ref != 1) return std::nullopt;
  const Scoped back(row_before_, true);
  const long read_before = states_read_;
  Result result = evaluate(*expr.args[0]);
  return states_read_ > read_before ? result : std::nullopt;
}

Constants::Result Constants::named(const Expr& expr) {
  if (const auto known = lets_.find(expr.ref); known != lets_.end()) return known->second;
  if (prepare_) prepare_(expr);
  const typed::Let& let = model_.lets[expr.ref];
  if (!let.body) return std::nullopt;
  const long read_before = states_read_;
  Result result = call(let.arguments, *let.body, expr);
  if (expr.args.empty() && states_read_ == read_before && (result || states_.empty())) lets_[expr.ref] = result;
  return result;
}

Constants::Result Constants::call(const std::vector<int>& locals, const Expr& body, const Expr& mention) {
  std::map<int, Value> bound;
  for (std::size_t i = 0; i < locals.size(); ++i) {
    Result argument = evaluate(*mention.args[i]);
    if (!argument) return std::nullopt;
    bound[locals[i]] = std::move(*argument);
  }
  const Scoped inside(locals_, std::move(bound));
  if (mention.op != Op::let || !model_.lets[mention.ref].is_recursive || !states_.empty()) return evaluate(body);
  const auto [known, is_new] = recursions_.try_emplace({&body, locals_});
  if (is_new) known->second = evaluate(body);
  return known->second;
}

Constants::Result Constants::table(const Expr& expr) {
  const typed::Table& table = model_.tables[expr.ref];
  if (table.kind != typed::Table::Kind::fixed) return std::nullopt;
  if (prepare_) prepare_(expr);
  if (!table.values) return std::nullopt;
  Result values = call(table.parents, *table.values, expr);
  if (!values || table.values->type.domains.size() <= 1) return values;
  std::ptrdiff_t row = 0;
  for (const ExprPtr& parent : expr.args) {
    const Result level = evaluate(*parent);
    if (!level) return std::nullopt;
    row = row * model_.domains[parent->type.domains[0]].size() + static_cast<std::ptrdiff_t>(level->front());
  }
  const int width = model_.domains[table.target].size();
  return Value(values->begin() + row * width, values->begin() + (row + 1) * width);
}

Constants::Result Constants::comprehension(const Expr& expr) {
  Result all = Value();
  for (int level = 0; all && level < model_.domains[expr.type.domains[0]].size(); ++level) {
    set_local(expr.ref, level);
    if (const Result entry = evaluate(*expr.args[0])) {
      all->insert(all->end(), entry->begin(), entry->end());
    } else {
      all.reset();
    }
  }
  locals_.erase(expr.ref);
  return all;
}

Constants::Result Constants::from_arguments(const Expr& expr) {
  std::vector<Value> args;
  args.reserve(expr.args.size());
  for (const ExprPtr& arg : expr.args) {
    Result value = evaluate(*arg);
    if (!value) return std::nullopt;
    args.push_back(std::move(*value));
  }
  return check::apply(model_, expr, args);
}

}  // namespace hunch::check
