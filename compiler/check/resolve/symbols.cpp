// The table of declared names, and the order in which declarations are typed.
#include <algorithm>

#include "compiler/check/typing/checker.hpp"
#include "compiler/diagnostics/limits.hpp"
#include "compiler/model/scoped.hpp"

namespace hunch::check {
namespace {

template <class Entry>
int add_entry(std::vector<Entry>& list, const syntax::Declaration& written) {
  Entry& entry = list.emplace_back();
  entry.name = written.name.text;
  entry.span = written.span;
  return static_cast<int>(list.size()) - 1;
}

}  // namespace

Checker::Checker(const Variant& variant, typed::Model& model, Diagnostics& diagnostics)
    : variant_(variant),
      model_(model),
      diagnostics_(diagnostics),
      domains_(model, diagnostics),
      constants_(model, [this](const Expr& named) {
        Symbol& symbol = symbols_.at(named.op == Op::let ? model_.lets[named.ref].name : model_.tables[named.ref].name);
        need_body(symbol);
        if (symbol.body == Progress::failed) throw Reported();
      }) {}

void Checker::run() {
  const std::vector<const syntax::Declaration*>& all = variant_.declarations.all();
  for (const syntax::Declaration* written : all) declare(*written);
  for (const syntax::Declaration* written : all) gather_domains(*written);
  reject_label_clashes();
  for (const syntax::Declaration* written : all) attempt([&] { setting(*written); });
  for (const syntax::Declaration* written : all) need_body(symbols_.at(Declarations::key_of(*written)));
}

void Checker::declare(const syntax::Declaration& written) {
  int index = 0;
  switch (written.kind) {
    case Kind::input: index = add_entry(model_.inputs, written); break;
    case Kind::param: index = add_entry(model_.params, written); break;
    case Kind::let: index = add_entry(model_.lets, written); break;
    case Kind::state: index = add_entry(model_.states, written); break;
    case Kind::memory: index = add_entry(model_.memories, written); break;
    case Kind::observe: index = add_entry(model_.observations, written); break;
    case Kind::require: index = add_entry(model_.requirements, written); break;
    case Kind::response:
      index = add_entry(model_.responses, written);
      model_.responses[index].leaks = written.clause("leaks") != nullptr;
      if (written.names.empty()) break;
      model_.responses[index].partner = add_entry(model_.responses, written);
      model_.responses.back().name = written.names[0].text;
      model_.responses.back().partner = index;
      model_.responses.back().leaks = model_.responses[index].leaks;
      // It is typed with the choice, and needs only to be found.
      symbols_[Declarations::keys_of(written)[1]] = {&written, index + 1};
      break;
    case Kind::table:
      index = add_entry(model_.tables, written);
      if (written.clause("dirichlet") != nullptr) model_.tables.back().kind = typed::Table::Kind::dirichlet;
      break;
    case Kind::readout:
    case Kind::summary: {
      std::vector<typed::Output>& outputs = written.kind == Kind::readout ? model_.readouts : model_.summaries;
      add_entry(outputs, written);
      index = outputs.back().let = add_entry(model_.lets, written);
      break;
    }
    default: break;
  }
  symbols_[Declarations::key_of(written)] = {&written, index};
}

/// A label may be used anywhere, so every domain is made before any expression is typed.
void Checker::gather_domains(const syntax::Declaration& written) {
  if (written.kind == Kind::domain) attempt([&] { need_head(*find(written.name.text), written.name.span); });
  if (written.kind != Kind::domain && written.type) attempt([&] { type(*written.type); });
  for (const syntax::Binding& binding : written.bindings) attempt([&] { type(binding.type); });
  for (const syntax::Clause& part : written.clauses) {
    for (const syntax::ExprPtr& value : part.values) gather_domains(*value);
  }
}

void Checker::gather_domains(const Written& written) {
  if (written.domain) attempt([&] { domain(*written.domain); });
  for (const syntax::ExprPtr& arg : written.args) gather_domains(*arg);
}

void Checker::reject_label_clashes() {
  for (const auto& [text, known] : domains_.labels()) {
    Symbol* symbol = find(text);
    if (symbol == nullptr || !known.span.source) continue;
    diagnostics_.error(Code::label_clash, symbol->written->name.span, "'{}' is both a declared name and a label", text)
        .note(known.span, "it is a label here")
        .hint("rename one of them");
    symbol->head = Progress::failed;
  }
}

Checker::Symbol* Checker::find(const std::string& key) {
  const auto found = symbols_.find(key);
  return found != symbols_.end() ? &found->second : nullptr;
}

void Checker::need_head(Symbol& symbol, const Span& mention) {
  if (symbol.head == Progress::working) {
    symbol.head = Progress::failed;  // So that another way back to it is no second error.
    report_cycle(symbol, mention);
  }
  if (symbol.head == Progress::waiting) {
    const Scoped deeper(depth_, depth_ + 1);
    require_depth(mention);
    const Scoped outside(scope_, {});
    symbol.head = Progress::working;
    symbol.prevs_outside = prevs_;
    working_.push_back(&symbol);
    symbol.head = attempt([&] { head(symbol); }) ? Progress::done : Progress::failed;
    working_.pop_back();
  }
  if (symbol.head != Progress::done) throw Reported();
}

void Checker::need_body(Symbol& symbol) {
  if (symbol.body != Progress::waiting) return;
  const Scoped outside(scope_, {});
  const int errors_before = diagnostics_.count();
  symbol.body = Progress::working;
  const bool finished = attempt([&] {
    need_head(symbol, symbol.written->name.span);
    body(symbol);
  });
  symbol.body = finished && diagnostics_.count() == errors_before ? Progress::done : Progress::failed;
}

void Checker::report_cycle(const Symbol& symbol, const Span& mention) {
  const syntax::Name& name = symbol.written->name;
  if (prevs_ > symbol.prevs_outside) {
    fail(Code::needs_type, name.span, fmt::format("'{}' reaches itself through `prev`, so it needs a type", name.text),
         fmt::format("write `let {} : real = ...`, or use a `memory`", name.text));
  }
  if (working_.back() == &symbol && !symbol.written->bindings.empty() && symbol.written->kind == Kind::let) {
    fail(Code::recursion, mention, fmt::format("'{}' calls itself, so it must state its type", name.text),
         fmt::format("write `let {}(...) : real = ...`", name.text));
  }
  std::vector<std::string> others;
  for (auto step = std::ranges::find(working_, &symbol) + 1; step != working_.end(); ++step) {
    others.push_back(fmt::format("'{}'", (*step)->written->name.text));
  }
  fail(Code::cycle, mention,
       fmt::format("'{}' is defined in terms of itself{}{}", name.text, others.empty() ? "" : ", by way of ",
                   spoken_list(others)),
       symbol.written->kind == Kind::let ? "for a value that builds on its own past, use a `memory` and `prev`" : "");
}

void Checker::require_depth(const Span& span) const {
  if (depth_ <= limits::depth) return;
  Diagnostic(Code::limit, span, "this is past the limit of {} operations in a chain", limits::depth).raise();
}

bool Checker::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Reported&) {
    return false;
  } catch (const Unplaced& unplaced) {
    const Written& literal = *unplaced.literal;
    if (!is_label(literal)) {
      const syntax::Declaration* owner = working_.empty() ? nullptr : working_.back()->written;
      const std::string mend =
          owner != nullptr && owner->kind == Kind::memory
              ? fmt::format("state the memory's type: `memory {} : real[Domain]`", owner->name.text)
              : "name it with a type, as in `let v : real[Domain] = ...`";
      diagnostics_
          .error(Code::needs_type, literal.span, "nothing here says which domain {} is over", quote(literal.span))
          .hint("{}", mend);
      return false;
    }
    std::vector<std::string> titles;
    for (const auto& [owner, level] : domains_.labels().at(literal.name.text).levels) titles.push_back(title(owner));
    diagnostics_
        .error(Code::ambiguous_label, literal.span, "'{}' is a label of {}", literal.name.text, spoken_list(titles))
        .hint("put the name of its domain before it, as in `Domain.{}`", literal.name.text);
    return false;
  }
}

