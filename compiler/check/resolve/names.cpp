// What a name stands for: a local, a declaration, a label or a built-in value, in that order.
#include <limits>
#include <numbers>

#include "compiler/check/typing/checker.hpp"

namespace hunch::check {

std::optional<std::size_t> Checker::find_local(const std::string& name) const {
  for (std::size_t i = scope_.locals.size(); i-- > 0;) {
    if (model_.locals[scope_.locals[i]].name == name) return i;
  }
  return std::nullopt;
}

bool Checker::is_label(const Written& written) const {
  const std::string& name = written.name.text;
  return written.kind == Written::Kind::name && domains_.labels().contains(name) && !symbols_.contains(name) &&
         !find_local(name);
}

/// The declaration that a bare name stands for, if any.
Checker::Symbol* Checker::named_by(const Written& written) {
  return written.kind == Written::Kind::name && !find_local(written.name.text) ? find(written.name.text) : nullptr;
}

ExprPtr Checker::reference(const Written& written, const Place& place) {
  if (const std::optional<std::size_t> position = find_local(written.name.text)) {
    if (*position < scope_.outside_prev) {
      fail(Code::bad_prev, written.span,
           fmt::format("`prev` cannot look back at '{}', which has no past", written.name.text),
           "look back at the whole vector and then index it: `prev(v)[x]`");
    }
    const int local = scope_.locals[*position];
    return node(Op::local, model_.locals[local].type, written.span, {}, local);
  }
  if (Symbol* symbol = find(written.name.text)) return mention(*symbol, written);
  return is_label(written) ? label(written, place) : builtin_value(written, place);
}

/// A declared name, with its arguments if it is called.
ExprPtr Checker::mention(Symbol& symbol, const Written& written) {
  const syntax::Declaration& declared = *symbol.written;
  const std::string& name = declared.name.text;
  need_head(symbol, written.span);
  if (declared.kind == Kind::domain) {
    fail(Code::wrong_kind, written.span, fmt::format("'{}' is a domain, not a value", name),
         fmt::format("`[x for x in {}]` is the vector of its numbers", name));
  }
  const std::size_t needed = declared.bindings.size();
  if (written.args.size() != needed || !written.names.empty()) {
    diagnostics_
        .error(Code::arguments, written.span, "'{}' takes {} argument{}, but has {}", name, needed,
               needed == 1 ? "" : "s", written.names.empty() ? std::to_string(written.args.size()) : "a `given`")
        .note(declared.name.span, "it is declared here");
    throw Reported();
  }
  const int ref = symbol.index;
  const auto with_arguments = [&](Op op, const Type& result, const std::vector<int>& locals) {
    std::vector<Type> types;
    types.reserve(locals.size());
    for (const int local : locals) types.push_back(model_.locals[local].type);
    return node(op, result, written.span, expect_all(written, types), ref);
  };
  switch (declared.kind) {
    case Kind::input: return node(Op::input, model_.inputs[ref].type, written.span, {}, ref);
    case Kind::param: return node(Op::param, model_.params[ref].type, written.span, {}, ref);
    case Kind::memory: return node(Op::memory, model_.memories[ref].type, written.span, {}, ref);
    case Kind::table:
      return with_arguments(Op::table, vector_over(model_.tables[ref].target), model_.tables[ref].parents);
    case Kind::state: return node(Op::state, model_.states[ref].type, written.span, {}, ref);
    default: {
      const Node call = with_arguments(Op::let, model_.lets[ref].type, model_.lets[ref].arguments);
      if (ref == scope_.let && needed > 0 && scope_.outside_prev == 0) call->number = recursion_step(*call);
      return call;
    }
  }
}

ExprPtr Checker::label(const Written& written, const Place& place) {
  const std::map<DomainId, int>& levels = domains_.labels().at(written.name.text).levels;
  if (levels.empty()) throw Reported();
  auto found = levels.find(place.level);
  if (found == levels.end()) {
    // A model's own `true` hides the built-in one.
    const bool hides_bool = levels.size() == 2 && levels.contains(typed::bool_domain);
    if (levels.size() > 1 && !hides_bool) {
      if (place.level < 0) throw Unplaced(written);
      no_such_label(written.name, place.level);
    }
    found = std::prev(levels.end());
  }
  return node(Op::level, level_of(found->first), written.span, {}, found->second);
}

void Checker::no_such_label(const syntax::Name& name, DomainId domain) {
  const std::vector<std::string>& names = model_.domains[domain].names;
  const std::string nearest = did_you_mean(name.text, names);
  fail(Code::no_such_level, name.span, fmt::format("{} has no level called '{}'", title(domain), name.text),
       nearest.empty() ? fmt::format("its levels are {}", spoken_list(names)) : nearest);
}

ExprPtr Checker::qualified(const Written& written) {
  const syntax::Name& outer = written.name;
  const Symbol* symbol = find(outer.text);
  if (symbol != nullptr && symbol->written->kind != Kind::domain) {
    fail(Code::wrong_kind, outer.span, fmt::format("'{}' is not a domain", outer.text),
         fmt::format("an entry of a vector is written `{}[{}]`", outer.text, written.names[0].text));
  }
  const DomainId owner = domain({.span = outer.span, .name = outer.text});
  const std::optional<int> level = domains_.level_labelled(owner, written.names[0].text);
  if (!level) no_such_label(written.names[0], owner);
  return node(Op::level, level_of(owner), written.span, {}, *level);
}

ExprPtr Checker::builtin_value(const Written& written, const Place& place) {
  const std::string& name = written.name.text;
  if (name == "pi") return number(std::numbers::pi, written.span);
  if (name == "inf") return number(std::numeric_limits<double>::infinity(), written.span);
  if (name == "time") return node(Op::time, {}, written.span);
  if (name == "missing") return node(Op::missing, {}, written.span);
  if (name == "uniform") return node(Op::uniform, vector_over(placed(written, place)), written.span);
  std::vector<std::string> candidates = names_of(
      {Kind::input, Kind::param, Kind::let, Kind::table, Kind::state, Kind::memory, Kind::readout, Kind::summary});
  for (const auto& [text, known] : domains_.labels()) candidates.push_back(text);
  for (const int local : scope_.locals) candidates.push_back(model_.locals[local].name);
  candidates.insert(candidates.end(), {"pi", "inf", "time", "missing", "uniform"});
  std::string hint = did_you_mean(name, candidates);
  if (const auto function = builtins().find(name); hint.empty() && function != builtins().end()) {
    hint = fmt::format("declare it, or call the function: `{}`", function->second.usage);
  }
  if (hint.empty() && place.level >= 0 && model_.domains[place.level].labelled) {
    hint = fmt::format("the levels of {} are {}", title(place.level), spoken_list(model_.domains[place.level].names));
  }
  fail(Code::unknown_name, written.span, fmt::format("nothing is called '{}'", name),
       hint.empty() ? fmt::format("if it is a column of the data, declare it: `input {} : real`", name) : hint);
}

}  // namespace hunch::check
