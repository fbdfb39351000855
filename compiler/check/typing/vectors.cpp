// Types tuples, lists, comprehensions and indexing.
#include <algorithm>

#include "compiler/check/typing/checker.hpp"
#include "compiler/model/scoped.hpp"

namespace hunch::check {
namespace {

Type nested_in(DomainId outer, Type entry) {
  entry.domains.insert(entry.domains.begin(), outer);
  return entry;
}

}  // namespace

DomainId Checker::placed(const Written& written, const Place& place) {
  if (!place.leading.empty()) return place.leading.front();
  if (!place.trailing.empty()) return place.trailing.back();
  throw Unplaced(written);
}

ExprPtr Checker::tuple(const Written& written, const Place& place) {
  const std::vector<DomainId> wanted = place.level >= 0 ? model_.domains[place.level].factors : std::vector<DomainId>();
  std::vector<ExprPtr> parts;
  std::vector<DomainId> factors;
  std::size_t next = 0;
  for (std::size_t i = 0; i < written.args.size(); ++i) {
    const Written& arg = *written.args[i];
    Place inner{.level = next < wanted.size() ? wanted[next] : -1};
    if (const std::size_t end = next + arg.args.size(); arg.kind == Written::Kind::tuple && end <= wanted.size()) {
      inner.level = domains_.product({wanted.data() + next, wanted.data() + end}, arg.span);
    }
    ExprPtr part = infer(arg, inner);
    if (!is_level(part->type)) {
      if (inner.level < 0 && place.level < 0 && constants_.evaluate(*part)) throw Unplaced(written);
      if (inner.level < 0) mismatch(*part, "a level", "round brackets pair levels; a vector is written `[a, b]`");
      part = convert(part, level_of(inner.level));
    }
    factors.push_back(part->type.domains[0]);
    next += std::max<std::size_t>(1, model_.domains[factors.back()].factors.size());
    parts.push_back(std::move(part));
  }
  return node(Op::tuple, level_of(domains_.product(factors, written.span)), written.span, std::move(parts));
}

ExprPtr Checker::list(const Written& written, const Place& place) {
  const Scoped within(scope_.outermost_list, scope_.outermost_list != nullptr ? scope_.outermost_list : &written);
  std::vector<ExprPtr> entries = operands(written, place.inside());
  for (ExprPtr& entry : entries) entry = to_numbers(entry);
  const Type shape = common_shape(entries);
  for (ExprPtr& entry : entries) entry = convert(entry, shape);
  const DomainId over = list_domain(written, place, shape);
  if (!written.names.empty()) entries = in_order_of_levels(written, over, entries);
  const auto size = static_cast<std::size_t>(model_.domains[over].size());
  if (entries.size() != size) {
    if (!wrong_lengths_.emplace(scope_.outermost_list, over, entries.size()).second) throw Reported();
    const bool of_table = place.leading.empty() && place.trailing.size() > 1;
    fail(Code::list_length, written.span,
         fmt::format("this list has {} entr{}, but {} has {} level{}", entries.size(),
                     entries.size() == 1 ? "y" : "ies", title(over), size, size == 1 ? "" : "s"),
         of_table ? "a table's parents are outermost, and each innermost list has an entry for each level of its target"
                  : fmt::format("give one for each of {}", spoken_list(model_.domains[over].names)));
  }
  return node(Op::list, nested_in(over, shape), written.span, std::move(entries));
}

DomainId Checker::list_domain(const Written& written, const Place& place, const Type& entry) {
  if (!place.leading.empty()) return place.leading.front();
  if (entry.domains.size() < place.trailing.size())
    return place.trailing[place.trailing.size() - 1 - entry.domains.size()];
  if (!place.trailing.empty()) {
    fail(Code::list_length, written.span, "these lists are nested too deeply",
         "a table has one level of lists for each parent, and one for its target");
  }
  for (const syntax::Name& name : written.names) {
    const auto known = domains_.labels().find(name.text);
    if (known != domains_.labels().end() && known->second.levels.size() == 1)
      return known->second.levels.begin()->first;
  }
  throw Unplaced(written);
}

std::vector<ExprPtr> Checker::in_order_of_levels(const Written& written, DomainId over,
                                                 const std::vector<ExprPtr>& entries) {
  std::vector<ExprPtr> ordered(model_.domains[over].size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const syntax::Name& name = written.names[i];
    const std::optional<int> level = domains_.level_labelled(over, name.text);
    if (!level) no_such_label(name, over);
    if (ordered[*level]) fail(Code::duplicate, name.span, fmt::format("'{}' is given twice", name.text));
    ordered[*level] = entries[i];
  }
  std::vector<std::string> absent;
  for (std::size_t i = 0; i < ordered.size(); ++i) {
    if (!ordered[i]) absent.push_back(model_.domains[over].names[i]);
  }
  if (!absent.empty()) {
    fail(Code::list_length, written.span, fmt::format("this list leaves out {}", spoken_list(absent)),
         fmt::format("name every level of {}", title(over)));
  }
  return ordered;
}

int Checker::within_for(const Written& written, const std::function<void()>& body) {
  const DomainId over = domain(*written.domain);
  if (!for_variables_.contains(&written)) for_variables_[&written] = add_local(written.name.text, level_of(over));
  Scope inner = scope_;
  const int variable = inner.locals.emplace_back(for_variables_.at(&written));
  const Scoped bound(scope_, std::move(inner));
  body();
  return variable;
}

ExprPtr Checker::comprehension(const Written& written, const Place& place) {
  ExprPtr entry;
  const int variable = within_for(written, [&] { entry = to_numbers(infer(*written.args[0], place.inside())); });
  const DomainId over = model_.locals[variable].type.domains[0];
  return node(Op::comprehension, nested_in(over, entry->type), written.span, {entry}, variable);
}

ExprPtr Checker::index(const Written& written, const Place& place) {
  ExprPtr vector;
  try {
    vector = infer(*written.args[0]);
  } catch (const Unplaced&) {
    const ExprPtr level = infer(*written.args[1]);
    if (!is_level(level->type)) throw;
    Place outer = place.vectors();
    outer.leading.insert(outer.leading.begin(), level->type.domains[0]);
    vector = infer(*written.args[0], outer);
  }
  if (!is_vector(vector->type)) refuse_index(*vector, *written.args[1]);
  const std::vector<DomainId>& domains = vector->type.domains;
  const ExprPtr level = expect(*written.args[1], level_of(domains[0]));
  return node(Op::index, {Type::Kind::real, {domains.begin() + 1, domains.end()}}, written.span, {vector, level});
}

/// A memory or a parameter that states no type is mended where it is declared, so its other uses are not reported.
void Checker::refuse_index(const Expr& indexed, const Written& entry) {
  const Expr& named = indexed.op == Op::prev ? *indexed.args[0] : indexed;
  const bool is_memory = named.op == Op::memory || named.op == Op::memory_before;
  if (!is_memory && named.op != Op::param) mismatch(indexed, "a vector");
  const std::string& name = is_memory ? model_.memories[named.ref].name : model_.params[named.ref].name;
  Symbol& symbol = symbols_.at(name);
  std::string over = "Domain";
  attempt([&] {
    if (const ExprPtr level = infer(entry); is_level(level->type)) over = title(level->type.domains[0]);
  });
  if (!symbol.written->type) symbol.head = Progress::failed;
  mismatch(indexed, "a vector",
           fmt::format("for an entry for each level, state its type: `{} {} : real[{}]`",
                       keyword_of(symbol.written->kind), name, over));
}

}  // namespace hunch::check
