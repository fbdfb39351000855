#include "runtime/analysis/predict/predict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "runtime/analysis/predict/drawn_params.hpp"
#include "runtime/cli/commands.hpp"
#include "runtime/cli/designs.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/cli/recorded.hpp"
#include "runtime/cli/reporting.hpp"
#include "runtime/model/error.hpp"
#include "runtime/report/pages/check_report.hpp"

namespace hunch::cli {
namespace {

constexpr long most_replicates = 100'000;

Options predicting_options() {
  using Takes = Option::Takes;
  return {
      {"--posterior", Takes::files, "FILE...", "The draws that 'sample --save' wrote, in place of --params."},
      {"--replicates", Takes::one, "N", "How many studies to simulate (default 200)."},
      {"--by", Takes::repeated, "COLUMN[,COLUMN]", "Splits the statistics by columns or readouts."},
      {"--along", Takes::one, "NAME", "Adds curves of the responses along a column, a readout or 'row'."},
      {"--bins", Takes::repeated, "NAME=N", "Joins the numbers of a split into N bins of about equal size."},
      {"--replay", Takes::repeated, "NAME[,NAME]", "Inputs of the data that do not depend on the choices."},
  };
}

PredictOptions read_predict_options(const Call& call) {
  PredictOptions options{.threads = read_threads(call)};
  options.replicates = call.integer("--replicates", 1).value_or(options.replicates);
  if (options.replicates > most_replicates) {
    throw UsageError(fmt::format("--replicates {} is past the limit of {}", options.replicates, most_replicates));
  }
  std::vector<SplitChoice> splits;
  std::vector<std::string> names = call.names("--by");
  if (const auto along = call.text("--along")) names.push_back(*along);
  for (const std::string& name : names) {
    if (std::ranges::count(names, name) > 1) throw UsageError(fmt::format("--by and --along name '{}' twice", name));
    splits.push_back({name});
  }
  for (const std::string& typed : call.texts("--bins")) {
    const auto [name, count] = split_assignment(typed, "--bins NAME=N");
    const auto split = std::ranges::find(splits, name, &SplitChoice::name);
    if (split == splits.end()) throw UsageError(fmt::format("--bins: neither --by nor --along names '{}'", name));
    split->bins = Call{.values = {{"--bins", {count}}}}.integer("--bins", 1);
  }
  if (call.has("--along")) {
    options.along = splits.back();
    splits.pop_back();
  }
  options.by = std::move(splits);
  return options;
}

/// A file for each model in turn or, as `sample --save draws.csv` names them for several, draws.MODEL.csv.
std::vector<std::string> posterior_paths(const Call& call, std::span<const Model> models) {
  std::vector<std::string> given = call.texts("--posterior");
  if (!given.empty() && call.has("--params")) throw UsageError("give either --params or --posterior, and not both");
  if (given.size() > 1 && given.size() != models.size()) {
    throw UsageError(fmt::format("--posterior has {} files for {}; give one for each", given.size(),
                                 show_count(std::ssize(models), "model")));
  }
  std::vector<std::string> paths;
  for (std::size_t m = 0; m < models.size() && !given.empty(); ++m) {
    const std::string& name = models[m].info().name;
    const auto own = std::ranges::find_if(given, [&](const std::string& path) {
      const auto record = read_record(path);
      return record && record->models == std::vector{name};
    });
    std::filesystem::path derived(given.front());
    derived.replace_extension(name + derived.extension().string());
    std::error_code absent;
    const bool is_derived =
        given.size() == 1 &&
        (models.size() > 1 || (!std::filesystem::exists(given[0], absent) && std::filesystem::exists(derived, absent)));
    paths.push_back(own != given.end() ? *own : is_derived ? derived.string() : given[m]);
  }
  return paths;
}

ReplicateParams read_posterior(const Call& call, const TextTable& table, const Model& model, const Dataset& data,
                               const ParamOptions& settings, long replicates) {
  const PosteriorDraws draws = read_draws(table);
  std::vector<Setting> held;
  if (const auto record = read_record(table.name())) {
    check_draws_format(*record, table.name());
    check_sampled_model(table.name(), model.info());
    if (const auto sampled = recorded_call(*record, call)) held = read_settings(*sampled);
  }
  return params_from_draws(draws, table.name(), model.info(), data, settings.set, held, replicates);
}

ReplicateParams read_estimates(const Model& model, const Dataset& data, const ParamOptions& settings) {
  const SubjectParams params = read_fitted_params(model, settings);
  std::vector<std::vector<double>> values;
  values.reserve(data.subjects());
  for (long s = 0; s < data.subjects(); ++s) values.push_back(params.values(data.subject_name(s)));
  return {[values = std::move(values)](long subject, long) { return values[subject]; }};
}

int do_predict(const Call& call) {
  const PredictOptions options = read_predict_options(call);
  const std::vector<Model> models = call.models();
  const std::vector<std::string> posteriors = posterior_paths(call, models);
  const ParamOptions settings = read_param_options(call, models);
  check_replay(call.names("--replay"), models);
  Call reading = call;
  if (!posteriors.empty()) reading.values["--posterior"] = posteriors;
  TableWriter writer(read_output_path(reading), check_headers(options));
  const Reporter reporter(call);
  std::ranges::for_each(models, prepare_to_predict);

  const Dataset data = read_data(call, models);
  const std::vector<Simulator> simulators = make_simulators(call, models, data);
  std::vector<TextTable> tables(tables_of(settings).begin(), tables_of(settings).end());
  std::vector<ReplicateParams> params;
  params.reserve(models.size());
  for (std::size_t m = 0; m < models.size(); ++m) {
    params.push_back(posteriors.empty() ? read_estimates(models[m], data, settings)
                                        : read_posterior(call, tables.emplace_back(read_table(posteriors[m])),
                                                         models[m], data, settings, options.replicates));
  }
  std::vector<ModelChecks> all;
  all.reserve(models.size());
  for (std::size_t m = 0; m < models.size(); ++m) {
    all.push_back(check_predictions(models[m], data, &simulators[m], params[m], options));
  }
  for (const ModelChecks& checks : all) write_checks(writer, checks);
  writer.finish();
  record_output(call, models, &data, tables);
  for (std::size_t m = 0; m < posteriors.size(); ++m) {
    std::ranges::move(recorded_doubts(posteriors[m]), std::back_inserter(all[m].warnings));
  }
  std::set<std::string> said;
  for (const ModelChecks& checks : all) {
    for (const std::string& note : checks.notes) {
      if (said.insert(note).second) say("note: " + note);
    }
    std::ranges::for_each(checks.warnings, warn);
    say(describe_checks(checks));
  }
  if (reporter.wanted()) {
    report::Page page = reporter.page(models, &data);
    report::report_checks(page, all);
    reporter.write(page);
  }
  return 0;
}

}  // namespace

Command predict_command() {
  return {.name = "predict",
          .summary = "Lets fitted models play the task, and sets what they do beside what people did.",
          .operands = "MODEL...",
          .options = data_options() + params_option() + predicting_options() + set_option() + output_option() +
                     report_options() + seed_option() + threads_option(),
          .examples = {"models.hunch --data trials.csv --params fits.csv --by group --along trial --report checks.html",
                       "model.hunch --data trials.csv --posterior draws.csv --replay outcome"},
          .action = do_predict,
          .in_fitter = true};
}

}  // namespace hunch::cli
