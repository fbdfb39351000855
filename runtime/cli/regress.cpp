#include <algorithm>

#include "runtime/analysis/regress/table.hpp"
#include "runtime/cli/commands.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/cli/reporting.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/model/error.hpp"
#include "runtime/report/pages/reports.hpp"

namespace hunch::cli {
namespace {

Options regressing_options() {
  using Takes = Option::Takes;
  return {
      {"--signals", Takes::one, "FIRST:LAST", "The range of the data's columns that holds the signals."},
      {"--signal-file", Takes::files, "FILE...", "A .npy or .mat array for each subject, named after it."},
      {"--readout", Takes::repeated, "NAME[,NAME]", "The regressors (default: every readout)."},
      {"--nuisance", Takes::repeated, "COLUMN", "A covariate, which the null has too."},
      {"--exclude", Takes::repeated, "COLUMN", "Rows where it is true teach the observer, but are not regressed."},
      {"--group", Takes::nothing, "", "Selects among the regressors and the null at each signal, over subjects."},
      {"--family", Takes::repeated, "NAME=MODEL[,MODEL]", "With --group, compares families of models or of readouts."},
  };
}

void check_regress_call(const Call& call) {
  if (call.has("--signals") == call.has("--signal-file")) {
    throw UsageError("give the signals with either --signals FIRST:LAST or --signal-file FILE...");
  }
  if (call.has("--family") && !call.has("--group")) throw UsageError("--family compares over subjects: add --group");
  if (call.has("--keep") && call.has("--group")) {
    throw UsageError("with --group there is no row for each subject to --keep a column in");
  }
}

int do_regress(const Call& call) {
  check_regress_call(call);
  const std::vector<Model> models = call.models();
  const ParamOptions settings = read_param_options(call, models);
  const RegressTableOptions table{.axes = settings.grid, .threads = read_threads(call), .path = read_output_path(call)};
  (void)read_seed(call);
  const Reporter reporter(call);
  const bool by_group = call.has("--group");
  std::vector<Regressor> regressors = choose_regressors(models, call.names("--readout"), settings.grid);
  std::vector<Rival> rivals = by_group ? choose_rivals(regressors, call.texts("--family")) : std::vector<Rival>();
  for (const Model& model : models) {
    model.prefetch(Purpose::readouts, lanes_for(model.info(), 1, Grid(model.info(), settings.grid).points()));
  }

  const Dataset data = read_data(call, models);
  check_regress_table(data, table, by_group);
  SignalSource source = call.has("--signals") ? SignalSource::of_columns(data, call.texts("--signals").front())
                                              : SignalSource::of_files(data, call.texts("--signal-file"));
  if (!source.unused().empty()) warn("no subject is named like " + show_list(source.unused()));
  if (by_group && data.subjects() == 1) warn("--group can tell little about a group from one subject");
  const std::vector<Binding> bindings = bind_models(data, models);
  std::vector<std::vector<RunSubject>> subjects;
  for (std::size_t i = 0; i < models.size(); ++i) {
    const SubjectParams params(models[i], settings);
    std::ranges::for_each(params.warnings(), warn);
    subjects.push_back(run_subjects(data, bindings[i], params));
  }

  const RegressOptions options{.nuisance = call.names("--nuisance"),
                               .exclude = call.names("--exclude"),
                               .threads = table.threads,
                               .totals = by_group || reporter.wanted()};
  const Regression regression = regress(models, subjects, std::move(regressors), data, source, options);
  std::ranges::for_each(regression.notes, say);
  std::ranges::for_each(regression.warnings, warn);
  std::optional<GroupRegression> group;
  if (by_group) {
    write_group_regression(regression, group.emplace(select_regressors(regression, std::move(rivals), table.threads)),
                           table);
  } else {
    write_regression(regression, data, table);
  }
  record_output(call, models, &data, tables_of(settings), source.files());
  if (reporter.wanted()) {
    report::Page page = reporter.page(models, &data);
    report::report_regression(page, regression, settings.grid, group ? &*group : nullptr);
    reporter.write(page);
  }
  return 0;
}

}  // namespace

Command regress_command() {
  return {.name = "regress",
          .summary = "Weighs each readout as a regressor of many signals, such as single-trial EEG.",
          .operands = "MODEL...",
          .options = regressing_options() + data_options() + set_option() + params_option() + grid_option() +
                     keep_option() + output_option() + report_options() + seed_option() + threads_option(),
          .examples = {"learners.hunch --data eeg.csv --signals Cz_0:Pz_600 --exclude reject --grid tau=0:1:101",
                       "learners.hunch --data trials.csv --signal-file eeg/*.npy --readout ps,bs --group"},
          .action = do_regress};
}

}  // namespace hunch::cli
