#include "runtime/analysis/compare/compare.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/analysis/compare/comparability.hpp"
#include "runtime/analysis/fit/likelihood.hpp"
#include "runtime/cli/commands.hpp"
#include "runtime/cli/fitting.hpp"
#include "runtime/cli/job.hpp"
#include "runtime/cli/reporting.hpp"
#include "runtime/cli/saved_fits.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/jobs/shards.hpp"
#include "runtime/model/error.hpp"
#include "runtime/report/pages/reports.hpp"

namespace hunch::cli {
namespace {

Options comparing_options() {
  using Takes = Option::Takes;
  return {
      {"--fits", Takes::files, "FILE...", "Compares saved fits, in place of models and data."},
      {"--evidence", Takes::one, "bic|aic|laplace|heldout", "What to rank by (default bic)."},
      {"--family", Takes::repeated, "NAME=MODEL[,MODEL]", "Compares families of models; each model is in one."},
      {"--by", Takes::one, "COLUMN", "Compares within each value of a column, such as a diagnostic group."},
      {"--against", Takes::one, "MODEL", "Adds likelihood-ratio tests against a model that is nested in the others."},
  };
}

void show_comparison(const Call& call, const Comparison& comparison, const std::string& path) {
  std::ranges::for_each(comparison.warnings, warn);
  if (writes_to_terminal(call)) return write_file("", format_comparison(comparison));
  write_comparison(comparison, path);
  if (isatty(STDERR_FILENO) == 1 && is_ordinary_output(path)) return say(format_comparison(comparison));
  say(describe_comparison(comparison));
}

int compare_saved(const Call& call, const CompareOptions& options) {
  if (!call.operands.empty()) throw UsageError("give either models and --data, or --fits, and not both");
  for (const Option& option : data_options() + fitting_options()) {
    if (call.has(option.name)) throw UsageError(option.name + " is for fitting, and --fits reads fits that are done");
  }
  const std::string path = read_output_path(call);
  const Reporter reporter(call);
  std::vector<TextTable> tables;
  std::vector<Score> scores;
  for (const std::string& file : call.texts("--fits")) {
    for (Score& score : read_scores(tables.emplace_back(read_table(file)), options.evidence, options.by)) {
      scores.push_back(std::move(score));
    }
  }
  const Comparison comparison = compare_scores(scores, options);
  check_records(call.texts("--fits"), scores);
  show_comparison(call, comparison, path);
  record_output(call, {}, nullptr, tables);
  if (reporter.wanted()) {
    report::Page page = reporter.page(std::span<const Model>(), nullptr);
    page.fact("Data",
              fmt::format("{} from {}", show_count(std::ssize(scores), "fit"), show_count(std::ssize(tables), "file")));
    report::report_comparison(page, comparison);
    reporter.write(page);
  }
  return 0;
}

/// Refuses before the long work what would be refused after it.
void check_comparable(const Call& call, const Dataset& data, std::span<const Model> models,
                      std::span<const Binding> bindings, std::span<const ModelFits> plans) {
  std::vector<std::vector<std::vector<kernel::Tally>>> tallies(data.subjects());
  for (std::size_t m = 0; m < models.size(); ++m) {
    const ModelInfo& info = models[m].info();
    std::vector<double> declared;
    for (const int index : free_params(info, plans[m].options)) declared.push_back(info.params[index].value);
    Likelihood likelihood(models[m], plans[m].options);
    const std::vector<FitSubject> subjects = subjects_to_fit(call, data, bindings[m]);
    for (long s = 0; s < data.subjects(); ++s) {
      likelihood.use(subjects[s], subjects[s].series);
      const Likelihood::Account account = likelihood.account(declared);
      tallies[s].push_back(account.fault.empty() ? account.tallies : std::vector<kernel::Tally>());
    }
  }
  for (long s = 0; s < data.subjects(); ++s) check_same_cells(data, s, models, bindings, tallies[s]);
}

std::vector<std::string> read_strata(const Dataset& data, const std::optional<std::string>& by) {
  std::vector<std::string> strata(data.subjects());
  if (!by) return strata;
  const int column = data.require(*by, "name the column within whose values --by compares");
  for (long s = 0; s < data.subjects(); ++s) strata[s] = data.constant(s, column).value_or("");
  return strata;
}

int compare_models(const Call& call, const CompareOptions& options) {
  if (options.evidence == Evidence::heldout && !call.has("--holdout")) {
    throw UsageError("--evidence heldout needs --holdout COLUMN, to say which rows are left out together");
  }
  for (const std::string& operand : call.operands) {
    if (separator_of(operand))
      throw UsageError(fmt::format("'{}' is a table, not a model; for saved fits, write --fits {}", operand, operand));
  }
  const std::vector<Model> models = call.models();
  std::vector<std::string> names;
  names.reserve(models.size());
  for (const Model& model : models) names.push_back(model.info().name);
  check_compare_options(options, names);
  const std::string path = read_output_path(call);
  const Reporter reporter(call);
  std::vector<ModelFits> all = plan_fits(call, models);
  const Dataset data = read_data(call, models);
  const std::vector<Binding> bindings = bind_models(data, models);
  const std::vector<std::string> strata = read_strata(data, options.by);
  check_comparable(call, data, models, bindings, all);
  if (call.has("--holdout") && !call.has("--evidence"))
    warn("the ranking is by bic; add --evidence heldout to use --holdout");

  Resumable resumable(call, describe_job(call, models, &data));
  make_fits(call, data, bindings, all, resumable);
  std::vector<Score> scores;
  for (long s = 0; s < data.subjects(); ++s) {
    std::vector<std::vector<kernel::Tally>> tallies;
    for (std::size_t m = 0; m < models.size(); ++m) {
      tallies.push_back(all[m].fits[s].tallies);
      Score& score = scores.emplace_back(score_of(names[m], data.subject_name(s), all[m].fits[s]));
      score.stratum = strata[s];
      if (all[m].group) score.integrated_bic = all[m].group->integrated_bic;
    }
    check_same_cells(data, s, models, bindings, tallies);
  }
  const Comparison comparison = compare_scores(scores, options);
  show_comparison(call, comparison, path);
  record_output(call, models, &data);
  resumable.finish();
  if (reporter.wanted()) {
    report::Page page = reporter.page(models, &data);
    report::report_comparison(page, comparison);
    reporter.write(page);
  }
  return 0;
}

int do_compare(const Call& call) {
  const CompareOptions options{.evidence = parse_evidence(call.text("--evidence").value_or("bic")),
                               .families = call.texts("--family"),
                               .by = call.text("--by"),
                               .against = call.text("--against")};
  return call.has("--fits") ? compare_saved(call, options) : compare_models(call, options);
}

}  // namespace

Command compare_command() {
  return {.name = "compare",
          .summary = "Ranks models on the same data.",
          .operands = "MODEL...",
          .options = comparing_options() + data_options() + fitting_options() + output_option() + report_options() +
                     seed_option() + threads_option(),
          .examples = {"models.hunch --data trials.csv",
                       "models.hunch --data trials.csv --holdout block --evidence heldout",
                       "--fits fits.csv --evidence laplace --by group"},
          .action = do_compare};
}

}  // namespace hunch::cli
