// Tables that learn by counting.
#include <fmt/format.h>

#include "compiler/lower/formulas.hpp"
#include "compiler/lower/tables.hpp"

namespace hunch::lower {

Term Tables::total_of(int table, Term counts) {
  const std::string& name = counts.node().name;
  const std::string total_name = (name.empty() ? lowering_.model.tables[table].name : name) + "_total";
  return named(sum(counts, {axes_of(table).back()}), total_name);
}

Tables::Dirichlet& Tables::dirichlet(int table) {
  if (const auto found = dirichlets_.find(table); found != dirichlets_.end()) return found->second;
  const typed::Table& declared = lowering_.model.tables[table];
  const Working working(lowering_, declared);
  const Axes axes = axes_of(table);
  const Span& span = declared.values->span;

  Value prior = over_cells(table, *declared.values);
  named(prior.term, declared.name + "_prior");
  const bool positive = surely_positive(prior.term);
  if (!positive) {
    Sites& sites = lowering_.sites;
    prior.fail_if(sites.error(span, fmt::format("a prior count of '{}' is {{}}", declared.name),
                              "counts must be finite, and not negative"),
                  !(0 <= prior.term && prior.term < infinity), axes, prior.term);
    prior.fail_if(
        sites.unless_underflow(span, fmt::format("the prior counts in a row of '{}' are all zero", declared.name),
                               "a row needs at least one positive count"),
        vanishes(total_of(table, prior.term)), axes);
  }

  Dirichlet made{.prior = prior.term,
                 .present = positive ? lowering_.flag(true) : named(0 < prior.term, declared.name + "_present")};
  if (lowering_.model.episodes) {
    made.slot = carry(graph_, declared.name + "_learned", Sort::real, axes, Stage::row);
    const Term afresh = context(graph_, "io.starts_sequence()", Sort::flag, Stage::episode);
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

  const Working working(lowering_, declared);
  const Axes axes = axes_of(table);
  const Term learns = lowering_.model.episodes ? lowering_.row.ends_episode : lowering_.flag(true);
  const Sink on_learning{.when = learns, .owner = state.slot};
  const auto setting = [&](const typed::ExprPtr& expr, const char* word, Term otherwise) {
    if (!expr) return otherwise;
    Value given = over_cells(table, *expr);
    lowering_.checks.reject_nan(given, Value(given), *expr, axes);
    lowering_.checks.require(given, expr->span, fmt::format("the `{}` of '{}'", word, declared.name),
                             "say what it is then, with `if known(...) then ... else ...`", on_learning);
    return named(given.term, declared.name + "_" + word);
  };
  const Term rate = setting(declared.rate, "rate", lowering_.real(1));
  const Term retain = setting(declared.retain, "retain", lowering_.real(1));
  const Term toward = setting(declared.toward, "toward", state.prior);

  // toward + retain (counts - toward), written so that a small count is not lost beside `toward`.
  const Term restored =
      retain.is(1) || toward.is(0) ? lowering_.real(0) : named((1 - retain) * toward, declared.name + "_restored");
  const Term next = named(select(state.present, retain * state.counts + restored + rate * state.usage.cells, 0),
                          declared.name + "_after");
  state.stays_positive = surely_positive(state.prior) && (retain.is(1) || surely_positive(toward));

  const Term may_fall = any_of(rate < 0 || retain < 0 || restored < 0, axes);
  const std::string hint = "keep `rate` and `toward` from being negative, and `retain` between 0 and 1";
  lowering_.checks.raise(
      lowering_.sites.error(declared.span, fmt::format("a count of '{}' has become {{}}", declared.name), hint),
      {next < 0, next}, {.when = learns && may_fall, .owner = state.slot});
  const Term total = total_of(table, next);
  const std::string problem = fmt::format("the counts in a row of '{}' have come to sum to {{}}", declared.name);
  lowering_.checks.raise(
      lowering_.sites.unless_underflow(declared.span, problem,
                                       "a row needs a positive, finite count: raise `retain` or `toward`"),
      {vanishes(total), total}, on_learning);

  assign(state.slot, next, {learns});
  state.learned = select(learns, next, state.counts);
  return state;
}

Term Tables::counts(int table, View view) {
  return view == View::learned ? learn(table).learned : dirichlet(table).counts;
}

}  // namespace hunch::lower
