#include "compiler/passes/plan.hpp"

#include <algorithm>
#include <cmath>

#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/diagnostics/limits.hpp"
#include "compiler/lower/programs.hpp"
#include "compiler/model/describe.hpp"
#include "compiler/passes/reverse.hpp"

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

ir::Program optimised(Lowering& lowering, ir::Purposes purposes, Division division,
                      std::optional<double> least_saving = {}) {
  ir::Program program{std::move(lowering.graph), purposes, division};
  infer(program.graph);
  find_purposes(program);
  if (least_saving) compress_tangents(program, *least_saving);
  find_guards(program);
  choose_storage(program);
  refuse_large_arrays(program, lowering.model);
  schedule(program);
  divide(program);
  lay_out_rows(program);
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

/// Of a gradient, for one row, roughly in multiplications.
double work_of(const ir::Program& program, const ModelInfo& info, bool with_tangents) {
  constexpr int usual_episode = 8;
  const ir::Graph& graph = program.graph;
  const auto waits = [&](ir::Guard guard) {
    return guard.or_else.flag < 0 && guard.test.holds && graph[guard.test.flag].function == &ir::fn::io::ends_episode;
  };
  double work = 0;
  for (ir::NodeId id = 0; id < program.size(); ++id) {
    const ir::Node& node = graph[id];
    const ir::Placement& placement = program.placements[id];
    if ((placement.purposes & kernel::for_gradient) == 0 || node.op < ir::Op::map || node.op == ir::Op::index) continue;
    double cost = node.function != nullptr ? node.function->cost : 1;
    if (with_tangents) cost += graph.derivatives_of(node) * (node.function == &ir::fn::multiply ? 2 : 1);
    if (placement.storage == ir::Storage::tape) cost += 2;
    if (node.stage == ir::Stage::episode || node.stage == ir::Stage::reverse_end ||
        std::ranges::any_of(placement.guards, waits))
      cost /= info.episodes_of > 0 ? info.episodes_of : usual_episode;
    work += cost * graph.visits(node) * rate_of(node.stage);
  }
  return work;
}

std::optional<ir::Program> plan_reverse_mode(const typed::Model& model, const Plan& plan, lower::SiteList& sites,
                                             Division division, Derivatives derivatives) {
  if (derivatives == Derivatives::forward || model.responses.empty()) return std::nullopt;
  const double passes = std::ceil(static_cast<double>(plan.info.params.size()) / ir::tangents_per_pass);
  const double forward = passes * work_of(plan.observer, plan.info, true);
  // Reverse mode does each operation about three times.
  if (derivatives == Derivatives::cheapest && forward < 3 * work_of(plan.observer, plan.info, false))
    return std::nullopt;
  Lowering lowering(model, plan.info, sites, Role::observer);
  lower_observer(lowering);
  if (!ir::add_adjoints(lowering.graph)) return std::nullopt;
  ir::Program reversed = optimised(lowering, kernel::for_gradient, division);
  // Reversing a sweep makes the build half as long again, which a small gain would not repay.
  const double least_gain = reversed.graph.sweep >= 0 ? 1.25 : 1;
  const bool pays = derivatives == Derivatives::reverse || least_gain * work_of(reversed, plan.info, false) < forward;
  return pays ? std::optional(std::move(reversed)) : std::nullopt;
}

}  // namespace

Plan make_plan(const typed::Model& model, Division division, Derivatives derivatives) {
  Plan plan{describe(model)};
  lower::SiteList sites;

  const auto plan_observer = [&](std::optional<double> least_saving) {
    Lowering observer(model, plan.info, sites, Role::observer);
    lower_observer(observer);
    plan.info.looks_ahead = observer.looks_ahead;
    plan.observer =
        optimised(observer, ir::every_purpose & ~ir::only(kernel::Purpose::simulate), division, least_saving);
  };
  // A smaller saving is not worth the longer code.
  constexpr double worth_compressing = 8;
  plan_observer(derivatives == Derivatives::forward ? -HUGE_VAL : worth_compressing);
  plan.gradient = plan_reverse_mode(model, plan, sites, division, derivatives);
  const auto is_moved = [](const ir::Node& node) { return node.moved_from != 0; };
  if (plan.gradient && std::ranges::any_of(plan.observer.graph.nodes, is_moved)) plan_observer(std::nullopt);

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
  if (plan.gradient) text += "gradient of " + plan.info.name + "\n" + print(*plan.gradient);
  if (plan.estimator) text += "estimator of " + plan.info.name + "\n" + print(*plan.estimator);
  if (plan.simulator) text += "simulator of " + plan.info.name + "\n" + print(*plan.simulator);
  return text;
}

}  // namespace hunch
