#include "compiler/model/describe.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "compiler/model/dependence.hpp"
#include "compiler/model/mentions.hpp"

namespace hunch {
namespace {

using check::Dependence;
using Part = Dependence::Part;
using typed::ExprPtr;
using typed::Op;

Levels levels_of(const typed::Domain& domain) { return {domain.names, domain.numbers, domain.labelled}; }

Levels levels_of(const typed::Model& model, const typed::Type& type) {
  return check::is_level(type) ? levels_of(model.domains[type.domains[0]]) : Levels();
}

PriorInfo describe_prior(const typed::Prior& prior) {
  const std::vector<double>& given = prior.arguments;
  const PriorInfo::Family family = prior.family->as_prior->family;
  return given.size() == 2 ? PriorInfo{family, given[0], given[1]}
                           : PriorInfo{family, given[0], given[1], given[2], given[3]};
}

/// What `run` and `fit` compute besides the observer.
std::vector<ExprPtr> results_of(const typed::Model& model) {
  std::vector<ExprPtr> results;
  for (const typed::Likelihood& response : model.responses)
    results.insert(results.end(), {response.subject, response.distribution, response.when});
  for (const typed::Requirement& requirement : model.requirements) results.push_back(requirement.condition);
  for (const auto* outputs : {&model.readouts, &model.summaries}) {
    for (const typed::Output& output : *outputs) results.push_back(model.lets[output.let].body);
  }
  return results;
}

std::vector<InputInfo> describe_inputs(const typed::Model& model, const Dependence& graph, bool can_simulate) {
  std::vector<InputInfo> inputs;
  for (const typed::Input& input : model.inputs) {
    InputInfo& info = inputs.emplace_back();
    info.name = input.name;
    info.columns = check::entry_names(model, input.column, input.type);
    info.levels = levels_of(model, input.type);
    info.has_task = input.distribution != nullptr;
    info.task_reads = indices_of(graph.reach({}, {input.distribution}), Part::input);
    info.has_formula = input.formula != nullptr;
    info.formula_reads = indices_of(graph.reach({}, {input.formula}), Part::input);
  }
  std::vector<Dependence::Node> observer = graph.observer();
  const std::vector<Dependence::Step> in_use = graph.reach(observer, results_of(model));
  for (const int input : indices_of(in_use, Part::input)) inputs[input].read = true;
  for (const int memory : indices_of(in_use, Part::memory)) observer.push_back({Part::memory, memory});
  for (const int input : indices_of(graph.reach(observer), Part::input)) inputs[input].read_by_observer = true;
  for (const typed::Likelihood& observation : model.observations) {
    if (observation.subject->op != Op::input || !can_simulate) continue;
    InputInfo& info = inputs[observation.subject->ref];
    info.drawn_by_model = true;
    info.model_reads = indices_of(graph.reach({}, {observation.distribution, observation.when}), Part::input);
  }
  return inputs;
}

/// The parts of expressions that go into a jump, and the arguments of lets that do.
struct Jumps {
  std::vector<ExprPtr> parts;
  std::set<int> locals;

  void add_within(const typed::Model& model, const ExprPtr& expr) {
    if (!expr) return;
    constexpr std::array jumping{Op::floor,         Op::round,  Op::less,    Op::less_equal, Op::greater,
                                 Op::greater_equal, Op::argmax, Op::viterbi, Op::level_of};
    if (std::ranges::count(jumping, expr->op) > 0) add(expr);
    for (std::size_t i = 0; i < expr->args.size(); ++i) {
      if (expr->op == Op::let && locals.contains(model.lets[expr->ref].arguments.at(i))) add(expr->args[i]);
      add_within(model, expr->args[i]);
    }
  }

