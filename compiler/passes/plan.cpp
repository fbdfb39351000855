#include "compiler/passes/plan.hpp"

#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/diagnostics/limits.hpp"
#include "compiler/lower/programs.hpp"
#include "compiler/model/describe.hpp"

namespace hunch {
namespace {

using lower::Lowering;
using lower::Role;

void refuse_large_arrays(const ir::Program& program, const typed::Model& model) {
  const ir::Graph& graph = program.graph;
  for (ir::NodeId id = 0; id < program.size(); ++id) {
    const double cells = graph.cells(graph[id].axes);
    if (program.placements[id].storage == ir::Storage::none || cells <= limits::working_cells) continue;
    Span span = graph.origins[graph[id].origin].span;
    if (!span.source) span = model.states.empty() ? Span{model.sources.front()} : model.states.front().span;
    Diagnostic(Code::limit, span, "computing this takes an array of {:.0f} cells, and the limit is {}", cells,
               limits::working_cells)
        .hint("use fewer levels, or let each clause mention fewer states")
        .raise();
  }
}

ir::Program optimised(Lowering& lowering, ir::Purposes purposes, Division division) {
  ir::Program program{std::move(lowering.graph), purposes, division};
  infer(program.graph);
  find_purposes(program);
  find_guards(program);
  choose_storage(program);
  refuse_large_arrays(program, lowering.model);
  schedule(program);
  divide(program);
  return program;
}

ir::Program plan_simulator(const typed::Model& model, ModelInfo& info, lower::SiteList& sites,
                           const std::vector<int>& observed_now, Division division) {
  lower::CycleBreaks cycle_breaks;
  while (true) {
    Lowering lowering(model, info, sites, Role::simulator);
    lower::Draws draws(lowering, cycle_breaks, observed_now);
    try {
      lower_simulator(lowering, draws);
    } catch (const lower::Circular&) {
      continue;
    }
    for (int i = 0; i < std::ssize(info.inputs); ++i) info.inputs[i].drawn_by_model = draws.observation_of(i) >= 0;
    return optimised(lowering, ir::only(kernel::Purpose::simulate), division);
  }
}

}  // namespace

Plan make_plan(const typed::Model& model, Division division) {
  Plan plan{describe(model)};
  lower::SiteList sites;

  Lowering observer(model, plan.info, sites, Role::observer);
  lower_observer(observer);
  plan.info.looks_ahead = observer.looks_ahead;
  plan.observer = optimised(observer, ir::every_purpose & ~ir::only(kernel::Purpose::simulate), division);

  std::vector<int> observed_now;
  if (model.estimate) {
    Lowering estimator(model, plan.info, sites, Role::estimator);
    observed_now = lower_estimator(estimator);
    plan.estimator = optimised(estimator, ir::only(kernel::Purpose::loglik), division);
  }
  if (plan.info.can_simulate) plan.simulator = plan_simulator(model, plan.info, sites, observed_now, division);
  plan.info.sites = sites.sites;
  return plan;
}

std::string print(const Plan& plan) {
  std::string text = "observer of " + plan.info.name + "\n" + print(plan.observer);
  if (plan.estimator) text += "estimator of " + plan.info.name + "\n" + print(*plan.estimator);
  if (plan.simulator) text += "simulator of " + plan.info.name + "\n" + print(*plan.simulator);
  return text;
}

}  // namespace hunch
