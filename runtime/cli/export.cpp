#include "runtime/analysis/export/export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "runtime/analysis/regress/regress.hpp"
#include "runtime/cli/commands.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/cli/reporting.hpp"
#include "runtime/data/output/writer.hpp"
#include "runtime/model/error.hpp"
#include "runtime/report/pages/export_report.hpp"

namespace hunch::cli {
namespace {

Options exporting_options() {
  using Takes = Option::Takes;
  return {
      {"--readout", Takes::repeated, "NAME[,NAME]", "The regressors (default: every readout)."},
      {"--onset", Takes::one, "COLUMN", "Each event's time, in seconds from the start of its run (default: onset)."},
      {"--duration", Takes::one, "COLUMN|SECONDS", "How long each event lasts (default 0)."},
      {"--run", Takes::one, "COLUMN", "Tells a subject's runs apart; a BIDS folder's files do already."},
      {"--as", Takes::one, "bids|fsl|spm", "The format (default bids)."},
      {"--raw", Takes::nothing, "", "Does not centre the readouts within each run."},
      {"--unmodulated", Takes::one, "NAME", "Adds a regressor of this name that is 1 at every event."},
      {"--task", Takes::one, "NAME", "The task in the files' names (default: a BIDS file's own, or the model's name)."},
      {"-o,--output", Takes::one, "DIR", "The folder to write to."},
  };
}

EventFormat read_event_format(const Call& call) {
  constexpr std::array<std::string_view, 3> names{"bids", "fsl", "spm"};
  const std::string name = call.text("--as").value_or("bids");
  const auto index = std::ranges::find(names, name) - names.begin();
  if (index == std::ssize(names)) throw UsageError(fmt::format("--as {}: choose bids, fsl or spm", name));
  return static_cast<EventFormat>(index);
}

/// In the order of --readout, on which SPM's orthogonalisation depends.
std::vector<std::size_t> read_exported_readouts(const Call& call, const Model& model) {
  const std::vector<std::string> names = call.names("--readout");
  std::vector<std::size_t> columns;
  for (const Regressor& regressor : choose_regressors({&model, 1}, names, {})) {
    if (regressor.readout == call.text("--unmodulated")) {
      throw UsageError(fmt::format("--unmodulated {}: a readout has that name; choose another", regressor.readout));
    }
    columns.push_back(regressor.column);
  }
  std::ranges::stable_sort(columns, {}, [&](std::size_t column) {
    const ColumnInfo& readout = model.info().readouts[column];
    return std::min(std::ranges::find(names, readout.name), std::ranges::find(names, readout.declared));
  });
  return columns;
}

void list_exported(const Exported& exported) {
  TableWriter writer("", {"subject", "file", "n_events", "n_left_out"});
  RowBlock row = writer.block();
  for (const ExportedRun& run : exported.runs) {
    for (const std::string& path : run.paths) {
      if (path.ends_with(".json")) continue;
      row.text(run.subject);
      row.text(path);
      row.integer(run.events);
      row.integer(run.left_out);
      row.end_row();
    }
  }
  writer.append(row);
  writer.finish();
}

int do_export(const Call& call) {
  const std::string folder = call.text("--output").value_or("");
  if (folder.empty() || folder == "-") throw UsageError("name the folder to write to, with -o DIR");
  const EventFormat format = read_event_format(call);
  const std::vector<Model> models = call.models();
  require_one_model(call, models);
  const Model& model = models.front();
  ScanColumns columns{call.text("--onset").value_or("onset"), call.text("--duration").value_or("0"), call.text("--run"),
                      call.text("--task").value_or(model.info().name)};
  const ExportOptions options{
      read_exported_readouts(call, model), format,           folder, call.text("--unmodulated").value_or(columns.onset),
      call.has("--unmodulated"),           call.has("--raw")};
  const ParamOptions settings = read_param_options(call, models);
  if (const auto within = settings.table ? settings.table->find(within_header) : std::nullopt;
      within && settings.table->rows() > 0) {
    columns.session = settings.table->text(0, *within);
  }
  (void)read_seed(call);
  (void)read_threads(call);
  const Reporter reporter(call);
  prepare_to_run(model, Grid(), Purpose::readouts);

  const Dataset data = read_data(call, models);
  const std::vector<Binding> bindings = bind_models(data, models);
  const ScanRuns runs = divide_into_runs(data, columns);
  std::ranges::for_each(runs.warnings, warn);
  std::vector<RunSubject> subjects = run_subjects(data, bindings.front(), read_fitted_params(model, settings));
  std::error_code problem;
  std::filesystem::create_directories(folder, problem);
  if (problem) throw Error(fmt::format("-o: cannot make the folder '{}': {}", folder, problem.message()));

  const Exported exported = export_regressors(model, std::move(subjects), data, runs, options);
  Call recorded = call;
  recorded.values["--output"] = {(std::filesystem::path(folder) / "export").string()};
  record_output(recorded, models, &data, tables_of(settings));
  std::ranges::for_each(exported.notes, say);
  std::ranges::for_each(exported.warnings, warn);
  if (reporter.wanted()) {
    report::Page page = reporter.page(models, &data);
    report::report_export(page, exported);
    reporter.write(page);
  }
  list_exported(exported);
  return 0;
}

}  // namespace

Command export_command() {
  return {
      .name = "export",
      .summary = "Writes readouts as regressors for fMRI, in the files of BIDS, FSL or SPM.",
      .operands = "MODEL",
      .options = data_options() + params_option() + set_option() + exporting_options() + report_options() +
                 seed_option() + threads_option(),
      .examples = {"model.hunch --data bids/ --params people.csv --readout surprise,value -o regressors/",
                   "model.hunch --data trials.csv --params fits.csv --onset outcome_onset --run run --as spm -o spm/"},
      .action = do_export,
      .in_fitter = true};
}

}  // namespace hunch::cli
