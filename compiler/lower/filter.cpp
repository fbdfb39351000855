#include "compiler/lower/filter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/lower/formulas.hpp"
#include "compiler/lower/tables.hpp"

namespace hunch::lower {

using ir::unite;
using ir::without;

void Filter::run() {
  for (int s = 0; s < std::ssize(lowering_.model.states); ++s) {
    for (const bool first_row : {true, false}) clauses({s}, first_row);
  }
  anything_seen();
  if (!structure_.observed.empty()) mass();
}

const Evidence& Filter::evidence(int observation) {
  if (!evidence_.contains(observation)) evidence_.emplace(observation, lower_evidence(lowering_, observation, view_));
  return evidence_.at(observation);
}

Term Filter::anything_seen() {
  Term seen = lowering_.flag(false);
  for (int o = 0; o < std::ssize(lowering_.model.observations); ++o) seen = seen || evidence(o).seen;
  return named(seen, "anything_seen");
}

const Factor& Filter::clause(int state, bool first_row) {
  const typed::State& declared = lowering_.model.states[state];
  const bool fresh = declared.kind == typed::State::Kind::fresh;
  const auto key = std::pair(state, first_row || fresh);
  if (const auto found = clauses_.find(key); found != clauses_.end()) return found->second;

  const Working working(lowering_, declared);
  const Expr& expr = key.second ? *declared.start : *declared.step;
  const Value p = lowering_.distribution(expr, lowering_.now[state], {.view = view_});
  const Term starts = lowering_.row.starts_episode;
  const Term applies = fresh ? lowering_.flag(true) : first_row ? starts : !starts;
  lowering_.checks.require(p, expr.span, fmt::format("the distribution of the state '{}'", declared.name),
                           "say what happens then, with `if known(...) then ... else ...`",
                           {lowering_.row.live && applies});

  Factor factor{named(p.term, declared.name + (fresh       ? "_chance"
                                               : first_row ? "_start"
                                                           : "_step")),
                lowering_.now[state]};
  // A band pays only where the dense product would be larger than it.
  constexpr int smallest_band = 3;
  if (!key.second && graph_.axes[factor.child].size >= smallest_band)
    factor.band = find_band(p.term, lowering_.before[state], factor.child);
  return clauses_[key] = factor;
}

Factors Filter::clauses(const States& states, bool first_row) {
  Factors factors;
  for (const int state : states) {
    const bool stays = ir::contains(structure_.carried, state) && !ir::contains(structure_.moving, state);
    if (first_row || !stays) factors.push_back(clause(state, first_row));
  }
  return factors;
}

bool Filter::is_static() {
  if (!static_) {
    // A simulation must not ask for a `start` before it has to: it may read an input that is yet to be drawn.
    const auto known_early = [](const Factor& factor) { return available(factor.value.node().stage, Stage::episode); };
    static_ = structure_.moving.empty() && structure_.upstream.empty() && lowering_.role != Role::simulator &&
              !lowering_.model.estimate && std::ranges::all_of(clauses(structure_.carried, true), known_early);
  }
  return *static_;
}

Term Filter::carried() {
  if (carried_.exists()) return carried_;
  const Working working(lowering_, "filter", {}, "What the last row left.");
  if (view_ == View::learned) {
    const Term refiltered = lowering_.tables().estimated_joint(carried_axes());
    return carried_ = select(lowering_.tables().refitted(), refiltered, lowering_.filter().carried());
  }
  if (is_static()) {
    const Axes axes = lowering_.axes_of(structure_.core(structure_.observed));
    carried_ = carry(graph_, "past_likelihood", Sort::real, axes, Stage::data, lowering_.row.starts_episode,
                     lowering_.real(1));
  } else {
    carried_ = carry(graph_, "past_joint", Sort::real, carried_axes(), Stage::data);
  }
  lowering_.later([this] {
    Filter& next = view_ == View::current ? lowering_.filter(View::learned) : *this;
    const Term rescaled = select(lowering_.row.rescales, next.updated() * next.scale(), next.updated());
    const Working keeping(lowering_, "filter", {}, "Keep the belief for the next row.");
    const bool afresh_next = lowering_.model.episodes && !lowering_.model.estimate;
    assign(carried_, rescaled, afresh_next ? Terms{!lowering_.row.ends_episode} : Terms{});
    if (&next == this && !structure_.observed.empty()) guard_against_underflow();
  });
  return carried_;
}

Factor Filter::as_before(Term joint) const {
  Axes before;
  for (const int state : structure_.carried) before.push_back(lowering_.before[state]);
  return {.value = rename(joint, carried_axes(), before), .scope = before};
}

Factors Filter::prior(const States& states) {
  const Factors leaves = clauses(structure_.leaves(states), true);
  if (is_static()) return clauses(structure_.carried, true) + Factors{{carried()}} + leaves;

  const States core = structure_.core(states);
  const States drawing = structure_.ancestors(core);
  const Axes keep = lowering_.axes_of(core);
  const Factors first = clauses(drawing, true);
  const Factors later = clauses(drawing, false);
  const Factor past = as_before(carried());
  const Working working(lowering_, "prior", {}, "Predict: step one state at a time.");
  const Term start = named(contract(graph_, first, keep, "start"), "start");
  const Term stepped = contract(graph_, Factors{past} + later, keep, "stepped");
  return Factors{{.value = named(select(lowering_.row.starts_episode, start, stepped), "prior"), .scope = keep}} +
         leaves;
}

Term Filter::likelihood() {
  if (likelihood_.exists()) return likelihood_;
  Factors factors = clauses(structure_.leaves(structure_.observed), true);
  for (int o = 0; o < std::ssize(lowering_.model.observations); ++o) {
    if (evidence(o).likelihood.exists()) factors.push_back({evidence(o).likelihood});
  }
  const Working working(lowering_, "likelihood", {}, "The likelihood of this row's observations.");
  const Axes keep = lowering_.axes_of(structure_.core(structure_.observed));
  return likelihood_ = named(contract(graph_, factors, keep, "likelihood"), "likelihood");
}

Term Filter::updated() {
  if (updated_.exists()) return updated_;
  const Factors before =
      is_static() ? Factors{{carried()}} : prior(unite(structure_.carried, structure_.core(structure_.observed)));
  const Factor seen{likelihood()};
  const Working working(lowering_, "joint", {}, "Condition on the observations.");
  const Term product = contract(graph_, before + Factors{seen}, carried_axes(), "joint");
  return updated_ = named(product, is_static() ? "likelihood_so_far" : "joint");
}

Factors Filter::posterior(const States& states) {
  if (without(states, structure_.carried).empty()) {
    if (is_static()) return clauses(structure_.carried, true) + Factors{{updated()}};
    return {{.value = updated(), .scope = carried_axes()}};
  }
  Factors factors = prior(unite(unite(states, structure_.carried), structure_.observed));
  for (int o = 0; o < std::ssize(lowering_.model.observations); ++o) {
    if (evidence(o).likelihood.exists()) factors.push_back({evidence(o).likelihood});
  }
  return factors;
}

void Filter::set_total(Term total) {
  total_ = named(total, "evidence");
  mass();
}

Term Filter::mass() {
  if (checked_mass_.exists()) return checked_mass_;
  if (!is_static() && !total_.exists()) return primal(total());
  checked_mass_ = is_static() ? static_mass() : primal(total_);
  if (!structure_.observed.empty()) {
    lowering_.checks.raise(impossible_site(lowering_, -1), {vanishes(checked_mass_)},
                           {lowering_.row.rescales && lowering_.row.live});
  }
  return checked_mass_;
}

/// Apart from the total with its derivatives, which may be needed on few rows.
Term Filter::static_mass() {
  const Factors factors = primal(posterior({}));
  const Working working(lowering_, "mass", {}, "Condition on the observations.");
  constexpr double on_every_row = 8;
  return named(contract(graph_, factors, {}, "mass", on_every_row), "mass");
}

Term Filter::total() {
  if (!total_.exists()) {
    const Factors factors = posterior({});
    const Working working(lowering_, "evidence", {}, "Condition on the observations.");
    set_total(contract(graph_, factors, {}, "joint"));
  }
  return total_;
}

Term Filter::scale() { return named(map(fn::binary_scale, {mass()}), "scale"); }

Term Filter::normalised(const Factors& factors, const States& states, const std::string& role) {
  std::string name = role;
  for (const int state : states) name += "_" + lowering_.model.states[state].name;
  const Axes axes = lowering_.axes_of(states);
  const Term weights = named(contract(graph_, factors, axes, role), name + "_weights");
  return named(weights / named(sum(weights, unite(axes, {})), name + "_total"), name);
}

Term Filter::forecast(const States& states, const std::vector<int>& given) {
  States involved = states;
  Factors seen;
  for (const int observation : unite(given, {})) {
    if (!evidence(observation).likelihood.exists()) continue;
    involved = unite(involved, structure_.observed_by(observation));
    seen.push_back({evidence(observation).likelihood});
  }
  const Term p = normalised(prior(involved) + seen, states, "forecast");
  if (!seen.empty()) {
    const Term mass = contract(graph_, prior(involved) + seen, lowering_.axes_of(states), "forecast");
    const int site = impossible_site(lowering_, seen.size() == given.size() && given.size() == 1 ? given[0] : -1);
    lowering_.checks.raise(site, {vanishes(sum(mass, unite(lowering_.axes_of(states), {})))});
  }
  return p;
}

Term Filter::belief(const States& states) {
  const Factors factors = posterior(states);
  // The first marginal of carried states that is asked for gives the total for next to nothing.
  if (!total_.exists() && without(states, structure_.carried).empty()) {
    const Axes axes = lowering_.axes_of(states);
    set_total(sum(contract(graph_, factors, axes, "belief"), unite(axes, {})));
  }
  total();
  return normalised(factors, states, "belief");
}

Value Filter::log_evidence() {
  Term log_p = lowering_.real(0);
  for (int o = 0; o < std::ssize(lowering_.model.observations); ++o) log_p = log_p + evidence(o).log_factor;
  if (structure_.observed.empty()) return {log_p, anything_seen()};
  if (!mass_.exists()) {
    mass_ = carry(graph_, "past_mass", Sort::real, {}, Stage::data, lowering_.row.starts_episode, lowering_.real(1));
    lowering_.later([this] {
      Filter& next = lowering_.filter(View::learned);
      assign(mass_, next.total() * next.scale());
    });
  }
  return {log(total() / mass_) + log_p, anything_seen()};
}

Value Filter::log_evidence_of(int observation) {
  if (lowering_.model.observations.size() == 1) return log_evidence();
  const Evidence& seen = evidence(observation);
  if (!seen.likelihood.exists()) return {seen.log_factor, seen.seen};
  total();
  const States& states = structure_.observed_by(observation);
  const Term p = sum(forecast(states) * seen.likelihood, unite(lowering_.axes_of(states), {}));
  return {log(p) + seen.log_factor, seen.seen};
}

}  // namespace hunch::lower
