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

ir::Program optimised(Lowering& lowering, ir::Purposes purposes, Bulk bulk) {
  ir::Program program{std::move(lowering.graph), purposes, bulk};
  infer(program.graph);
  find_purposes(program);
  find_guards(program);
  choose_storage(program);
  if (lowering.role == Role::observer) form_blocks(program);
  refuse_large_arrays(program, lowering.model);
  schedule(program);
  divide(program);
  return program;
}

ir::Program plan_simulator(const typed::Model& model, ModelInfo& info, lower::Sites& sites,
                           const std::vector<int>& observed_now, Bulk bulk) {
  lower::CycleBreaks cycle_breaks;
  while (true) {
    Lowering lowering(model, info, sites, Role::simulator);
    lower::Draws story(lowering, cycle_breaks, observed_now);
    try {
      lower_simulator(lowering, story);
    } catch (const lower::Circular&) {
      continue;
    }
    for (int i = 0; i < std::ssize(info.inputs); ++i) info.inputs[i].drawn_by_model = story.observation_of(i) >= 0;
    return optimised(lowering, ir::only(kernel::Purpose::simulate), bulk);
  }
}

}  // namespace

Plan make_plan(const typed::Model& model, Bulk bulk) {
  Plan plan{describe(model)};
  lower::Sites sites;

  Lowering observer(model, plan.info, sites, Role::observer);
  lower_observer(observer);
  plan.observer = optimised(observer, ir::every_purpose & ~ir::only(kernel::Purpose::simulate), bulk);

  std::vector<int> observed_now;
  if (model.estimate) {
    Lowering estimator(model, plan.info, sites, Role::estimator);
    observed_now = lower_estimator(estimator);
    plan.estimator = optimised(estimator, ir::only(kernel::Purpose::loglik), bulk);
  }
  if (plan.info.can_simulate) plan.simulator = plan_simulator(model, plan.info, sites, observed_now, bulk);
  plan.info.sites = sites.list();
  return plan;
}

}  // namespace hunch
