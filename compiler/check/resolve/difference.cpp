#include "compiler/check/resolve/difference.hpp"

#include <algorithm>

#include "compiler/check/resolve/variants.hpp"

namespace hunch {
namespace {

bool same_names(const std::vector<syntax::Name>& a, const std::vector<syntax::Name>& b) {
  return std::ranges::equal(a, b, {}, &syntax::Name::text, &syntax::Name::text);
}

bool same_level(const syntax::Level& a, const syntax::Level& b) { return a.label == b.label && a.number == b.number; }

bool same_domain(const syntax::Domain& a, const syntax::Domain& b) {
  return a.kind == b.kind && a.name == b.name && std::ranges::equal(a.levels, b.levels, same_level) &&
         std::ranges::equal(a.factors, b.factors, same_domain);
}

bool same_type(const syntax::Type& a, const syntax::Type& b) {
  return a.real == b.real && std::ranges::equal(a.domains, b.domains, same_domain);
}

bool same_expr(const syntax::ExprPtr& a, const syntax::ExprPtr& b) {
  return a->kind == b->kind && a->name.text == b->name.text && a->number == b->number &&
         same_names(a->names, b->names) && (!a->domain || same_domain(*a->domain, *b->domain)) &&
         std::ranges::equal(a->args, b->args, same_expr);
}

bool same_binding(const syntax::Binding& a, const syntax::Binding& b) {
  return a.name.text == b.name.text && same_type(a.type, b.type);
}

bool same_declaration(const syntax::Declaration& a, const syntax::Declaration& b) {
  const auto is_shared = [&](const syntax::Clause& clause) {
    const syntax::Clause* other = b.clause(clause.word.text);
    return other != nullptr && std::ranges::equal(clause.values, other->values, same_expr);
  };
  return a.kind == b.kind && (a.type && b.type ? same_type(*a.type, *b.type) : !a.type && !b.type) &&
         std::ranges::equal(a.bindings, b.bindings, same_binding) && same_names(a.names, b.names) &&
         a.clauses.size() == b.clauses.size() && std::ranges::all_of(a.clauses, is_shared);
}

/// Every line of the declaration after the sign, less the indent of its block, and then where it stands.
std::string signed_lines(char sign, const syntax::Declaration* declaration) {
  if (declaration == nullptr) return "";
  const Span& span = declaration->span;
  const auto indent = static_cast<std::size_t>(span.column() - 1);
  std::string lines;
  for (std::string_view rest = span.text(); !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(std::min(rest.find_first_not_of("\r\n", line.size()), rest.size()));
    line.remove_prefix(std::min({indent, line.find_first_not_of(" \t"), line.size()}));
    lines += fmt::format("{}{} {}", lines.empty() ? "" : "\n", sign, printable(line));
  }
  return fmt::format("{}    # {}:{}\n", lines, span.source->path, span.line());
}

}  // namespace

std::string difference(const typed::Model& first, const typed::Model& second) {
  Diagnostics diagnostics;
  const check::Library first_files(*first.sources.front(), diagnostics);
  const check::Library second_files(*second.sources.front(), diagnostics);
  const check::Declarations before = first_files.variant(first.name).declarations;
  const check::Declarations after = second_files.variant(second.name).declarations;
  std::string changes;
  for (const syntax::Declaration* own : before.all()) {
    const syntax::Declaration* other = after.find(check::Declarations::key_of(*own));
    if (other == nullptr || !same_declaration(*own, *other))
      changes += "\n" + signed_lines('-', own) + signed_lines('+', other);
  }
  for (const syntax::Declaration* own : after.all()) {
    if (before.find(check::Declarations::key_of(*own)) == nullptr) changes += "\n" + signed_lines('+', own);
  }
  return fmt::format("--- {}:{}\n+++ {}:{}\n{}", first.sources.front()->path, first.name, second.sources.front()->path,
                     second.name, changes.empty() ? "\nThey declare the same.\n" : changes);
}

}  // namespace hunch
