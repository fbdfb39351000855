#include "compiler/lower/tables.hpp"

namespace hunch::lower {

using Kind = typed::Table::Kind;

Axes Tables::axes_of(int table) {
  const typed::Table& declared = lowering_.model.tables[table];
  Axes axes;
  int depth = 0;
  for (const int parent : declared.parents)
    axes.push_back(lowering_.axis(lowering_.model.locals[parent].type.domains[0], depth++));
  axes.push_back(lowering_.axis(declared.target, depth));
  return axes;
}

/// One of a table's expressions, over the table's axes.
Value Tables::over_cells(int table, const Expr& expr) {
  const typed::Table& declared = lowering_.model.tables[table];
  const Axes axes = axes_of(table);
  Context context{.depth = static_cast<int>(declared.parents.size())};
  std::vector<Binding> parents(declared.parents.size());
  for (std::size_t i = 0; i < parents.size(); ++i) {
    parents[i] = {declared.parents[i], certain(level_at(graph_, axes[i])), context.depth, context.locals};
    context.locals = &parents[i];
  }
  Value cells = lowering_.value(expr, context);
  if (expr.type.domains.size() > 1) cells = lowering_.move_to(cells, expr.type, context.depth, 0);
  return cells;
}

Value Tables::declared(int table) {
  if (const auto found = declared_.find(table); found != declared_.end()) return found->second;
  const typed::Table& source = lowering_.model.tables[table];
  const InDeclaration scope(lowering_, source);
  const Axes axes = axes_of(table);
  Value p = over_cells(table, *source.values);
  named(p.term, source.name);
  lowering_.checks.expect_distribution(p, source.values->span, axes.back());
  p.close_over(axes);
  return declared_[table] = p;
}

Value Tables::probabilities(int table, View view) {
  const typed::Table& source = lowering_.model.tables[table];
  if (source.kind == Kind::fixed) return declared(table);
  Value p;
  if (source.kind == Kind::estimated) {
    p = declared(table);
    p.term = estimated(table, view);
    p.log = {};
  } else {
    const Term held = counts(table, view);
    p = certain(
        labelled(held / total_of(table, held), source.name + (view == View::learned ? "_mean_after" : "_mean")));
  }
  p.is_distribution = true;
  return p;
}

Value Tables::look_up(const Expr& call, const Context& context) {
  Value row = call.op == Op::counts ? certain(counts(call.ref, context.view)) : probabilities(call.ref, context.view);
  const Axes axes = axes_of(call.ref);
  ir::Substitution levels{{axes.back(), level_at(graph_, lowering_.axis(call.type.domains[0], context.depth))}};
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    const Value parent = lowering_.value(*call.args[i], context);
    levels.emplace_back(axes[i], parent.term);
    row.known = row.known && parent.known;
    row.inherit(parent);
  }
  row.substitute(levels);
  return row;
}

}  // namespace hunch::lower
