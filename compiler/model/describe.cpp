#include "compiler/model/describe.hpp"

#include <algorithm>

#include "compiler/model/dependence.hpp"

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
  using enum PriorInfo::Family;
  switch (prior.density) {
    case Op::normal: return {normal, prior.first, prior.second};
    case Op::lognormal: return {lognormal, prior.first, prior.second};
    case Op::beta: return {beta, prior.first, prior.second};
    case Op::gamma: return {gamma, prior.first, prior.second};
    default: return {uniform, prior.first, prior.second};
  }
}

/// What `run` and `fit` compute besides the observer.
std::vector<ExprPtr> results_of(const typed::Model& model) {
  std::vector<ExprPtr> results;
  for (const typed::Likelihood& response : model.responses)
    results.insert(results.end(), {response.subject, response.distribution, response.when});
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

std::vector<ParamInfo> describe_params(const typed::Model& model, const Dependence& graph) {
  std::vector<ExprPtr> spreads;
  for (const typed::Likelihood& response : model.responses) {
    const typed::Expr* density = response.distribution.get();
    if (density->op == Op::forecast_observation) density = model.observations[density->ref].distribution.get();
    if (density->op == Op::normal || density->op == Op::lognormal) spreads.push_back(density->args[1]);
  }
  const std::vector<int> in_spreads = indices_of(graph.reach({}, spreads), Part::param);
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
                        .response_sd = std::ranges::binary_search(in_spreads, i)});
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
  info.can_simulate = !model.estimate || model.estimate->each_row;
  info.inputs = describe_inputs(model, graph, info.can_simulate);
  info.params = describe_params(model, graph);
  for (const typed::Likelihood& response : model.responses) {
    info.responses.push_back({response.subject->ref,
                              indices_of(graph.reach({}, {response.distribution}), Part::input, true),
                              indices_of(graph.reach({}, {response.distribution, response.when}), Part::input)});
  }
  for (const typed::Output& readout : model.readouts) {
    const typed::Type& type = model.lets[readout.let].type;
    for (std::string& name : check::entry_names(model, readout.name, type)) {
      info.readouts.push_back({std::move(name), readout.name, levels_of(model, type)});
    }
  }
  for (const typed::Output& summary : model.summaries) info.summaries.push_back(summary.name);
  for (const typed::State& state : model.states) {
    info.states.push_back({state.name,
                           state.kind == typed::State::Kind::real ? Levels() : levels_of(model.domains[state.domain]),
                           state.kind == typed::State::Kind::fresh});
  }
  info.reset_by = model.reset_by;
  if (model.episodes) {
    info.episodes_by = model.episodes->column;
    info.episodes_of = model.episodes->length;
  }
  return info;
}

}  // namespace hunch
