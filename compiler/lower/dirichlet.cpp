// Tables that learn by counting.
#include <fmt/format.h>

#include "compiler/lower/formulas.hpp"
#include "compiler/lower/tables.hpp"

namespace hunch::lower {

Term Tables::total_of(int table, Term counts) { return sum(counts, {axes_of(table).back()}); }

Tables::Dirichlet& Tables::dirichlet(int table) {
  if (const auto found = dirichlets_.find(table); found != dirichlets_.end()) return found->second;
  const typed::Table& declared = lowering_.model.tables[table];
  const InDeclaration scope(lowering_, declared);
  const Axes axes = axes_of(table);
  const Span& span = declared.values->span;

  Value prior = over_cells(table, *declared.values);
  named(prior.term, declared.name + "_prior");
  const bool positive = surely_positive(prior.term);
  if (!positive) {
    Sites& sites = lowering_.sites;
    prior.fail_if(sites.error("bad_prior", span, fmt::format("a prior count of '{}' is {{}}", declared.name),
                              "counts must be finite, and not negative"),
                  map(fn::dirichlet::bad_prior, {prior.term}), axes);
    prior.fail_if(sites.unless_underflow("empty_prior", span,
                                         fmt::format("the prior counts in a row of '{}' are all zero", declared.name),
                                         "a row needs at least one positive count"),
                  vanishes(total_of(table, prior.term)), axes);
  }

  Dirichlet made{.prior = prior.term,
                 .present = positive ? lowering_.flag(true) : labelled(0 < prior.term, declared.name + "_present")};
  if (lowering_.model.episodes) {
    made.slot = carry(graph_, declared.name, Sort::real, axes, Stage::row);
    const Term afresh = context(graph_, fn::io::in_first_episode, Stage::episode);
    made.counts = named(select(afresh, prior.term, final_value(made.slot, Stage::episode)), declared.name);
  } else {
    made.slot = carry(graph_, declared.name, Sort::real, axes, Stage::data, lowering_.row.starts_sequence, prior.term);
    made.counts = made.slot;
  }
  lowering_.checks.require(prior, span, fmt::format("the prior of '{}'", declared.name), "give every cell a count",
                           {.owner = made.slot});
  lowering_.later([this, table] { learn(table); });
  return dirichlets_[table] = made;
}

Tables::Dirichlet& Tables::learn(int table) {
  Dirichlet& state = dirichlet(table);
  if (state.learned.exists()) return state;
  const typed::Table& declared = lowering_.model.tables[table];
  state.usage = lower_usage(lowering_, table);

  const InDeclaration scope(lowering_, declared);
  const Axes axes = axes_of(table);
  const Term learns = lowering_.model.episodes ? lowering_.row.ends_episode : lowering_.flag(true);
  const Raising on_learning{.when = learns, .owner = state.slot};
  const auto setting = [&](const typed::ExprPtr& expr, const char* word, Term otherwise) {
    if (!expr) return otherwise;
    Value given = over_cells(table, *expr);
    lowering_.checks.reject_nan(given, Value(given), *expr, axes);
    lowering_.checks.require(given, expr->span, fmt::format("the `{}` of '{}'", word, declared.name),
                             "say what it is then, with `if known(...) then ... else ...`", on_learning);
    return labelled(given.term, declared.name + "_" + word);
  };
  const Term rate = setting(declared.rate, "rate", lowering_.real(1));
  const Term retain = setting(declared.retain, "retain", lowering_.real(1));
  const Term toward = setting(declared.toward, "toward", state.prior);

  const Term restored =
      retain.is(1) || toward.is(0) ? lowering_.real(0) : labelled((1 - retain) * toward, declared.name + "_restored");
  Terms operands{state.counts, state.usage.cells, rate, retain};
  if (!restored.is(0)) operands.push_back(restored);
  const Term updated = map(restored.is(0) ? fn::dirichlet::learn : fn::dirichlet::learn_toward, operands);
  const Term next = named(select(state.present, updated, 0), declared.name + "_after");
  labelled(updated, declared.name + "_learned");
  state.stays_positive = surely_positive(state.prior) && (retain.is(1) || surely_positive(toward));

  Term may_fall = labelled(any_of(rate < 0 || retain < 0 || restored < 0, axes), declared.name + "_may_fall");
  if (surely_false(may_fall)) may_fall = lowering_.flag(false);
  graph_.nodes[may_fall.id].rare = !may_fall.constant();
  const std::string hint = "keep `rate` and `toward` from being negative, and `retain` between 0 and 1";
  lowering_.checks.raise(lowering_.sites.error("negative_count", declared.span,
                                               fmt::format("a count of '{}' has become {{}}", declared.name), hint),
                         map(fn::dirichlet::negative_count, {next}), {.when = learns && may_fall, .owner = state.slot});
  const Term total = total_of(table, next);
  const std::string problem = fmt::format("the counts in a row of '{}' have come to sum to {{}}", declared.name);
  lowering_.checks.raise(
      lowering_.sites.unless_underflow("empty_row", declared.span, problem,
                                       "a row needs a positive, finite count: raise `retain` or `toward`"),
      map(fn::bad_total, {total}), on_learning);

  assign(state.slot, next, {learns});
  state.learned = select(learns, next, state.counts);
  return state;
}

Term Tables::counts(int table, View view) {
  return view == View::learned ? learn(table).learned : dirichlet(table).counts;
}

}  // namespace hunch::lower
