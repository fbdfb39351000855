#include <fmt/format.h>

#include <algorithm>

#include "runtime/analysis/run/run_table.hpp"
#include "runtime/cli/commands.hpp"
#include "runtime/cli/job.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/cli/reporting.hpp"
#include "runtime/report/pages/run_report.hpp"
#include "runtime/report/pages/summary_report.hpp"

namespace hunch::cli {
namespace {

int do_run(const Call& call) {
  const std::vector<Model> models = call.models();
  const ParamOptions settings = read_param_options(call, models);
  RunTableOptions table{.purpose = call.has("--summary") ? Purpose::summaries : Purpose::readouts,
                        .axes = settings.grid,
                        .threads = read_threads(call),
                        .path = read_output_path(call),
                        .show_progress = !writes_to_terminal(call)};
  (void)read_seed(call);
  const report::TraceChoice choice = read_trace_choice(call, models);
  const Reporter reporter(call);
  for (const Model& model : models) prepare_to_run(model, Grid(model.info(), settings.grid), table.purpose);

  const Dataset data = take_shard(call, read_data(call, models));
  const std::vector<Binding> bindings = bind_models(data, models);
  std::vector<Runner> runners;
  for (std::size_t i = 0; i < models.size(); ++i) {
    const SubjectParams params(models[i], settings);
    std::ranges::for_each(params.warnings(), warn);
    runners.emplace_back(models[i], run_subjects(data, bindings[i], params), Grid(models[i].info(), settings.grid),
                         RunOptions{table.purpose, table.threads});
    if (table.purpose == Purpose::readouts && models[i].info().readouts.empty()) {
      warn(fmt::format("model '{}' has no readout; declare one, or add --summary", models[i].info().name));
    }
  }
  std::optional<report::RunReport> rows;
  std::optional<report::SummaryReport> summaries;
  if (reporter.wanted() && table.purpose == Purpose::readouts) {
    rows.emplace(runners, settings.grid, choice);
    table.watch_readouts = [&](std::size_t model, const Readouts& lines) { rows->add(model, lines); };
  } else if (reporter.wanted()) {
    summaries.emplace(runners, settings.grid);
    table.watch_summaries = [&](std::size_t model, const RunSummary& run) { summaries->add(model, run); };
  }
  const std::vector<std::string> warnings = write_runs(std::move(runners), data, table);
  record_output(call, models, &data, tables_of(settings));
  std::ranges::for_each(warnings, warn);
  if (reporter.wanted()) {
    report::Page page = reporter.page(models, &data);
    if (rows) rows->draw(page);
    if (summaries) summaries->draw(page);
    reporter.write(page);
  }
  return 0;
}

}  // namespace

Command run_command() {
  const Options own{{"--summary", Option::Takes::nothing, "", "A row per subject: log likelihood and summaries."}};
  return {.name = "run",
          .summary = "Gives each model's readouts, row by row.",
          .operands = "MODEL...",
          .options = data_options() + own + set_option() + params_option() + grid_option() + keep_option() +
                     output_option() + report_options() + trace_options() + seed_option() + threads_option() +
                     shard_option(),
          .examples = {"model.hunch --data trials.csv --keep block -o readouts.csv",
                       "model.hunch --data trials.csv --params fits.csv",
                       "model.hunch --data trials.csv --summary --grid tau=0:1:11"},
          .action = do_run,
          .in_fitter = true};
}

}  // namespace hunch::cli
