#include "compiler/lower/lowering.hpp"

#include <algorithm>
#include <cmath>

#include "compiler/lower/filter.hpp"
#include "compiler/lower/hgf.hpp"
#include "compiler/lower/tables.hpp"

namespace hunch::lower {
namespace {

RowFlags row_flags(ir::Graph& graph, const typed::Model& model, Role role) {
  const auto mark = [&](const char* text, Stage stage = Stage::data, Variation variation = Variation::uniform) {
    return context(graph, text, Sort::flag, stage, variation);
  };
  RowFlags row{.starts_sequence = mark("io.starts_sequence()"),
               .ends_episode = mark("io.ends_episode()"),
               .live = constant(graph, 1, Sort::flag),
               .rescales = constant(graph, 1, Sort::flag)};
  row.starts_episode = model.episodes ? mark("io.starts_episode()") : row.starts_sequence;
  row.starts_sweep = row.ends_episode;
  if (role != Role::estimator) return row;

  // An estimator's lanes are prefixes or whole sequences, so they end on different rows.
  row.live = mark("io.live()", Stage::row, Variation::by_run);
  row.ends_episode = mark("io.ends_episode()", Stage::row, Variation::by_run);
  row.starts_sweep = mark("io.starts_sweep()", Stage::row);
  row.rescales = mark("io.rescales()", Stage::row);
  graph.nodes[row.rescales.id].rare = true;
  graph.nodes[row.ends_episode.id].rare = true;
  if (model.episodes) row.starts_episode = mark("io.starts_episode()", Stage::data, Variation::by_data);
  return row;
}

std::string lower_case(std::string name) {
  for (char& letter : name) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return name;
}

}  // namespace

Lowering::Lowering(const typed::Model& checked, const ModelInfo& description, Sites& messages, Role its_role)
    : model(checked),
      info(description),
      role(its_role),
      structure(checked),
      sites(messages),
      checks(graph, messages, its_role == Role::estimator),
      now(checked.states.size(), -1),
      before(checked.states.size(), -1) {
  graph.origins.push_back({.name = "model"});
  graph.origin = 0;
  row = row_flags(graph, model, role);
  // A short episode is taken to be read once, at its end.
  constexpr int short_episode = 4;
  if (info.episodes_of > 0 && info.episodes_of <= short_episode) graph.reads_per_episode = 1;

  // Axes are stored in the order in which they are made. This one keeps the joint's order as its states step, and
  // puts a table's parents before its target.
  for (const auto kind : {typed::State::Kind::carried, typed::State::Kind::fresh}) {
    for (int s = 0; s < std::ssize(model.states); ++s) {
      const typed::State& state = model.states[s];
      if (state.kind != kind) continue;
      const int size = model.domains[state.domain].size();
      if (state.step) before[s] = graph.add_axis("prev_" + state.name, size);
      now[s] = graph.add_axis(state.name, size);
      if (!state.step) before[s] = now[s];
    }
  }
  constexpr int usual_depths = 6;
  for (int depth = 0; depth < usual_depths; ++depth) {
    for (typed::DomainId domain = 0; domain < std::ssize(model.domains); ++domain) axis(domain, depth);
  }
  moments = graph.add_axis("moment", 2);
}

Lowering::~Lowering() = default;

void Lowering::later(std::function<void()> work) {
  postponed_.emplace_back([this, origin = graph.origin, work = std::move(work)] {
    graph.origin = origin;
    work();
  });
}

void Lowering::finish() {
  for (; !postponed_.empty(); postponed_.pop_front()) postponed_.front()();
  graph.origin = 0;
}

AxisId Lowering::axis(typed::DomainId domain, int depth) {
  const auto [found, added] = axes_.try_emplace({domain, depth});
  if (added) {
    const typed::Domain& levels = model.domains[domain];
    const bool nameless = levels.name.empty() || domain == typed::bool_domain;
    found->second = graph.add_axis(nameless ? "" : lower_case(levels.name), levels.size());
  }
  return found->second;
}

Axes Lowering::dimensions(const typed::Type& type, int depth) {
  if (type.kind == typed::Type::Kind::gaussian) return {moments};
  Axes axes;
  if (type.kind != typed::Type::Kind::real) return axes;
  for (const typed::DomainId domain : type.domains) axes.push_back(axis(domain, depth++));
  return axes;
}

Value Lowering::move_to(Value moved, const typed::Type& type, int from_depth, int to_depth) {
  const Axes from = dimensions(type, from_depth);
  const Axes to = dimensions(type, to_depth);
  moved.term = rename(moved.term, from, to);
  if (moved.log.exists()) moved.log = rename(moved.log, from, to);
  return moved;
}

Axes Lowering::axes_of(const States& states) const {
  Axes axes;
  for (const int state : states) axes.push_back(now[state]);
  return axes;
}

Term Lowering::number_of(Term level, typed::DomainId domain) {
  const std::vector<double>& numbers = model.domains[domain].numbers;
  const double first = numbers.front();
  const double step = numbers.size() > 1 ? numbers[1] - first : 1;
  bool evenly_spaced = first == std::floor(first) && step == std::floor(step);
  for (int i = 0; i < std::ssize(numbers); ++i) evenly_spaced = evenly_spaced && numbers[i] == first + step * i;
  if (evenly_spaced) return first + step * map(fn::number, {level});
  const AxisId along = axis(domain, 0);
  const std::string& name = graph.axes[along].name;
  return index(named(literal(graph, {along}, numbers), name.empty() ? "numbers" : name + "_numbers"), {{along, level}});
}

Term Lowering::place(int first, const Axes& axes) {
  const Term within = position(graph, axes);
  return first == 0 ? within : map(fn::offset, {level(first), within});
}

int Lowering::first_column(int input) const {
  int first = 0;
  for (int i = 0; i < input; ++i) first += static_cast<int>(info.inputs[i].columns.size());
  return first;
}

Term Lowering::sweep() {
  if (role == Role::estimator) return {};
  if (graph.sweep < 0) {
    const Working working(*this, "sweep", {}, "Once the episode is complete, go back over its rows.");
    graph.sweep = call(graph, {.text = "io.sweep_back", .purposes = 0, .guards = {row.ends_episode}}).id;
  }
  return {&graph, graph.sweep};
}

Filter& Lowering::filter(View view) {
  if (!refits_each_row()) view = View::current;
  std::unique_ptr<Filter>& found = filters_[view];
  if (!found) found = std::make_unique<Filter>(*this, view);
  return *found;
}

Tables& Lowering::tables() {
  if (!tables_) tables_ = std::make_unique<Tables>(*this);
  return *tables_;
}

Hgf& Lowering::hgf() {
  if (!hgf_) hgf_ = std::make_unique<Hgf>(*this);
  return *hgf_;
}

bool Lowering::has_real_states() const {
  return !model.states.empty() && model.states.front().kind == typed::State::Kind::real;
}

bool Lowering::refits_each_row() const { return model.estimate && model.estimate->each_row && role != Role::estimator; }

Working::Working(Lowering& lowering, const std::string& name, const Span& span, const std::string& note)
    : graph_(lowering.graph), outer_(lowering.graph.origin) {
  graph_.origin = static_cast<int>(graph_.origins.size());
  graph_.origins.push_back({name, span, note});
}

}  // namespace hunch::lower
