// A cell of the joint that underflows is harmless until later evidence favours it. So the filter carries an upper bound
// on what it may have lost, and the run is repeated in wide numbers if that ever comes to matter. The bound is one
// number while that is enough, and then a vector that goes through the same filter.
#include <algorithm>
#include <optional>

#include "compiler/lower/filter.hpp"
#include "compiler/lower/formulas.hpp"

namespace hunch::lower {
namespace {

// In units of 1e-200, which keeps the bound itself clear of underflow.
constexpr double lost_by_one_row = 1e-100;
constexpr double everything = 1e200;
constexpr double tolerable_loss = 1e-14 * everything;

/// The least chance of any one move, if that is known before the rows and is quick to find.
std::optional<Term> least_chance(const Factor& step) {
  if (!available(step.value.node().stage, Stage::params)) return std::nullopt;
  const auto least = [](Term chances) { return smallest(primal(chances), chances.axes()); };
  if (!step.band) return least(step.value);
  const Band& band = *step.band;
  if (band.same.exists() && band.other.exists()) return map(fn::min, {least(band.same), least(band.other)});
  return band.free.exists() ? std::optional(least(band.free)) : std::nullopt;
}

}  // namespace

/// Where every state can reach every other in one step, the next row refills whatever was lost.
Term Filter::may_lose_cells(const Factors& steps) {
  constexpr std::size_t most_refilling_steps = 8;
  if (structure_.moving != structure_.carried || steps.size() > most_refilling_steps) return lowering_.flag(true);
  if (std::ranges::all_of(steps, [](const Factor& step) { return surely_positive(step.value); }))
    return lowering_.flag(false);
  Term product = lowering_.real(1);
  for (const Factor& step : steps) {
    const std::optional<Term> least = least_chance(step);
    if (!least) return lowering_.flag(true);
    product = product * *least;
  }
  constexpr double refilling = 1e-40;
  return !named(refilling < product, "steps_refill");
}

void Filter::guard_against_underflow() {
  const States core = ir::unite(structure_.carried, structure_.core(structure_.observed));
  const Factors steps = is_static() ? Factors{} : clauses(structure_.ancestors(core), false);
  const Working working(lowering_, "loss", {}, "Bound what underflow may have lost.");
  const Term watching = may_lose_cells(steps);
  if (watching.is(0)) return;
  const Term starts = lowering_.row.starts_episode;
  const Term scaled_by = select(lowering_.row.rescales, scale(), 1);
  const Term joint = primal(updated());
  const Term past = carry(graph_, "past_loss", Sort::real, {}, Stage::data, starts, lowering_.real(0));
  const Term low = watching && lowering_.checks.in_doubles() && any_of(joint < near_underflow, joint.axes());
  const Term bound = named(select(0 < past, past, select(low, lowering_.real(lost_by_one_row), 0)) * scaled_by, "loss");
  assign(past, select(bound < everything, bound, everything), {watching});

  const Term doubtful = named(1 < bound && !starts, "loss_may_matter");
  const Term was_doubtful = carry(graph_, "loss_mattered", Sort::flag, {}, Stage::data);
  const Term by_cell = carry(graph_, "past_loss_by_cell", Sort::real, carried().axes(), Stage::data);
  const Term before = select(was_doubtful, by_cell, past);
  const Factor moved = is_static() ? Factor{before} : as_before(before);
  const Term filtered =
      contract(graph_, Factors{moved, {primal(likelihood())}} + primal(steps), carried_axes(), "loss");
  const Term after = named((lost_by_one_row + filtered) * scaled_by, "loss_by_cell");
  assign(was_doubtful, doubtful, {watching});
  assign(by_cell, after, {watching, doubtful});

  const Factors weights = is_static() ? primal(clauses(structure_.carried, true)) : Factors{};
  const Term in_all = contract(graph_, weights + Factors{{.value = after, .scope = by_cell.axes()}}, {}, "loss");
  lowering_.checks.raise(lowering_.sites.underflow(lowering_.model.states.front().span), {!(in_all < tolerable_loss)},
                         {watching && doubtful && lowering_.row.live});
}

}  // namespace hunch::lower
