#include "compiler/lower/draws.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "compiler/lower/density_draws.hpp"
#include "compiler/model/types.hpp"

namespace hunch::lower {
namespace {

constexpr Context in_truth{.truth = true};

}  // namespace

Term as_cell(const Value& value) {
  const Term cell = value.term.node().sort == Sort::level ? map(fn::number, {value.term}) : value.term;
  return value.known.is(1) ? cell : map(fn::or_missing, {value.known, cell});
}

Draws::Draws(Lowering& lowering, CycleBreaks& cycle_breaks, std::vector<int> observed_now)
    : lowering_(lowering), cycle_breaks_(cycle_breaks), observed_now_(std::move(observed_now)) {
  lowering.draws = this;
}

template <class Work>
Value Draws::inside(Frame frame, Work work) {
  drawing_.push_back(frame);
  Value drawn = work();
  drawing_.pop_back();
  return drawn;
}

void Draws::concede(int input) {
  const auto first = std::ranges::find(drawing_, input, &Frame::input);
  for (const Source weakest : {Source::when, Source::model}) {
    const auto link = std::ranges::find(first, drawing_.end(), weakest, &Frame::source);
    if (link == drawing_.end()) continue;
    if (weakest == Source::model) {
      cycle_breaks_.not_by_model.insert(link->input);
    } else if (!cycle_breaks_.when_recorded.insert(link->input).second) {
      cycle_breaks_.when_ignored.insert(link->input);
    }
    throw Circular{};
  }
  throw std::logic_error("responses depend on each other in a circle");
}

int Draws::observation_of(int input) const {
  if (!lowering_.info.inputs[input].drawn_by_model || cycle_breaks_.not_by_model.contains(input)) return -1;
  for (int o = 0; o < std::ssize(lowering_.model.observations); ++o) {
    const Expr* subject = lowering_.model.observations[o].subject.get();
    while (subject->op == Op::let && subject->args.empty()) subject = lowering_.model.lets[subject->ref].body.get();
    if (subject->op == Op::input && subject->ref == input) return o;
  }
  return -1;
}

Term Draws::comes(const ir::Function& from, int input) {
  const Term listed = symbol(lowering_.graph, Listing::input, input, lowering_.model.inputs[input].name);
  return context(lowering_.graph, from, Stage::params, Variation::uniform, {listed});
}

// The places in a model that draw are three for each input, and then two for each state. Seeds depend on this order.
Term Draws::place_of_input(int input, Source source) {
  constexpr std::array roles{"_by_task", "_by_model", "_as_response"};
  const auto which = static_cast<int>(source);
  return symbol(lowering_.graph, Listing::draw, 3 * input + which,
                lowering_.model.inputs[input].name + roles.at(which));
}

Term Draws::place_of_state(int state, bool step) {
  const typed::Model& model = lowering_.model;
  const int place = 3 * static_cast<int>(model.inputs.size()) + 2 * state + (step ? 1 : 0);
  return symbol(lowering_.graph, Listing::draw, place, model.states[state].name + (step ? "_step" : "_start"));
}

Term Draws::any_by_model() {
  Term any = lowering_.flag(false);
  for (int input = 0; input < std::ssize(lowering_.model.inputs); ++input) {
    if (observation_of(input) >= 0) any = any || comes(fn::io::is_from_model, input);
  }
  return named(any, "states_are_drawn");
}

Value Draws::input(int input) {
  if (const auto found = inputs_.find(input); found != inputs_.end()) return found->second;
  if (std::ranges::count(drawing_, input, &Frame::input) > 0) concede(input);
  const typed::Model& model = lowering_.model;
  const typed::Input& declared = model.inputs[input];
  const InDeclaration scope(lowering_, declared);
  if (!declared.distribution) scope.needs_no_comment();

  Value result = declared.formula ? computed(input) : lowering_.recorded_input(input);
  if (declared.distribution) {
    Value drawn = inside({input, Source::task},
                         [&] { return draw(*declared.distribution, {}, place_of_input(input, Source::task)); });
    result = choose(comes(fn::io::is_from_task, input), drawn, result);
  }
  if (observation_of(input) >= 0) {
    result = choose(comes(fn::io::is_from_model, input),
                    inside({input, Source::model}, [&] { return from_model(input); }), result);
  }
  for (int r = 0; r < std::ssize(model.responses); ++r) {
    if (model.responses[r].subject->ref == input) result = respond(r, result);
  }
  lowering_.checks.raise(result.faults);
  return inputs_[input] = {named(result.term, "drawn_" + declared.name),
                           named(result.known, "drawn_" + declared.name + "_known")};
}

/// Whether a simulation replaces its cells, or those that it is computed from.
Term Draws::is_drawn(int input) {
  const typed::Model& model = lowering_.model;
  const auto is_own = [&](const typed::Likelihood& response) { return response.subject->ref == input; };
  Term drawn = lowering_.flag(std::ranges::any_of(model.responses, is_own));
  if (model.inputs[input].distribution) drawn = drawn || comes(fn::io::is_from_task, input);
  if (observation_of(input) >= 0) drawn = drawn || comes(fn::io::is_from_model, input);
  return drawn;
}

/// Whether the data has its column, or all that it is computed from.
Term Draws::is_recorded(int input) {
  Term sources = lowering_.flag(lowering_.model.inputs[input].formula != nullptr);
  for (const int source : lowering_.info.inputs[input].formula_reads) {
    if (source != input) sources = sources && lowering_.has_column(source);
  }
  return lowering_.has_column(input) || sources;
}

/// A column in the data no longer holds once what it was computed from is drawn anew.
Value Draws::computed(int input) {
  const typed::Input& declared = lowering_.model.inputs[input];
  Value recorded = lowering_.recorded_input(input);
  const auto is_own = [&](const typed::Likelihood& response) { return response.subject->ref == input; };
  if (std::ranges::any_of(lowering_.model.responses, is_own)) return recorded;
  Term is_stale = lowering_.flag(false);
  std::set<int> seen;
  for (std::vector<int> waiting{input}; !waiting.empty();) {
    const std::vector<int>& sources = lowering_.info.inputs[waiting.back()].formula_reads;
    waiting.pop_back();
    for (const int source : sources) {
      if (!seen.insert(source).second) continue;
      is_stale = is_stale || is_drawn(source);
      waiting.push_back(source);
    }
  }
  if (is_stale.is(0)) return recorded;
  Value anew = inside({input, Source::task}, [&] { return lowering_.value(*declared.formula); });
  lowering_.checks.reject_nan(anew, Value(anew), *declared.formula, lowering_.dimensions(declared.type, 0));
  return choose(is_stale, anew, recorded);
}

Value Draws::from_model(int input) {
  const typed::Likelihood& observation = lowering_.model.observations[observation_of(input)];
  const InDeclaration scope(lowering_, observation);
  const Expr& right = *observation.distribution;
  if (check::is_vector(observation.subject->type)) {
    const Value chances = lowering_.value(*right.args[0], in_truth);
    const Member uniform{&typed::family_named("uniform"), {lowering_.real(0), lowering_.real(1)}};
    const Term streams = stream_of(place_of_input(input, Source::model), lowering_.dimensions(right.type, 0));
    return derived(indicator(uniform.apply("draw", 50, {streams}) < chances.term), {&chances});
  }
  Value drawn = draw(right, in_truth, place_of_input(input, Source::model));
  if (right.type.kind == typed::Type::Kind::density) return drawn;
  // An observation that depends on earlier ones has to begin somewhere.
  const AxisId axis = lowering_.axis(right.type.domains[0], 0);
  const Term any_level =
      along(fn::categorical::draw, {axis}, {lowering_.real(1), stream_of(place_of_input(input, Source::model))});
  const Term time = context(lowering_.graph, fn::io::time, Stage::data);
  return choose(!drawn.known && time <= lowering_.state_graph.mentions(right).lag, certain(any_level), drawn);
}

Value Draws::respond(int response, const Value& otherwise) {
  const typed::Likelihood& declared = lowering_.model.responses[response];
  const int input = declared.subject->ref;
  const InDeclaration scope(lowering_, declared);
  // A choice and its time are drawn together, so what is given up for one is for both.
  const int other = declared.partner < 0 ? input : lowering_.model.responses[declared.partner].subject->ref;
  const auto has_either = [&](const std::set<int>& inputs) { return inputs.contains(input) || inputs.contains(other); };
  const bool recorded = has_either(cycle_breaks_.when_recorded);
  const Value when = inside({input, Source::when}, [&] {
    return lowering_.condition(has_either(cycle_breaks_.when_ignored) ? nullptr : declared.when,
                               {.recorded = recorded});
  });
  lowering_.checks.raise(when.faults);
  const Term no_column = !is_recorded(input);
  const Term filled = lowering_.recorded_input(input).known;
  const Term is_due = recorded && other != input ? !is_recorded(other) || when.term : when.term;
  const Term drawn = recorded ? no_column || (is_due && filled) : is_due && (no_column || filled);

  labelled(drawn, declared.name + "_is_due");
  const Value answer = inside({input, Source::response}, [&] {
    const bool is_time = check::is_time_of_pair(declared);
    return draw(*declared.distribution, {}, place_of_input(is_time ? other : input, Source::response),
                declared.partner >= 0 && !is_time);
  });
  lowering_.checks.require(
      answer, declared.distribution->span, fmt::format("the distribution of the response '{}'", declared.name),
      "leave such rows out with `when known(...)`, or say what happens with `if known(...)`", {drawn});
  return choose(drawn, certain(answer.term), otherwise);
}

Term Draws::required(int state, const Value& drawn, const Expr& clause, Term applies) {
  lowering_.checks.require(
      drawn, clause.span, fmt::format("the distribution of the state '{}'", lowering_.model.states[state].name),
      "say what happens then, with `if known(...) then ... else ...`", {any_by_model() && applies});
  return drawn.term;
}

/// prev(x) + drift + exp(v / 2) ε
Term Draws::diffused(int state) {
  const typed::State& declared = lowering_.model.states[state];
  const auto of = [&](const Expr& clause) {
    return required(state, lowering_.value(clause, in_truth), clause, lowering_.flag(true));
  };
  Term mean = previous_state(state);
  if (!declared.step) return mean;
  if (declared.drift) mean = mean + of(*declared.drift);
  const Member normal{declared.start->family(), {mean, exp(0.5 * of(*declared.step))}};
  return normal.apply("draw", 100, {stream_of(place_of_state(state, true), lowering_.dimensions(declared.type, 0))});
}

Term Draws::state(int state) {
  if (const auto found = states_.find(state); found != states_.end()) return found->second;
  const typed::State& declared = lowering_.model.states[state];
  const InDeclaration scope(lowering_, declared);
  const Term starts = lowering_.row.starts_episode;
  const auto from = [&](const Expr& clause, bool step, Term applies) {
    return required(state, draw(clause, in_truth, place_of_state(state, step)), clause, applies);
  };
  Term now;
  if (declared.kind == typed::State::Kind::fresh) {
    now = from(*declared.start, false, lowering_.flag(true));
  } else if (check::is_real(declared)) {
    now = diffused(state);
  } else {
    const Term first = from(*declared.start, false, starts);
    now = select(starts, first, declared.step ? from(*declared.step, true, !starts) : previous_state(state));
  }
  if (declared.kind != typed::State::Kind::fresh) assign(previous_state(state), now);
  return states_[state] = named(now, "true_" + declared.name);
}

Term Draws::previous_state(int state) {
  if (const auto found = previous_states_.find(state); found != previous_states_.end()) return found->second;
  const typed::State& declared = lowering_.model.states[state];
  const std::string name = "true_" + declared.name;
  if (!check::is_real(declared))
    return previous_states_[state] = carry(lowering_.graph, name, Sort::level, {}, Stage::row);
  const InDeclaration scope(lowering_, declared);
  const Axes entries = lowering_.dimensions(declared.type, 0);
  const Member start = lower_member(lowering_, *declared.start, in_truth);
  const Term starts = lowering_.row.starts_episode;
  required(state, start.status, *declared.start, starts);
  const Term first = start.apply("draw", 100, {stream_of(place_of_state(state, false), entries)});
  return previous_states_[state] = carry(lowering_.graph, name, Sort::real, entries, Stage::row, starts, first);
}

Value Draws::draw(const Expr& right, const Context& context, Term place, bool level) {
  if (right.type.kind == typed::Type::Kind::density) {
    const Point nowhere{lowering_.real(0), lowering_.flag(false), lowering_.level(0)};
    const Value status = lower_density(lowering_, right, nowhere, context).status;
    const Drawn drawn = draw_from_density(lowering_, right, place, context);
    return derived(level ? drawn.level : drawn.x, {&status});
  }
  const AxisId axis = lowering_.axis(right.type.domains[0], 0);
  const Value p = lowering_.distribution(right, axis, context);
  const std::string name = place.node().text;
  // The draw divides by the total anyway.
  const Term quotient = push_index(p.term);
  const Term weights = quotient.applies(fn::divide) && !quotient.arg(1).has(axis) ? quotient.arg(0) : p.term;
  return derived(labelled(along(fn::categorical::draw, {axis}, {weights, stream_of(place)}), "drawn_" + name), {&p});
}

Term Draws::remember(int input) {
  if (const auto found = remembered_.find(input); found != remembered_.end()) return found->second;
  const Term cells = as_cell(this->input(input));
  const Axes axes = lowering_.dimensions(lowering_.model.inputs[input].type, 0);
  return remembered_[input] =
             call(lowering_.graph, {fn::estimates::remember, {lowering_.column_of(input), cells}, axes});
}

Term Draws::refit() {
  Terms first;
  for (const int input : observed_now_) first.push_back(remember(input));
  return call(lowering_.graph, {fn::io::refit, first});
}

}  // namespace hunch::lower