DomainId Checker::domain(const syntax::Domain& written) {
  if (written.kind == syntax::Domain::Kind::product) {
    std::vector<DomainId> factors;
    bool sound = true;
    for (const syntax::Domain& factor : written.factors)
      sound = attempt([&] { factors.push_back(domain(factor)); }) && sound;
    if (!sound) throw Reported();
    return domains_.product(factors, written.span);
  }
  if (written.kind != syntax::Domain::Kind::name) return domains_.simple(written);
  Symbol* symbol = find(written.name);
  if (symbol != nullptr && symbol->written->kind == Kind::domain) {
    need_head(*symbol, written.span);
    return symbol->index;
  }
  if (written.name == "bool") return typed::bool_domain;
  if (symbol != nullptr || written.name == "real") {
    fail(Code::wrong_kind, written.span, fmt::format("'{}' is not a domain", written.name),
         "a domain has a finite list of levels, as {low, high}, 0..3 and grid(0, 1, 11) do");
  }
  std::vector<std::string> candidates = names_of({Kind::domain});
  candidates.insert(candidates.end(), {"bool", "real"});
  unknown({written.name, written.span}, "domain", std::move(candidates));
}

Type Checker::type(const syntax::Type& written) {
  Type result{written.real ? Type::Kind::real : Type::Kind::level};
  for (const syntax::Domain& part : written.domains) result.domains.push_back(domain(part));
  if (result.domains.size() > limits::nesting) {
    fail(Code::limit, written.span, fmt::format("this is past the limit of {} levels of nesting", limits::nesting));
  }
  if (cells_of(model_, result) > limits::cells) fail(Code::limit, written.span, "this is past the limit of 2^24 cells");
  return result;
}

