// Types operators and conditionals, and carries an expression's place down to its literals.
#include <algorithm>

#include "compiler/check/typing/checker.hpp"
#include "compiler/model/scoped.hpp"

namespace hunch::check {

Place Place::of(const Type& type) {
  if (is_level(type)) return {.level = type.domains[0]};
  return {.leading = type.domains};
}

Place Place::inside() const { return {{leading.begin() + (leading.empty() ? 0 : 1), leading.end()}, trailing}; }

Checker::Node Checker::node(Op op, Type type, const Span& span, std::vector<ExprPtr> args, int ref) {
  return std::make_shared<Expr>(
      Expr{.op = op, .type = std::move(type), .span = span, .args = std::move(args), .ref = ref});
}

ExprPtr Checker::infer(const Written& written, const Place& place) {
  const Scoped deeper(depth_, depth_ + 1);
  require_depth(written.span);
  if (written.args.empty()) return infer_anew(written, place);
  Outcome& outcome = outcomes_[{&written, place}];
  if (!outcome.expr && !outcome.failure) {
    try {
      outcome.expr = infer_anew(written, place);
    } catch (const Abandoned&) {
      outcome.failure = std::current_exception();
    }
  }
  if (outcome.failure) std::rethrow_exception(outcome.failure);
  return outcome.expr;
}

ExprPtr Checker::infer_anew(const Written& written, const Place& place) {
  switch (written.kind) {
    case Written::Kind::number: return number(written.number, written.span);
    case Written::Kind::name: return reference(written, place);
    case Written::Kind::qualified: return qualified(written);
    case Written::Kind::call: return call(written, place);
    case Written::Kind::tuple: return tuple(written, place);
    case Written::Kind::list: return list(written, place);
    case Written::Kind::comprehension: return comprehension(written, place);
    case Written::Kind::index: return index(written, place);
    case Written::Kind::conditional: return conditional(written, place);
    default: return operation(written, place);
  }
}

ExprPtr Checker::number(double value, const Span& span) {
  const Node result = node(Op::number, {}, span);
  result->number = value;
  return result;
}

ExprPtr Checker::expect(const Written& written, const Type& type) {
  return convert(infer(written, Place::of(type)), type);
}

std::vector<ExprPtr> Checker::expect_all(const Written& written, const std::vector<Type>& types) {
  std::vector<ExprPtr> args(types.size());
  for (std::size_t i = 0; i < args.size(); ++i) attempt([&] { args[i] = expect(*written.args[i], types[i]); });
  if (std::ranges::count(args, ExprPtr()) > 0) throw Reported();
  return args;
}

/// Types the arguments from `first` on. Those that the place gives no domain take one from the others.
std::vector<ExprPtr> Checker::operands(const Written& written, const Place& place, std::size_t first) {
  std::vector<ExprPtr> args(written.args.size() - first);
  Place better = place;
  bool failed = false;
  for (std::size_t i = 0; i < args.size(); ++i) {
    if (is_label(*written.args[first + i])) continue;
    try {
      args[i] = infer(*written.args[first + i], place);
      if (is_vector(args[i]->type) && better.leading.empty()) better.leading = args[i]->type.domains;
      if (is_level(args[i]->type) && better.level < 0) better.level = args[i]->type.domains[0];
    } catch (const Unplaced&) {
      continue;
    } catch (const Reported&) {
      failed = true;
    }
  }
  if (failed) throw Reported();
  for (std::size_t i = 0; i < args.size(); ++i) {
    if (!args[i]) args[i] = infer(*written.args[first + i], better);
  }
  return args;
}

ExprPtr Checker::entrywise(Op op, const Span& span, std::vector<ExprPtr> args) {
  for (ExprPtr& arg : args) arg = to_numbers(arg);
  Type shape = common_shape(args);
  return node(op, std::move(shape), span, std::move(args));
}

ExprPtr Checker::operation(const Written& written, const Place& place) {
  static const std::map<std::string_view, Op> operators = {
      {"+", Op::add},         {"-", Op::subtract}, {"*", Op::multiply},       {"/", Op::divide},
      {"^", Op::power},       {"==", Op::equal},   {"!=", Op::not_equal},     {"<", Op::less},
      {"<=", Op::less_equal}, {">", Op::greater},  {">=", Op::greater_equal},
  };
  const auto found = operators.find(written.name.text);
  if (found == operators.end()) return logic(written);
  if (found->second >= Op::equal) return comparison(found->second, written);
  return entrywise(written.args.size() == 1 ? Op::negate : found->second, written.span,
                   operands(written, place.vectors()));
}

/// A number that is computed stands for a level elsewhere, but here it is all but certain to be a slip.
ExprPtr Checker::condition(const Written& written) {
  ExprPtr truth = expect(written, level_of(typed::bool_domain));
  for (std::vector<const Expr*> branches{truth.get()}; !branches.empty();) {
    const Expr& branch = *branches.back();
    branches.pop_back();
    if (branch.op == Op::conditional) branches.insert(branches.end(), {branch.args[1].get(), branch.args[2].get()});
    if (branch.op == Op::level_of)
      mismatch(*branch.args[0], "true or false", "write a comparison, such as `x == 1` or `x > 0`");
  }
  return truth;
}

ExprPtr Checker::logic(const Written& written) {
  const Type truth = level_of(typed::bool_domain);
  std::vector<ExprPtr> args;
  for (const syntax::ExprPtr& arg : written.args) attempt([&] { args.push_back(condition(*arg)); });
  if (args.size() < written.args.size()) throw Reported();
  if (args.size() == 1) return node(Op::logical_not, truth, written.span, std::move(args));
  const bool either = written.name.text == "or";
  args.insert(args.begin() + (either ? 1 : 2), node(Op::level, truth, written.name.span, {}, either ? 1 : 0));
  return node(Op::conditional, truth, written.span, std::move(args));
}

ExprPtr Checker::comparison(Op op, const Written& written) {
  std::vector<ExprPtr> args = operands(written, {});
  const Type truth = level_of(typed::bool_domain);
  const Type left = args[0]->type;
  const Type right = args[1]->type;
  if (is_level(left) && is_level(right) && left != right && model_.domains[left.domains[0]].labelled &&
      model_.domains[right.domains[0]].labelled) {
    fail(Code::type_mismatch, written.span, fmt::format("this compares {} with {}", title(left), title(right)),
         "levels with labels can only be compared within one domain");
  }
  for (const ExprPtr& arg : args) {
    if (arg->op != Op::missing) continue;
    fail(Code::type_mismatch, written.span, "a comparison with `missing` is always missing",
         "test for it with `known(x)`");
  }
  if (op == Op::equal || op == Op::not_equal) {
    for (std::size_t i = 0; i < 2; ++i) {
      ExprPtr& other = args[1 - i];
      if (!is_level(args[i]->type) || !is_scalar(other->type) || !constants_.evaluate(*other)) continue;
      other = to_level(other, args[i]->type.domains[0]);
    }
    if (is_level(args[0]->type) && args[0]->type == args[1]->type)
      return node(op, truth, written.span, std::move(args));
  }
  ExprPtr result = entrywise(op, written.span, std::move(args));
  return is_scalar(result->type) ? node(op, truth, written.span, result->args) : result;
}

ExprPtr Checker::conditional(const Written& written, const Place& place) {
  ExprPtr test;
  attempt([&] { test = condition(*written.args[0]); });
  const std::vector<ExprPtr> branches = operands(written, place, 1);
  if (!test) throw Reported();
  const Type type = branch_type(branches[0], branches[1]);
  return node(Op::conditional, type, written.span, {test, convert(branches[0], type), convert(branches[1], type)});
}

Type Checker::branch_type(const ExprPtr& first, const ExprPtr& second) {
  if (first->type == second->type || second->op == Op::missing) return first->type;
  if (first->op == Op::missing) return second->type;
  for (const auto& [one, other] : {std::pair(first.get(), second.get()), std::pair(second.get(), first.get())}) {
    if (one->type.kind == Type::Kind::gaussian) return one->type;
    if (!is_level(one->type) || is_vector(other->type)) continue;
    const DomainId domain = one->type.domains[0];
    if (model_.domains[domain].numbers.empty() || fits(*other, domain)) return one->type;
  }
  return common_shape({to_numbers(first), to_numbers(second)});
}

}  // namespace hunch::check
