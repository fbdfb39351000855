#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "runtime/analysis/simulate/simulate_table.hpp"
#include "runtime/cli/commands.hpp"
#include "runtime/cli/designs.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/cli/reporting.hpp"
#include "runtime/model/error.hpp"
#include "runtime/report/draw/traces.hpp"
#include "runtime/report/pages/reports.hpp"

namespace hunch::cli {
namespace {

std::string describe_draws(const Simulator& simulator, std::span<const Member> cohort) {
  std::vector<std::string> drawn;
  const auto& inputs = simulator.model().info().inputs;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (simulator.origins().drawn[i]) drawn.push_back(inputs[i].name);
  }
  if (drawn.empty()) drawn.emplace_back("nothing");
  long rows = 0;
  for (const Member& member : cohort) rows += simulator.data().rows(member.design);
  return fmt::format("drawing {} for {} subject{}, {} row{}", fmt::join(drawn, ", "), cohort.size(),
                     cohort.size() == 1 ? "" : "s", rows, rows == 1 ? "" : "s");
}

int do_simulate(const Call& call) {
  const std::vector<Model> models = call.models();
  require_one_model(call, models);
  const ParamOptions settings = read_param_options(call, models);
  const auto count = read_subject_count(call);
  const SimulateTableOptions table{
      .threads = read_threads(call), .path = read_output_path(call), .show_progress = !writes_to_terminal(call)};
  const report::TraceChoice choice = read_trace_choice(call, models);
  const Reporter reporter(call);

  const Dataset designs = read_designs(call, models);
  const std::vector<Simulator> simulators = make_simulators(call, models, designs);
  const SubjectParams params(models.front(), settings);
  std::ranges::for_each(params.warnings(), warn);
  const std::vector<Member> cohort = choose_cohort(designs, count, params.subjects());
  std::vector<std::string> names(cohort.size());
  std::ranges::transform(cohort, names.begin(), &Member::name);
  (void)report::subjects_to_show(names, choice);
  say(describe_draws(simulators.front(), cohort));
  write_simulation(simulators.front(), cohort, params, table);
  record_output(call, models, &designs, tables_of(settings));
  if (reporter.wanted()) {
    report::Page page = reporter.page(models, &designs);
    page.fact("Simulation", describe_draws(simulators.front(), cohort));
    report::report_simulation(page, simulators.front(), cohort, params, choice);
    reporter.write(page);
  }
  return 0;
}

}  // namespace

Command simulate_command() {
  return {.name = "simulate",
          .summary = "Draws a data set from a model.",
          .operands = "MODEL",
          .options = design_options() + data_options() + set_option() + params_option() + output_option() +
                     report_options() + trace_options() + seed_option() + threads_option(),
          .examples = {"model.hunch --subjects 20 --rows 200 -o simulated.csv",
                       "model.hunch --data trials.csv --params fits.csv --replay outcome"},
          .action = do_simulate,
          .in_fitter = true};
}

}  // namespace hunch::cli