int Checker::add_local(const std::string& name, const Type& type) {
  model_.locals.push_back({name, type});
  return static_cast<int>(model_.locals.size()) - 1;
}

std::vector<int> Checker::bind(const std::vector<syntax::Binding>& bindings) {
  if (bindings.size() > limits::nesting) {
    fail(Code::limit, bindings.back().name.span,
         fmt::format("this is past the limit of {} arguments", limits::nesting));
  }
  for (const syntax::Binding& binding : bindings) {
    const syntax::Name& name = binding.name;
    if (find_local(name.text) && !name.text.empty()) {
      fail(Code::duplicate, name.span, fmt::format("two arguments are called '{}'", name.text));
    }
    scope_.locals.push_back(add_local(name.text, type(binding.type)));
  }
  return scope_.locals;
}

void Checker::unknown(const syntax::Name& name, std::string_view what, std::vector<std::string> candidates) {
  std::ranges::sort(candidates);
  fail(Code::unknown_name, name.span, fmt::format("there is no {} called '{}'", what, name.text),
       did_you_mean(name.text, candidates));
}

std::vector<std::string> Checker::names_of(std::initializer_list<Kind> kinds) const {
  std::vector<std::string> names;
  for (const syntax::Declaration* written : variant_.declarations.all()) {
    if (std::ranges::count(kinds, written->kind) == 0) continue;
    names.push_back(written->name.text);
    if (written->kind == Kind::response && !written->names.empty()) names.push_back(written->names[0].text);
  }
  return names;
}

void Checker::fail(Code code, const Span& span, const std::string& problem, std::string_view hint) {
  diagnostics_.error(code, span, "{}", problem).hint("{}", hint);
  throw Reported();
}

}  // namespace hunch::check
