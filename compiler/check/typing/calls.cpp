// Types calls of built-in functions, apart from those that read the observer.
#include <algorithm>
#include <cmath>

#include "compiler/check/typing/checker.hpp"
#include "compiler/diagnostics/limits.hpp"
#include "compiler/model/mentions.hpp"
#include "compiler/model/scoped.hpp"

namespace hunch::check {
namespace {

/// What to write for a function of R, MATLAB, NumPy or Stan; empty for any other name.
std::string_view own_form_of(std::string_view name) {
  static const std::vector<std::pair<std::vector<std::string_view>, std::string_view>> forms = {
      {{"ifelse", "if_else", "iif", "where"}, "write `if c then a else b`"},
      {{"pow", "power"}, "write `x ^ y`"},
      {{"ln"}, "the natural logarithm is `log(x)`"},
      {{"logistic", "inv_logit", "expit", "plogis"}, "write `sigmoid(x)`"},
      {{"lag", "shift"}, "the value on the row before is `prev(x)`"},
      {{"clip"}, "write `clamp(x, lo, hi)`"},
      {{"isnan", "is_na", "ismissing"}, "write `not known(x)`"},
      {{"pnorm", "normcdf", "Phi"}, "write `normal_cdf(x)`"},
      {{"categorical"}, "a vector of probabilities is a distribution as it stands"},
  };
  for (const auto& [names, form] : forms) {
    if (std::ranges::count(names, name) > 0) return form;
  }
  return "";
}

}  // namespace

/// Null unless it is a call of a built-in function that no table or let with arguments hides.
const Builtin* Checker::builtin_called(const Written& written) const {
  if (written.kind != Written::Kind::call) return nullptr;
  const auto symbol = symbols_.find(written.name.text);
  if (symbol != symbols_.end() && !symbol->second.written->bindings.empty()) return nullptr;
  const auto found = builtins().find(written.name.text);
  return found != builtins().end() ? &found->second : nullptr;
}

ExprPtr Checker::call(const Written& written, const Place& place) {
  if (const Builtin* builtin = builtin_called(written)) return call_builtin(written, *builtin, place);
  const std::string& name = written.name.text;
  Symbol* symbol = find(name);
  if (symbol != nullptr && !symbol->written->bindings.empty()) return mention(*symbol, written);
  if (symbol != nullptr || find_local(name)) {
    fail(Code::arguments, written.span, fmt::format("'{}' takes no arguments", name),
         fmt::format("write `{0}` alone, `{0}[x]` for an entry of a vector, or `{0} * (x)` for a product", name));
  }
  if (name == "dirichlet")
    fail(Code::misplaced_density, written.span,
         "`dirichlet` can only follow the `~` of a table, or of a parameter `in simplex`");
  if (const std::string_view form = own_form_of(name); !form.empty()) {
    fail(Code::unknown_name, written.name.span, fmt::format("there is no function or table called '{}'", name), form);
  }
  std::vector<std::string> candidates = names_of({Kind::let, Kind::table});
  for (const auto& [known, builtin] : builtins()) candidates.emplace_back(known);
  unknown(written.name, "function or table", std::move(candidates));
}

void Checker::require_arguments(const Written& written, const Builtin& builtin) {
  const std::size_t given = written.args.size();
  if (given < builtin.fewest || given > builtin.most) {
    fail(Code::arguments, written.span,
         fmt::format("`{}` cannot take {} argument{}", written.name.text, given, given == 1 ? "" : "s"),
         builtin.op == Op::softmax && given == 2 ? "multiply by the inverse temperature: `softmax(beta * v)`"
                                                 : fmt::format("write `{}`", builtin.usage));
  }
  if (!written.names.empty() && builtin.form != Builtin::Form::forecast) {
    fail(Code::arguments, written.names[0].span, "only `forecast` takes `given`");
  }
}

ExprPtr Checker::call_builtin(const Written& written, const Builtin& builtin, const Place& place) {
  require_arguments(written, builtin);
  const Op op = builtin.op;
  using Form = Builtin::Form;
  switch (builtin.form) {
    case Form::extreme:
      if (written.args.size() == 1) return reduction(op == Op::min ? Op::smallest : Op::largest, written);
      [[fallthrough]];
    case Form::entrywise: return entrywise(op, written.span, operands(written, place.vectors()));
    case Form::reduction: return reduction(op, written);
    case Form::weights: return weights(op, written, place);
    case Form::from_level: return from_level(op, written, place);
    case Form::from_numbers: return from_numbers(op, written, place);
    case Form::known: return node(op, level_of(typed::bool_domain), written.span, {infer(*written.args[0])});
    case Form::prev: return previous(written, place);
    case Form::counts: return counts(written);
    case Form::aggregate:
      return node(op, {}, written.span, expect_all(written, std::vector<Type>(written.args.size())));
    case Form::of_states: return of_states(op, written);
    case Form::surprise: return surprise(op, written);
    case Form::of_likelihood: return of_likelihood(op, written);
    case Form::after: {
      const ExprPtr inner = infer(*written.args[0], place);
      return node(op, inner->type, written.span, {inner});
    }
    case Form::forecast:
      if (ExprPtr result = forecast(written); result->type.kind != Type::Kind::density) return result;
      fail(Code::misplaced_density, written.span, "the forecast of a real observation is a density",
           "it can only stand on the right side of a real `response`");
    case Form::diffuse: fail(Code::real_state, written.span, "`diffuse` can only be the whole `step` of a real state");
    case Form::density: break;
  }
  if (const std::string place = place_of_timed(written.name.text); !place.empty())
    fail(Code::misplaced_density, written.span, fmt::format("`{}` cannot stand here", written.name.text), place);
  fail(Code::misplaced_density, written.span,
       fmt::format("`{}` is a density, so it can only stand on the right side of the `~` of a real", written.name.text),
       written.name.text == "normal" ? "over the levels of a domain, write `gaussian(mean, sd)`" : "");
}

ExprPtr Checker::reduction(Op op, const Written& written) {
  std::vector<ExprPtr> args = operands(written, {});
  const bool of_distributions = op >= Op::mean;
  if (of_distributions && args[0]->type.kind == Type::Kind::gaussian) {
    args.back() = convert(args.back(), args[0]->type);
    return node(op, {Type::Kind::real, args[0]->type.domains}, written.span, args);
  }
  const Expr& first = *(args.size() == 2 && is_scalar(args[0]->type) ? args[1] : args[0]);
  const Type shape = first.type;
  if (!is_vector(shape) || shape.domains.size() > 1) {
    std::string_view hint = is_vector(shape) ? "reduce one domain at a time: `sum([sum(m[a]) for a in A])`" : "";
    if (!is_vector(shape) && op == Op::sum) hint = "to add over rows, write `total(x)` in a summary";
    if (!is_vector(shape) && op == Op::mean) hint = "to average over rows, write `average(x)` in a summary";
    if (first.op == Op::state) hint = "what the observer believes of a state is `belief(x)`";
    mismatch(first, of_distributions ? "a distribution" : "a vector over one domain", hint);
  }
  if (op == Op::mean || op == Op::variance) require_numbers(shape.domains[0], first.span, "is over");
  for (ExprPtr& arg : args) arg = convert(arg, shape);
  return node(op, op == Op::argmax ? level_of(shape.domains[0]) : Type(), written.span, std::move(args));
}

ExprPtr Checker::weights(Op op, const Written& written, const Place& place) {
  ExprPtr vector = infer(*written.args[0], place.vectors());
  if (is_scalar(vector->type) && constants_.evaluate(*vector))
    vector = convert(vector, vector_over(placed(written, place)));
  if (!is_vector(vector->type) || vector->type.domains.size() > 1) {
    std::string hint;
    if (is_scalar(vector->type))
      hint = "give a weight for each level; for two, `bernoulli(sigmoid(z))` takes their difference";
    if (const auto states = states_mentioned(model_, vector); !hint.empty() && !states.empty()) {
      hint += fmt::format("; what the observer expects of the state is `forecast({})`",
                          model_.states[states.begin()->first].name);
    }
    mismatch(*vector, "a vector over one domain", hint);
  }
  return node(op, vector->type, written.span, {vector});
}

ExprPtr Checker::from_level(Op op, const Written& written, const Place& place) {
  const bool has_place = !place.leading.empty() || !place.trailing.empty();
  std::vector<ExprPtr> args = {infer(*written.args[0], {.level = has_place ? placed(written, place) : -1})};
  if (!is_level(args[0]->type)) args[0] = convert(args[0], level_of(placed(written, place)));
  if (written.args.size() == 2) args.push_back(expect(*written.args[1], {}));
  const DomainId over = args[0]->type.domains[0];
  return node(op, vector_over(over), written.span, std::move(args));
}

ExprPtr Checker::from_numbers(Op op, const Written& written, const Place& place) {
  std::vector<ExprPtr> args = expect_all(written, std::vector<Type>(written.args.size()));
  const DomainId over = placed(written, place);
  if (op == Op::gaussian) require_numbers(over, written.span, "is over");
  if (const int size = model_.domains[over].size(); op == Op::bernoulli && size != 2) {
    fail(Code::type_mismatch, written.span,
         fmt::format("`bernoulli` is over two levels, but {} has {}", title(over), size),
         "give a list of probabilities, or use `softmax`");
  }
  return node(op, vector_over(over), written.span, std::move(args));
}

ExprPtr Checker::previous(const Written& written, const Place& place) {
  double rows = 1;
  if (written.args.size() == 2) {
    const Written& lag = *written.args[1];
    rows = constant(lag, {}, "the number of rows to look back")[0];
    if (rows < 1 || rows != std::floor(rows)) {
      fail(Code::bad_prev, lag.span,
           fmt::format("`prev` looks back a whole number of rows, 1 or more, and not {}", rows));
    }
    if (rows > limits::rows_back) fail(Code::limit, lag.span, "this is past the limit of 10,000 rows back");
  }
  if (Symbol* symbol = named_by(*written.args[0]);
      symbol != nullptr && symbol->written->kind == Kind::memory && rows == 1) {
    need_head(*symbol, written.span);
    return node(Op::memory_before, model_.memories[symbol->index].type, written.span, {}, symbol->index);
  }
  const Scoped sealed(scope_.outside_prev, scope_.locals.size());
  const Scoped open(prevs_, prevs_ + 1);
  ExprPtr inner = infer(*written.args[0], place);
  if (place.level >= 0 && fits(*inner, place.level)) inner = convert(inner, level_of(place.level));
  return node(Op::prev, inner->type, written.span, {inner}, static_cast<int>(rows));
}

}  // namespace hunch::check