  void add(const ExprPtr& expr) {
    parts.push_back(expr);
    check::for_each_part(expr, [&](const typed::Expr& part) {
      if (part.op == Op::local) locals.insert(part.ref);
    });
  }
};

std::vector<ExprPtr> clauses_in(const typed::Model& model, Dependence::Node node) {
  const int i = node.index;
  switch (node.part) {
    case Part::let: return {model.lets[i].body};
    case Part::memory: return {model.memories[i].start, model.memories[i].step};
    case Part::memory_start: return {model.memories[i].start};
    case Part::table: return {model.tables[i].values};
    case Part::learning: return {model.tables[i].rate, model.tables[i].retain, model.tables[i].toward};
    case Part::state: return {model.states[i].start, model.states[i].step, model.states[i].drift};
    case Part::prediction: return {model.observations[i].distribution};
    case Part::observation: return {model.observations[i].when, model.observations[i].weight};
    case Part::response: return {model.responses[i].distribution};
    default: return {};
  }
}

/// The parameters that reach a response through a jump.
std::vector<int> stepped_params(const typed::Model& model, const Dependence& graph) {
  std::vector<Dependence::Node> responses(model.responses.size());
  for (int i = 0; i < std::ssize(responses); ++i) responses[i] = {Part::response, i};
  const std::vector<Dependence::Step> in_use = graph.reach(responses);
  Jumps jumps;
  std::size_t known = 0;
  do {
    known = jumps.locals.size();
    jumps.parts.clear();
    for (const Dependence::Step& step : in_use) {
      for (const ExprPtr& clause : clauses_in(model, step.node)) jumps.add_within(model, clause);
    }
  } while (jumps.locals.size() > known);
  return indices_of(graph.reach({}, jumps.parts), Part::param);
}

void add_spreads(const typed::Model& model, const ExprPtr& right, std::vector<ExprPtr>& spreads) {
  check::for_each_part(right, [&](const typed::Expr& part) {
    if (part.op == Op::forecast_observation && part.type.kind == typed::Type::Kind::density)
      add_spreads(model, model.observations[part.ref].distribution, spreads);
    for (std::size_t i = 0; part.family() != nullptr && i < part.args.size(); ++i) {
      if (part.family()->arguments[i].is_spread) spreads.push_back(part.args[i]);
    }
  });
}

std::vector<ParamInfo> describe_params(const typed::Model& model, const Dependence& graph) {
  std::vector<ExprPtr> spreads;
  for (const typed::Likelihood& response : model.responses) add_spreads(model, response.distribution, spreads);
  const std::vector<int> in_spreads = indices_of(graph.reach({}, spreads), Part::param);
  std::vector<ExprPtr> tasks;
  for (const typed::Input& input : model.inputs) tasks.push_back(input.distribution);
  const std::vector<int> in_tasks = indices_of(graph.reach({}, tasks), Part::param);
  const std::vector<int> stepped = stepped_params(model, graph);
  const std::vector<bool> free = graph.free_params();
  std::vector<ParamInfo> params;
  for (int i = 0; i < std::ssize(model.params); ++i) {
    const typed::Param& param = model.params[i];
    const std::vector<std::string> names = check::entry_names(model, param.name, param.type);
    for (std::size_t k = 0; k < names.size(); ++k) {
      params.push_back({.name = names[k],
                        .declared = param.name,
                        .lower = param.lower[k],
                        .upper = param.upper[k],
                        .value = param.value[k],
                        .prior = param.prior ? std::optional(describe_prior(*param.prior)) : std::nullopt,
                        .free = free[i],
                        .response_sd = std::ranges::binary_search(in_spreads, i),
                        .stepped = std::ranges::binary_search(stepped, i),
                        .in_task = std::ranges::binary_search(in_tasks, i)});
      if (param.concentration.empty()) continue;
      const std::size_t row_length = model.domains[param.type.domains.back()].size();
      params.back().simplex = static_cast<int>(params.size() - 1 - k % row_length);
      params.back().concentration = param.concentration[k];
      const auto row = std::span(param.value).subspan(k - k % row_length, row_length);
      const bool has_choice = std::ranges::count(row, 0.0) + 1 < std::ssize(row);
      if (param.value[k] == 0 || !has_choice) params.back().lower = params.back().upper = param.value[k];
    }
  }
  return params;
}

}  // namespace

ModelInfo describe(const typed::Model& model) {
  const Dependence graph(model);
  ModelInfo info;
  info.name = model.name;
  for (const auto& source : model.sources) info.sources.push_back({source->path, source->text});
  info.has_estimate = model.estimate.has_value();
  info.can_simulate =
      (!model.estimate || model.estimate->each_row) && std::ranges::none_of(model.responses, &typed::Likelihood::leaks);
  info.inputs = describe_inputs(model, graph, info.can_simulate);
  info.params = describe_params(model, graph);
  for (const typed::Likelihood& response : model.responses) {
    bool is_angle = false;
    check::for_each_part(response.distribution, [&](const typed::Expr& part) {
      is_angle = is_angle || (part.family() != nullptr && part.family()->is_of_angles);
    });
    info.responses.push_back({response.subject->ref,
                              indices_of(graph.reach({}, {response.distribution}), Part::input, true),
                              indices_of(graph.reach({}, {response.distribution, response.when}), Part::input),
                              response.partner, response.leaks, is_angle});
  }
  for (const typed::Output& readout : model.readouts) {
    const typed::Type& type = model.lets[readout.let].type;
    for (std::string& name : check::entry_names(model, readout.name, type)) {
      info.readouts.push_back({std::move(name), readout.name, levels_of(model, type)});
    }
  }
  for (const typed::Output& summary : model.summaries) info.summaries.push_back(summary.name);
  for (const typed::State& state : model.states) {
    for (std::string& name : check::entry_names(model, state.name, state.type))
      info.states.push_back({std::move(name), levels_of(model, state.type), state.kind == typed::State::Kind::fresh});
  }
  info.reset_by = model.reset_by;
  info.separate_by = model.separate_by;
  if (model.episodes) {
    info.episodes_by = model.episodes->column;
    info.episodes_of = model.episodes->length;
  }
  return info;
}

}  // namespace hunch
