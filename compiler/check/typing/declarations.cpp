// Types each kind of declaration: first its head, which is all that a mention of it needs, and then its clauses.
#include <algorithm>

#include "compiler/check/typing/checker.hpp"
#include "compiler/diagnostics/limits.hpp"

namespace hunch::check {
namespace {

std::string response_hint(const syntax::Declaration& subject) {
  const syntax::Expr* value = subject.kind == syntax::Declaration::Kind::let ? subject.value("=") : nullptr;
  if (value == nullptr) return "a response is a column of the data";
  if (value->kind == syntax::Expr::Kind::call && value->name.text == "log" && value->args.size() == 1 &&
      value->args[0]->kind == syntax::Expr::Kind::name) {
    return fmt::format(
        "a response is a column of the data; if its logarithm is normal, write `response {} ~ lognormal(...)`",
        value->args[0]->name.text);
  }
  return "a response is a column of the data; to compute one from others, write `input x : real = ...`";
}

}  // namespace

void Checker::head(Symbol& symbol) {
  const syntax::Declaration& written = *symbol.written;
  const auto stated_type = [&] { return written.type ? type(*written.type) : Type(); };
  switch (written.kind) {
    case Kind::domain: {
      symbol.index = stated_type().domains[0];
      std::string& name = model_.domains[symbol.index].name;
      if (name.empty()) name = written.name.text;
      break;
    }
    case Kind::input: {
      const Type stated = stated_type();
      require_columns(stated, written.name.span);
      typed::Input& input = model_.inputs[symbol.index];
      input.type = stated;
      input.column = written.names.empty() ? input.name : written.names[0].text;
      if (input.column.empty()) fail(Code::bad_setting, written.names[0].span, "a column's name cannot be empty");
      break;
    }
    case Kind::param: {
      const Type stated = stated_type();
      if (is_level(stated)) {
        fail(Code::bad_parameter, written.name.span, "a parameter is a number or a vector of them, never a level",
             fmt::format("for one number for each level, write `real[{}]`", title(stated.domains[0])));
      }
      require_columns(stated, written.name.span);
      model_.params[symbol.index].type = stated;
      break;
    }
    case Kind::let:
    case Kind::readout:
    case Kind::summary: let_head(symbol); break;
    case Kind::table: table_head(written, model_.tables[symbol.index]); break;
    case Kind::state: state_head(written, model_.states[symbol.index]); break;
    case Kind::memory: memory_head(written, model_.memories[symbol.index]); break;
    case Kind::observe: model_.observations[symbol.index].subject = subject_named(written.name, true); break;
    case Kind::response:
      if (written.names.empty()) {
        model_.responses[symbol.index].subject = subject_named(written.name, false);
      } else {
        pair_head(written, symbol.index);
      }
      break;
    default: break;
  }
}

void Checker::require_columns(const Type& type, const Span& span) {
  if (cells_of(model_, type) > limits::columns) {
    fail(Code::limit, span,
         fmt::format("this has {} entries, past the limit of 100,000 columns", cells_of(model_, type)));
  }
  if (type.domains.empty() || !spelt_apart_.insert(type.domains).second) return;
  // Pairs are joined by a point, so (0, 5.5) and (0.5, 5) are both 0.5.5.
  std::vector<std::string> names = entry_names(model_, "", {Type::Kind::real, type.domains});
  std::ranges::sort(names);
  if (const auto repeat = std::ranges::adjacent_find(names); repeat != names.end()) {
    spelt_apart_.erase(type.domains);
    fail(Code::bad_domain, span,
         fmt::format("in a file, two {} of {} would both be written {}", is_level(type) ? "levels" : "entries",
                     quote(span), repeat->substr(1)),
         "give the levels of one of its domains labels, as in {half: 0.5, ...}");
  }
}

void Checker::let_head(Symbol& symbol) {
  const syntax::Declaration& written = *symbol.written;
  typed::Let& let = model_.lets[symbol.index];
  let.arguments = bind(written.bindings);
  if (written.type) let.type = type(*written.type);
  if (written.type || written.kind == Kind::summary) return;
  const ExprPtr value = infer(*written.value("="));
  if (written.kind == Kind::readout) {
    if (value->type.kind == Type::Kind::gaussian) mismatch(*value, "a number, a level or a vector");
    require_columns(value->type, written.name.span);
  }
  let.type = value->type;
  let.body = value;
}

void Checker::table_head(const syntax::Declaration& written, typed::Table& table) {
  const std::vector<int> parents = bind(written.bindings);
  const DomainId target = type(written.type.value()).domains[0];
  double cells = model_.domains[target].size();
  for (const int parent : parents) cells *= model_.domains[model_.locals[parent].type.domains[0]].size();
  if (cells > limits::cells) {
    fail(Code::limit, written.name.span,
         fmt::format("'{}' has {} cells, past the limit of 2^24 in a table", table.name, cells));
  }
  table.parents = parents;
  table.target = target;
}

void Checker::state_head(const syntax::Declaration& written, typed::State& state) {
  const Type stated = type(written.type.value());
  const bool fresh = written.clause("~") != nullptr;
  state.type = stated;
  if (is_level(stated)) {
    state.kind = fresh ? typed::State::Kind::fresh : typed::State::Kind::carried;
    state.domain = stated.domains[0];
    return;
  }
  require_columns(stated, written.name.span);
  if (fresh) {
    fail(Code::real_state, written.name.span, "a real state cannot be drawn afresh",
         "write `start normal(mean, sd) step diffuse(v)`, or give it a grid of levels");
  }
  state.kind = typed::State::Kind::real;
}

void Checker::memory_head(const syntax::Declaration& written, typed::Memory& memory) {
  if (written.type) {
    memory.type = type(*written.type);
    return;
  }
  const ExprPtr start = infer(*written.value("start"));
  if (start->type.kind == Type::Kind::gaussian) mismatch(*start, "a number, a level or a vector");
  memory.type = start->type;
  memory.start = start;
}

ExprPtr Checker::subject_named(const syntax::Name& name, bool observed) {
  Symbol* subject = find(name.text);
  if (subject == nullptr) {
    unknown(name, observed ? "input or let" : "input",
            observed ? names_of({Kind::input, Kind::let}) : names_of({Kind::input}));
  }
  const Kind kind = subject->written->kind;
  if (kind != Kind::input && !(observed && (kind == Kind::let || kind == Kind::readout))) {
    fail(Code::wrong_kind, name.span,
         fmt::format("'{}' is declared by `{}`, not by `input`", name.text, keyword_of(kind)),
         observed ? "the observer sees an input, or a `let` that is computed from inputs"
                  : response_hint(*subject->written));
  }
  ExprPtr value = mention(*subject, {.kind = Written::Kind::name, .span = name.span, .name = name});
  if (!is_level(value->type) && !is_scalar(value->type) && !(observed && is_vector(value->type)))
    mismatch(*value, "a level or a number");
  return value;
}

void Checker::pair_head(const syntax::Declaration& written, int choice) {
  const ExprPtr level = subject_named(written.name, false);
  const ExprPtr time = subject_named(written.names[0], false);
  const std::string_view order = "a pair is a choice and then its time: `response choice, rt ~ ...`";
  if (!is_level(level->type)) mismatch(*level, "a level", order);
  if (!is_scalar(time->type)) mismatch(*time, "a number", order);
  model_.responses[choice].subject = level;
  model_.responses[choice + 1].subject = time;
}

ExprPtr Checker::clause(const Written* written, const std::function<ExprPtr(const Written&)>& work) {
  if (written == nullptr) return nullptr;
  ExprPtr result;
  return attempt([&] { result = work(*written); }) ? result : node(Op::missing, {}, written->span);
}

void Checker::body(Symbol& symbol) {
  const syntax::Declaration& written = *symbol.written;
  const auto of_type = [&](const char* word, const Type& stated) {
    return clause(written.value(word), [&](const Written& value) { return expect(value, stated); });
  };
  switch (written.kind) {
    case Kind::input: {
      typed::Input& input = model_.inputs[symbol.index];
      input.distribution =
          clause(written.value("~"), [&](const Written& value) { return distribution(value, input.type); });
      input.formula = of_type("=", input.type);
      break;
    }
    case Kind::require:
      model_.requirements[symbol.index].condition =
          clause(written.value("require"), [&](const Written& value) { return condition(value); });
      break;
    case Kind::param: param_body(written, model_.params[symbol.index]); break;
    case Kind::table: table_body(written, model_.tables[symbol.index]); break;
    case Kind::state: state_body(written, model_.states[symbol.index]); break;
    case Kind::let:
    case Kind::summary: {
      typed::Let& let = model_.lets[symbol.index];
      scope_.locals = let.arguments;
      scope_.let = symbol.index;
      if (!let.body) let.body = expect(*written.value("="), let.type);
      break;
    }
    case Kind::memory: {
      typed::Memory& memory = model_.memories[symbol.index];
      if (!memory.start) memory.start = of_type("start", memory.type);
      memory.step = clause(written.value("step"), [&](const Written& value) { return memory_step(value, memory); });
      break;
    }
    case Kind::observe: likelihood_body(written, model_.observations[symbol.index]); break;
    case Kind::response: likelihood_body(written, model_.responses[symbol.index]); break;
    default: break;
  }
}

void Checker::likelihood_body(const syntax::Declaration& written, typed::Likelihood& likelihood) {
  const Type& drawn = likelihood.subject->type;
  likelihood.distribution = clause(written.value("~"), [&](const Written& value) -> ExprPtr {
    if (likelihood.partner >= 0) return density(value, {{Type::Kind::density, drawn.domains}, true});
    const Builtin* called = builtin_called(value);
    if (!is_vector(drawn) || called == nullptr || called->op != Op::bernoulli)
      return distribution(value, drawn, written.kind == Kind::response);
    require_arguments(value, *called);
    return node(Op::bernoulli, drawn, value.span, {expect(*value.args[0], drawn)});
  });
  likelihood.when = clause(written.value("when"), [&](const Written& value) { return condition(value); });
  likelihood.weight = clause(written.value("weight"), [&](const Written& value) { return expect(value, {}); });
  if (likelihood.partner < 0) return;
  model_.responses[likelihood.partner].distribution = likelihood.distribution;
  model_.responses[likelihood.partner].when = likelihood.when;
}

ExprPtr Checker::memory_step(const Written& written, const typed::Memory& memory) {
  const ExprPtr step = infer(written, Place::of(memory.type));
  const bool bare_labels = is_level(step->type) && model_.domains[step->type.domains[0]].numbers.empty();
  if (is_scalar(memory.type) && (is_vector(step->type) || bare_labels)) {
    mismatch(*step, "a number",
             fmt::format("a memory has the type of its `start` unless it states one: `memory {} : {}`", memory.name,
                         fmt::format(fmt::runtime(bare_labels ? "{}" : "real[{}]"), title(step->type.domains[0]))));
  }
  return convert(step, memory.type);
}

void Checker::table_body(const syntax::Declaration& written, typed::Table& table) {
  scope_.locals = table.parents;
  const auto entries = [&](const char* word) {
    return clause(written.value(word), [&](const Written& value) { return table_entries(value, table); });
  };
  if (table.kind != typed::Table::Kind::dirichlet) {
    const ExprPtr values = table_entries(*written.value("="), table);
    table.values = is_scalar(values->type) ? as_distribution(values, table.target) : values;
    return;
  }
  table.values = entries("dirichlet");
  table.rate = entries("rate");
  table.retain = entries("retain");
  table.toward = entries("toward");
  table.outer = written.clause("outer") != nullptr;
}

ExprPtr Checker::table_entries(const Written& written, const typed::Table& table) {
  Type whole;
  for (const int parent : table.parents) whole.domains.push_back(model_.locals[parent].type.domains[0]);
  whole.domains.push_back(table.target);
  ExprPtr entries = infer(written, {.trailing = whole.domains});
  if (is_level(entries->type) && table.kind != typed::Table::Kind::dirichlet)
    return as_distribution(entries, table.target);
  entries = to_numbers(entries);
  if (is_scalar(entries->type) || entries->type == whole || entries->type == vector_over(table.target)) return entries;
  if (table.parents.empty()) mismatch(*entries, title(whole));
  mismatch(*entries, fmt::format("{}, or {},", title(vector_over(table.target)), title(whole)),
           "nest the lists with the parents outermost and the target innermost");
}

void Checker::state_body(const syntax::Declaration& written, typed::State& state) {
  if (state.kind != typed::State::Kind::real) {
    const auto drawing = [&](const Written& value) { return distribution(value, level_of(state.domain)); };
    state.start = clause(written.value(state.kind == typed::State::Kind::fresh ? "~" : "start"), drawing);
    state.step = clause(written.value("step"), drawing);
    return;
  }
  state.start = clause(written.value("start"), [&](const Written& value) {
    const Builtin* called = builtin_called(value);
    if (called == nullptr || value.name.text != "normal")
      fail(Code::real_state, value.span, "a real state starts from `normal(mean, sd)`");
    return of_family(value, {Type::Kind::density}, state.type);
  });
  state.step = clause(written.value("step"), [&](const Written& value) {
    const Builtin* called = builtin_called(value);
    if (called == nullptr || called->form != Builtin::Form::diffuse) {
      fail(Code::real_state, value.span, "a real state steps by `diffuse(v)`",
           "that is a random walk of variance exp(v)");
    }
    require_arguments(value, *called);
    const std::vector<ExprPtr> args = expect_all(value, std::vector(value.args.size(), state.type));
    if (args.size() == 2) state.drift = args[1];
    return args[0];
  });
}

ExprPtr Checker::distribution(const Written& written, const Type& drawn, bool of_response) {
  if (is_vector(drawn)) {
    fail(Code::type_mismatch, written.span, "a vector cannot be drawn from a distribution",
         "declare one input for each entry; a vector of real states x can be observed by `bernoulli(sigmoid(x))`");
  }
  if (is_scalar(drawn)) return density(written, {.takes_forecast = of_response});
  return as_distribution(infer(written, {.leading = drawn.domains}), drawn.domains[0]);
}

/// Filling a vector with one level's number, or with a probability, is all but certain to be a slip.
ExprPtr Checker::as_distribution(const ExprPtr& expr, DomainId over) {
  const std::string needed = fmt::format("a distribution over {}", title(over));
  if (expr->op == Op::missing) return convert(expr, vector_over(over));
  if (is_level(expr->type)) mismatch(*expr, needed, "`point(x)` puts all the mass on the level x");
  if (is_scalar(expr->type) && expr->op != Op::conditional && !constants_.evaluate(*expr)) {
    mismatch(*expr, needed, model_.domains[over].size() == 2 ? "`bernoulli(p)` puts p on the second level" : "");
  }
  if (!is_scalar(expr->type) && expr->type != vector_over(over)) mismatch(*expr, needed);
  return convert(expr, vector_over(over));
}

}  // namespace hunch::check
