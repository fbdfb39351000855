// Types the functions that read the observer. Their arguments are names, not values.
#include <algorithm>

#include "compiler/check/typing/checker.hpp"

namespace hunch::check {

Checker::Symbol& Checker::state_named(const Written& written, std::string_view needed) {
  Symbol* symbol = named_by(written);
  if (symbol != nullptr && symbol->written->kind == Kind::state) {
    need_head(*symbol, written.span);
    return *symbol;
  }
  if (symbol == nullptr && written.kind == Written::Kind::name && !find_local(written.name.text)) {
    fail(Code::unknown_name, written.span, fmt::format("nothing is called '{}'", written.name.text),
         did_you_mean(written.name.text, names_of({Kind::state, Kind::table, Kind::observe})));
  }
  std::string_view hint;
  if (symbol != nullptr && symbol->written->kind == Kind::table) hint = "read a table as `T(a)`, or `after(T(a))`";
  if (written.kind != Written::Kind::name) hint = "give the name alone; any `prev` or index goes outside";
  fail(Code::wrong_kind, written.span, fmt::format("{} is not the name of {}", quote(written.span), needed), hint);
}

Checker::Symbol& Checker::likelihood_named(const syntax::Name& name, Kind kind) {
  Symbol* symbol = find(fmt::format("{} {}", keyword_of(kind), name.text));
  if (symbol == nullptr) {
    fail(find(name.text) != nullptr ? Code::wrong_kind : Code::unknown_name, name.span,
         fmt::format("the model has no `{} {}`", keyword_of(kind), name.text),
         did_you_mean(name.text, names_of({kind})));
  }
  return *symbol;
}

ExprPtr Checker::forecast(const Written& written) {
  const Written& first = *written.args[0];
  Symbol* observed = named_by(first) != nullptr ? find("observe " + first.name.text) : nullptr;
  Node result;
  if (observed != nullptr && written.args.size() == 1) {
    need_head(*observed, first.span);
    const Type& seen = model_.observations[observed->index].subject->type;
    if (is_vector(seen)) {
      fail(Code::real_state, written.span, fmt::format("'{}' is a vector, so it has no forecast", first.name.text),
           "the chance of each entry is `sigmoid(mean(forecast(x)))`, for its state x");
    }
    result = node(Op::forecast_observation, is_level(seen) ? vector_over(seen.domains[0]) : Type{Type::Kind::density},
                  written.span, {}, observed->index);
  } else {
    result = of_states(Op::forecast_states, written);
  }
  for (const syntax::Name& name : written.names) {
    const int given = likelihood_named(name, Kind::observe).index;
    if (given == result->ref)
      fail(Code::arguments, name.span, fmt::format("'{}' cannot be given in its own forecast", name.text));
    if (std::ranges::count(result->given, given) > 0)
      fail(Code::duplicate, name.span, fmt::format("'{}' is given twice", name.text));
    result->given.push_back(given);
  }
  return result;
}

Checker::Node Checker::of_states(Op op, const Written& written) {
  Node result = node(op, {}, written.span);
  const bool alone = written.args.size() == 1;
  std::vector<DomainId> factors;
  for (const syntax::ExprPtr& arg : written.args) {
    const int index =
        state_named(*arg, op == Op::forecast_states && alone ? "a state or an observation" : "a state").index;
    const typed::State& state = model_.states[index];
    if (std::ranges::count(result->states, index) > 0)
      fail(Code::duplicate, arg->span, fmt::format("'{}' is named twice", state.name));
    result->states.push_back(index);
    factors.push_back(state.domain);
    if (state.kind == typed::State::Kind::fresh && op == Op::viterbi) {
      fail(Code::wrong_kind, arg->span,
           fmt::format("'{}' is drawn afresh, so it is not on the most probable path", state.name),
           fmt::format("`argmax(smoothed({}))` is its most probable level", state.name));
    }
    if (state.kind != typed::State::Kind::real) continue;
    if (!alone) fail(Code::real_state, arg->span, "real states have no joint distribution", "read each by itself");
    if (op == Op::smoothed || op == Op::viterbi) {
      fail(Code::real_state, written.span, fmt::format("a real state has no `{}`", written.name.text));
    }
    result->type = {Type::Kind::gaussian, state.type.domains};
    return result;
  }
  if (op == Op::viterbi) return node(op, level_of(factors[0]), written.span, {}, result->states[0]);
  result->type = vector_over(alone ? factors[0] : domains_.product(factors, written.span));
  return result;
}

ExprPtr Checker::surprise(Op op, const Written& written) {
  const Written& subject = *written.args[0];
  Symbol* table = named_by(subject);
  if (table != nullptr && table->written->kind == Kind::table && op != Op::commitment) {
    need_head(*table, subject.span);
    require_dirichlet(table->index, written);
    return node(op == Op::state_bayesian_surprise ? Op::table_bayesian_surprise : Op::table_corrected_surprise, {},
                written.span, {}, table->index);
  }
  const int state = state_named(subject, op == Op::commitment ? "a state" : "a state or a Dirichlet table").index;
  if (op == Op::state_corrected_surprise && model_.states[state].kind == typed::State::Kind::real) {
    fail(Code::real_state, written.span, "a real state has no `corrected_surprise`");
  }
  return node(op, {}, written.span, {}, state);
}

ExprPtr Checker::of_likelihood(Op op, const Written& written) {
  if (written.args.empty()) return node(op, {}, written.span);
  const Written& subject = *written.args[0];
  const bool of_response = op == Op::score;
  if (subject.kind != Written::Kind::name || find_local(subject.name.text)) {
    fail(Code::wrong_kind, subject.span,
         fmt::format("{} is not the name of {}", quote(subject.span), of_response ? "a response" : "an observation"));
  }
  return node(op, {}, written.span, {},
              likelihood_named(subject.name, of_response ? Kind::response : Kind::observe).index);
}

ExprPtr Checker::counts(const Written& written) {
  const ExprPtr row = infer(*written.args[0]);
  if (row->op != Op::table) {
    fail(Code::wrong_kind, row->span, fmt::format("{} is not a table", quote(row->span)),
         "write `counts(T(a))`; any `after`, `prev` or index goes outside");
  }
  require_dirichlet(row->ref, written);
  return node(Op::counts, row->type, written.span, row->args, row->ref);
}

void Checker::require_dirichlet(int table, const Written& written) {
  if (model_.tables[table].kind == typed::Table::Kind::dirichlet) return;
  fail(
      Code::wrong_kind, written.span,
      fmt::format("`{}` needs a Dirichlet table, and '{}' has no counts", written.name.text, model_.tables[table].name),
      "a table has counts if it is declared with `~ dirichlet(...)`");
}

}  // namespace hunch::check
