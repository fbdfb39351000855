// How the other programs of a model with `estimate` read what the driver has fitted.
#include "compiler/lower/draws.hpp"
#include "compiler/lower/tables.hpp"

namespace hunch::lower {

Term Tables::first_cell(int table) {
  const typed::Model& model = lowering_.model;
  int first = 0;
  for (int t = 0; t < table; ++t) {
    if (model.tables[t].kind != typed::Table::Kind::estimated) continue;
    int cells = model.domains[model.tables[t].target].size();
    for (const int parent : model.tables[t].parents)
      cells *= model.domains[model.locals[parent].type.domains[0]].size();
    first += cells;
  }
  return symbol(graph_, Listing::table, first, model.tables[table].name);
}

/// In a simulation, the effect that fits the tables to the rows drawn so far. Otherwise they are ready in advance.
Term Tables::after_refit() {
  if (lowering_.draws != nullptr && !refit_.exists()) refit_ = lowering_.draws->refit();
  return refit_;
}

Term Tables::estimated(int table, View view) {
  const typed::Table& source = lowering_.model.tables[table];
  const InDeclaration scope(lowering_, source);
  Terms at{first_cell(table)};
  const bool each_row = lowering_.model.estimate->each_row;
  const bool by_lane = each_row && lowering_.role == Role::estimator;
  const ir::Function* source_of = &fn::estimates::table;
  if (lowering_.refits_each_row() && view == View::learned) {
    source_of = &fn::estimates::refitted_table;
    if (after_refit().exists()) at.push_back(after_refit());
  } else if (lowering_.refits_each_row() && view == View::episode_end) {
    source_of = &fn::estimates::last_table_of_episode;
  }
  const Term cells =
      read(graph_, {*source_of, axes_of(table), at, lowering_.refits_each_row() ? Stage::row : Stage::params,
                    by_lane ? Variation::by_run : Variation::uniform});
  return named(cells,
               source.name + (view == View::current || !lowering_.refits_each_row() ? "_estimate" : "_refitted"));
}

Term Tables::refitted() {
  const Terms order = after_refit().exists() ? Terms{after_refit()} : Terms{};
  return named(0 < read(graph_, {fn::io::fitted_rows, {}, order}), "refitted");
}

Term Tables::estimated_joint(const Axes& axes) {
  const Terms order = after_refit().exists() ? Terms{after_refit()} : Terms{};
  return named(read(graph_, {fn::estimates::refiltered_joint, axes, order}), "refiltered_joint");
}

}  // namespace hunch::lower
