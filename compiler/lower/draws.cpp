#include "compiler/lower/draws.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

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

  Value result = lowering_.recorded_input(input);
  if (declared.distribution) {
    Value drawn = inside({input, Source::task}, [&] {
      return draw(*declared.distribution, {}, place_of_input(input, Source::task),
                  lowering_.dimensions(declared.type, 0));
    });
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

Value Draws::from_model(int input) {
  const typed::Likelihood& observation = lowering_.model.observations[observation_of(input)];
  const InDeclaration scope(lowering_, "drawn_" + observation.name, observation.span);
  const Expr& right = *observation.distribution;
  Value drawn = draw(right, in_truth, place_of_input(input, Source::model));
  if (right.type.kind == typed::Type::Kind::density) return drawn;
  // An observation that depends on earlier ones has to begin somewhere.
  const AxisId axis = lowering_.axis(right.type.domains[0], 0);
  const Term any_level =
      along(fn::categorical::draw, {axis}, {lowering_.real(1), stream(place_of_input(input, Source::model))});
  const Term time = context(lowering_.graph, fn::io::time, Stage::data);
  return choose(!drawn.known && time <= lowering_.state_graph.mentions(right).lag, certain(any_level), drawn);
}

Value Draws::respond(int response, const Value& otherwise) {
  const typed::Likelihood& declared = lowering_.model.responses[response];
  const int input = declared.subject->ref;
  const InDeclaration scope(lowering_, declared);
  const Value when = inside({input, Source::when}, [&] {
    const bool ignored = cycle_breaks_.when_ignored.contains(input);
    return lowering_.condition(ignored ? nullptr : declared.when,
                               {.recorded = cycle_breaks_.when_recorded.contains(input)});
  });
  lowering_.checks.raise(when.faults);
  const Term no_column =
      !context(lowering_.graph, fn::io::has_column, Stage::data, Variation::uniform, {lowering_.column_of(input)});
  const Term filled = lowering_.recorded_input(input).known;
  const Term drawn = cycle_breaks_.when_recorded.contains(input) ? no_column || (when.term && filled)
                                                                 : when.term && (no_column || filled);

  labelled(drawn, declared.name + "_is_due");
  const Value answer = inside({input, Source::response}, [&] {
    return draw(*declared.distribution, {}, place_of_input(input, Source::response));
  });
  lowering_.checks.require(
      answer, declared.distribution->span, fmt::format("the distribution of the response '{}'", declared.name),
      "leave such rows out with `when known(...)`, or say what happens with `if known(...)`", {drawn});
  return choose(drawn, certain(answer.term), otherwise);
}

Term Draws::state(int state) {
  if (const auto found = states_.find(state); found != states_.end()) return found->second;
  const typed::Model& model = lowering_.model;
  const typed::State& declared = model.states[state];
  const InDeclaration scope(lowering_, declared);
  const Term starts = lowering_.row.starts_episode;
  const auto required = [&](const Value& drawn, const Expr& clause, Term applies) {
    lowering_.checks.require(drawn, clause.span, fmt::format("the distribution of the state '{}'", declared.name),
                             "say what happens then, with `if known(...) then ... else ...`",
                             {any_by_model() && applies});
    return drawn.term;
  };
  const bool fresh = declared.kind == typed::State::Kind::fresh;
  const Term first = required(draw(*declared.start, in_truth, place_of_state(state, false)), *declared.start,
                              fresh ? lowering_.flag(true) : starts);
  if (fresh) return states_[state] = named(first, "true_" + declared.name);

  const bool is_real = declared.kind == typed::State::Kind::real;
  const Term last = is_real ? carry(lowering_.graph, "true_" + declared.name, Sort::real, {}, Stage::row, starts, first)
                            : previous_state(state);
  Term now = last;
  if (declared.step && is_real) {
    const Term v = required(lowering_.value(*declared.step, in_truth), *declared.step, lowering_.flag(true));
    // A real state starts from a normal density, and diffuses by one.
    now = Density{declared.start->family(), {last, exp(0.5 * v)}}.draw(stream(place_of_state(state, true)));
  } else if (declared.step) {
    now = required(draw(*declared.step, in_truth, place_of_state(state, true)), *declared.step, !starts);
  }
  if (!is_real) now = select(starts, first, now);
  assign(last, now);
  return states_[state] = named(now, "true_" + declared.name);
}

Term Draws::previous_state(int state) {
  Term& slot = previous_states_[state];
  if (!slot.exists())
    slot = carry(lowering_.graph, "true_" + lowering_.model.states[state].name, Sort::level, {}, Stage::row);
  return slot;
}

Term Draws::stream(Term place, const Axes& entries, int first) {
  Terms args{place};
  if (first != 0) args.push_back(lowering_.level(first));
  return read(lowering_.graph, {fn::io::stream, entries, args, Stage::row, Variation::by_run});
}

Value Draws::draw(const Expr& right, const Context& context, Term place, const Axes& entries) {
  if (right.type.kind == typed::Type::Kind::density) {
    const Density density = lower_density(lowering_, right, context);
    return derived(draw_from(density, place, entries), {&density.status});
  }
  const AxisId axis = lowering_.axis(right.type.domains[0], 0);
  const Value p = lowering_.distribution(right, axis, context);
  const std::string name = place.node().text;
  // The draw divides by the total anyway.
  const Term quotient = push_index(p.term);
  const Term weights = quotient.applies(fn::divide) && !quotient.arg(1).has(axis) ? quotient.arg(0) : p.term;
  return derived(labelled(along(fn::categorical::draw, {axis}, {weights, stream(place)}), "drawn_" + name), {&p});
}

Term Draws::draw_from(Density density, Term place, const Axes& entries) {
  for (auto axis = density.mixed.begin(); axis != density.mixed.end(); ++axis) {
    const Term marginal = sum(density.weights, ir::unite(Axes(axis + 1, density.mixed.end()), {}));
    const Term source = stream(place, {}, 1 + static_cast<int>(axis - density.mixed.begin()));
    const ir::Substitution picked{{*axis, along(fn::categorical::draw, {*axis}, {marginal, source})}};
    density.weights = index(density.weights, picked);
    for (Term& argument : density.arguments) argument = index(argument, picked);
  }
  return density.draw(stream(place, entries));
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
