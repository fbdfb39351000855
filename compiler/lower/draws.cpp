#include "compiler/lower/draws.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace hunch::lower {
namespace {

/// The places in a model that draw: three for each input, and then two for each state.
int input_site(int input, int source) { return 3 * input + source; }
int state_site(const typed::Model& model, int state, bool step) {
  return input_site(static_cast<int>(model.inputs.size()), 0) + 2 * state + (step ? 1 : 0);
}

constexpr Context in_truth{.truth = true};

}  // namespace

Term as_cell(const Value& value) {
  return select(value.known, value.term.node().sort == Sort::level ? map(fn::number, {value.term}) : value.term,
                not_a_number);
}

Draws::Draws(Lowering& lowering, CycleBreaks& cycle_breaks, std::vector<int> observed_now)
    : lowering_(lowering), cycle_breaks_(cycle_breaks), observed_now_(std::move(observed_now)) {
  lowering.story = this;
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

Term Draws::has_origin(int input, const char* origin) {
  return context(lowering_.graph, fmt::format("io.comes_from({}, InputSource::{})", input, origin), Sort::flag,
                 Stage::params);
}

Term Draws::any_by_model() {
  Term any = lowering_.flag(false);
  for (int input = 0; input < std::ssize(lowering_.model.inputs); ++input) {
    if (observation_of(input) >= 0) any = any || has_origin(input, "model");
  }
  return named(any, "states_are_drawn");
}

Value Draws::input(int input) {
  if (const auto found = inputs_.find(input); found != inputs_.end()) return found->second;
  if (std::ranges::count(drawing_, input, &Frame::input) > 0) concede(input);
  const typed::Model& model = lowering_.model;
  const typed::Input& declared = model.inputs[input];
  const Working working(lowering_, declared);

  Value result = lowering_.recorded_input(input);
  if (declared.distribution) {
    Value drawn = inside({input, Source::task}, [&] {
      return draw(*declared.distribution, {}, input_site(input, 0), lowering_.dimensions(declared.type, 0));
    });
    result = choose(has_origin(input, "task"), drawn, result);
  }
  if (observation_of(input) >= 0) {
    result =
        choose(has_origin(input, "model"), inside({input, Source::model}, [&] { return from_model(input); }), result);
  }
  for (int r = 0; r < std::ssize(model.responses); ++r) {
    if (model.responses[r].subject->ref == input) result = respond(r, result);
  }
  lowering_.checks.raise(result.faults);
  return inputs_[input] = {named(result.term, "drawn_" + declared.name),
                           named(result.known, "drawn_" + declared.name + "_known")};
}

Value Draws::from_model(int input) {
  const Expr& right = *lowering_.model.observations[observation_of(input)].distribution;
  Value drawn = draw(right, in_truth, input_site(input, 1));
  if (right.type.kind == typed::Type::Kind::density) return drawn;
  // An observation that depends on earlier ones has to begin somewhere.
  const AxisId axis = lowering_.axis(right.type.domains[0], 0);
  const Term any_level = reduce(fn::pick, lowering_.real(1), {axis}, {noise("io.uniform", input_site(input, 1), {})});
  const Term time = context(lowering_.graph, "io.time()", Sort::real, Stage::data);
  return choose(!drawn.known && time <= lowering_.structure.mentions(right).lag, certain(any_level), drawn);
}

Value Draws::respond(int response, const Value& otherwise) {
  const typed::Likelihood& declared = lowering_.model.responses[response];
  const int input = declared.subject->ref;
  const Working working(lowering_, declared);
  const Value when = inside({input, Source::when}, [&] {
    const bool ignored = cycle_breaks_.when_ignored.contains(input);
    return lowering_.condition(ignored ? nullptr : declared.when,
                               {.recorded = cycle_breaks_.when_recorded.contains(input)});
  });
  lowering_.checks.raise(when.faults);
  const int column = lowering_.first_column(input);
  const Term no_column = !context(lowering_.graph, fmt::format("io.has_column({})", column), Sort::flag, Stage::data);
  const Term filled = lowering_.recorded_input(input).known;
  const Term drawn = cycle_breaks_.when_recorded.contains(input) ? no_column || (when.term && filled)
                                                                 : when.term && (no_column || filled);

  const Value answer =
      inside({input, Source::response}, [&] { return draw(*declared.distribution, {}, input_site(input, 2)); });
  lowering_.checks.require(
      answer, declared.distribution->span, fmt::format("the distribution of the response '{}'", declared.name),
      "leave such rows out with `when known(...)`, or say what happens with `if known(...)`", {drawn});
  return choose(drawn, certain(answer.term), otherwise);
}

Term Draws::state(int state) {
  if (const auto found = states_.find(state); found != states_.end()) return found->second;
  const typed::Model& model = lowering_.model;
  const typed::State& declared = model.states[state];
  const Working working(lowering_, declared);
  const Term starts = lowering_.row.starts_episode;
  const auto required = [&](const Value& drawn, const Expr& clause, Term applies) {
    lowering_.checks.require(drawn, clause.span, fmt::format("the distribution of the state '{}'", declared.name),
                             "say what happens then, with `if known(...) then ... else ...`",
                             {any_by_model() && applies});
    return drawn.term;
  };
  const bool fresh = declared.kind == typed::State::Kind::fresh;
  const Term first = required(draw(*declared.start, in_truth, state_site(model, state, false)), *declared.start,
                              fresh ? lowering_.flag(true) : starts);
  if (fresh) return states_[state] = named(first, "true_" + declared.name);

  const Term last =
      carry(lowering_.graph, "last_true_" + declared.name, first.node().sort, {}, Stage::row, starts, first);
  Term now = last;
  if (declared.step && declared.kind == typed::State::Kind::real) {
    const Term v = required(lowering_.value(*declared.step, in_truth), *declared.step, lowering_.flag(true));
    now = last + exp(0.5 * v) * noise("io.normal", state_site(model, state, true), {});
  } else if (declared.step) {
    now = select(starts, last,
                 required(draw(*declared.step, in_truth, state_site(model, state, true)), *declared.step, !starts));
  }
  assign(last, now);
  return states_[state] = named(now, "true_" + declared.name);
}

Term Draws::noise(const char* text, int site, const Axes& entries, const Terms& arguments) {
  Terms all{lowering_.level(site), lowering_.place(0, entries)};
  all.insert(all.end(), arguments.begin(), arguments.end());
  return read(lowering_.graph, text, all, Stage::row, Variation::by_run);
}

Value Draws::draw(const Expr& right, const Context& context, int site, const Axes& entries) {
  if (right.type.kind == typed::Type::Kind::density) {
    const Density density = lower_density(lowering_, right, context);
    return derived(draw_from(density, site, entries), {&density.status});
  }
  const AxisId axis = lowering_.axis(right.type.domains[0], 0);
  const Value p = lowering_.distribution(right, axis, context);
  return derived(reduce(fn::pick, p.term, {axis}, {noise("io.uniform", site, {})}), {&p});
}

Term Draws::draw_from(Density density, int site, const Axes& entries) {
  for (auto axis = density.mixed.begin(); axis != density.mixed.end(); ++axis) {
    const Term entry = lowering_.level(1 + static_cast<int>(axis - density.mixed.begin()));
    const Term uniform =
        read(lowering_.graph, "io.uniform", {lowering_.level(site), entry}, Stage::row, Variation::by_run);
    const Term marginal = sum(density.weights, ir::unite(Axes(axis + 1, density.mixed.end()), {}));
    const ir::Substitution picked{{*axis, reduce(fn::pick, marginal, {*axis}, {uniform})}};
    for (Term* part : {&density.weights, &density.first, &density.second}) *part = index(*part, picked);
  }
  const Term a = density.first;
  const Term b = density.second;
  switch (density.family) {
    case Op::normal: return a + b * noise("io.normal", site, entries);
    case Op::lognormal: return exp(a + b * noise("io.normal", site, entries));
    case Op::beta: return noise("io.beta", site, entries, {a, b});
    case Op::gamma: return noise("io.gamma", site, entries, {a}) / b;
    default: return a + (b - a) * noise("io.uniform", site, entries);
  }
}

Term Draws::remember(int input) {
  if (const auto found = remembered_.find(input); found != remembered_.end()) return found->second;
  const Term cells = as_cell(this->input(input));
  const Axes axes = lowering_.dimensions(lowering_.model.inputs[input].type, 0);
  const Term at = lowering_.place(lowering_.first_column(input), axes);
  return remembered_[input] = call(lowering_.graph, {.text = "io.remember", .args = {at, cells}});
}

Term Draws::refit() {
  Terms first;
  for (const int input : observed_now_) first.push_back(remember(input));
  return call(lowering_.graph, {.text = "io.refit", .args = first});
}

}  // namespace hunch::lower
