// The few conversions that the language makes by itself: a level to its number, a number to its level, and a scalar to
// a vector.
#include <algorithm>

#include "compiler/check/typing/checker.hpp"

namespace hunch::check {

ExprPtr Checker::convert(const ExprPtr& expr, const Type& type) {
  if (expr->type == type) return expr;
  if (expr->op == Op::missing) return node(Op::missing, type, expr->span);
  if (is_level(type)) return to_level(expr, type.domains[0]);
  if (type.kind != Type::Kind::real || expr->type.kind == Type::Kind::gaussian) mismatch(*expr, title(type));
  ExprPtr numbers = to_numbers(expr);
  if (numbers->type == type) return numbers;
  if (is_scalar(numbers->type)) return node(Op::fill, type, expr->span, {numbers});
  const bool has_entries = expr->op == Op::list || expr->op == Op::comprehension;
  if (has_entries && type.domains.size() > expr->type.domains.size() && type.domains[0] == expr->type.domains[0]) {
    return convert_parts(*expr, type, {Type::Kind::real, {type.domains.begin() + 1, type.domains.end()}}, 0);
  }
  mismatch(*expr, title(type),
           is_scalar(type) ? "take one entry with `v[level]`, or reduce it with `sum` or `mean`" : "");
}

ExprPtr Checker::convert_parts(const Expr& expr, const Type& type, const Type& part, std::size_t first) {
  std::vector<ExprPtr> args = expr.args;
  for (std::size_t i = first; i < args.size(); ++i) args[i] = convert(args[i], part);
  return node(expr.op, type, expr.span, std::move(args), expr.ref);
}

ExprPtr Checker::to_level(const ExprPtr& expr, DomainId domain) {
  const Type type = level_of(domain);
  if (expr->op == Op::number_of) return convert(expr->args[0], type);
  if (is_scalar(expr->type)) {
    if (const std::optional<Value> value = constants_.evaluate(*expr)) {
      const typed::Domain& levels = model_.domains[domain];
      if (const auto level = level_numbered(levels, value->front()))
        return node(Op::level, type, expr->span, {}, *level);
      std::vector<std::string> options = levels.names;
      for (std::size_t i = 0; levels.labelled && i < levels.numbers.size(); ++i)
        options[i] += fmt::format(" ({})", levels.numbers[i]);
      fail(Code::no_such_level, expr->span,
           fmt::format("no level of {} has the number {}", title(domain), value->front()),
           fmt::format("its levels are {}", spoken_list(options)));
    }
    if (expr->op == Op::conditional) return convert_parts(*expr, type, type, 1);
    if (!model_.domains[domain].numbers.empty()) return node(Op::level_of, type, expr->span, {expr});
  }
  if (domain == typed::bool_domain && !is_vector(expr->type)) {
    mismatch(*expr, "true or false", "write a comparison, such as `x == 1` or `x > 0`");
  }
  std::string hint;
  if (is_scalar(expr->type))
    hint = "a number stands only for a level that has one; a `let` gives levels if it states their domain";
  if (is_level(expr->type)) {
    const bool numbered =
        !model_.domains[domain].numbers.empty() && !model_.domains[expr->type.domains[0]].numbers.empty();
    hint = fmt::format("two domains are the same only if their labels, numbers and order are{}",
                       numbered ? "; for the level with the same number, write `1 * x`" : "");
  }
  mismatch(*expr, title(type), hint);
}

/// Whether a real scalar can stand for a level of the domain.
bool Checker::fits(const Expr& expr, DomainId domain) {
  if (!is_scalar(expr.type)) return false;
  if (expr.op == Op::missing) return true;
  if (const std::optional<Value> value = constants_.evaluate(expr)) {
    return level_numbered(model_.domains[domain], value->front()).has_value();
  }
  return expr.op == Op::conditional && fits(*expr.args[1], domain) && fits(*expr.args[2], domain);
}

ExprPtr Checker::to_numbers(const ExprPtr& expr) {
  if (expr->type.kind == Type::Kind::real) return expr;
  if (!is_level(expr->type)) mismatch(*expr, "a number");
  std::string hint;
  if (expr->op == Op::state) {
    hint = fmt::format(
        "a state is hidden: the observer's probabilities are `forecast({0})` before the row, and `belief({0})` after "
        "it",
        model_.states[expr->ref].name);
  }
  require_numbers(expr->type.domains[0], expr->span, "is a level of", hint);
  return node(Op::number_of, {}, expr->span, {expr});
}

void Checker::require_numbers(DomainId domain, const Span& span, std::string_view use, const std::string& first_hint) {
  const typed::Domain& levels = model_.domains[domain];
  if (!levels.numbers.empty()) return;
  diagnostics_.error(Code::no_numbers, span, "{} {} {}, whose levels have no numbers", quote(span), use, title(domain))
      .hint("{}", first_hint)
      .hint("{}", levels.factors.empty()
                      ? fmt::format("number them, as in {{{}: 0, ...}}, or compare with a label: `x == {}`",
                                    levels.names[0], levels.names.back())
                      : "the levels of a product never have numbers");
  throw Reported();
}

/// The one vector type among real arguments, or else a scalar.
Type Checker::common_shape(const std::vector<ExprPtr>& args) {
  const Expr* first = nullptr;
  for (const ExprPtr& arg : args) {
    if (!is_vector(arg->type)) continue;
    if (first == nullptr) first = arg.get();
    if (arg->type != first->type)
      mismatch(*arg, title(first->type), fmt::format("it must match {}", quote(first->span)));
  }
  return first != nullptr ? first->type : Type();
}

void Checker::mismatch(const Expr& expr, const std::string& needed, std::string_view hint) {
  if (expr.type.kind == Type::Kind::gaussian) hint = "read it with `mean`, `variance`, `entropy` or `kl`";
  fail(Code::type_mismatch, expr.span,
       fmt::format("{} is {}, but {} is needed here", quote(expr.span), title(expr.type), needed), hint);
}

}  // namespace hunch::check
