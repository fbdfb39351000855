#include "runtime/cli/compare.hpp"

#include <algorithm>

#include "runtime/cli/commands.hpp"
#include "runtime/cli/fitting.hpp"
#include "runtime/cli/reporting.hpp"
#include "runtime/cli/sample_options.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/console.hpp"

namespace hunch::cli {
namespace {

Options comparing_options() {
  using Takes = Option::Takes;
  return {
      {"--fits", Takes::files, "FILE...", "Compares saved fits, in place of models and data."},
      {"--evidence", Takes::one, "bic|aic|laplace|heldout|loo", "What to rank by (default bic)."},
      {"--family", Takes::repeated, "NAME=MODEL[,MODEL]", "Compares families of models; each model is in one."},
      {"--by", Takes::one, "COLUMN", "Compares within each value of a column, such as a diagnostic group."},
      {"--against", Takes::one, "MODEL", "Adds likelihood-ratio tests against a model that is nested in the others."},
  };
}

int do_compare(const Call& call) {
  const CompareOptions options{.evidence = parse_evidence(call.text("--evidence").value_or("bic")),
                               .families = call.texts("--family"),
                               .by = call.text("--by"),
                               .against = call.text("--against")};
  for (const Option& option : group_options() + chain_options()) {
    if (!call.has(option.name) || (options.evidence == Evidence::loo && !call.has("--fits"))) continue;
    throw UsageError(option.name + " is for sampling, which compare does with models, --data and --evidence loo");
  }
  return call.has("--fits") ? compare_saved(call, options) : compare_models(call, options);
}

}  // namespace

void show_comparison(const Call& call, const Comparison& comparison, const std::string& path) {
  std::ranges::for_each(comparison.warnings, warn);
  if (writes_to_terminal(call)) return write_file("", format_comparison(comparison));
  write_comparison(comparison, path);
  if (is_terminal(stderr) && is_ordinary_output(path)) return say(format_comparison(comparison));
  say(describe_comparison(comparison));
}

Command compare_command() {
  return {.name = "compare",
          .summary = "Ranks models on the same data.",
          .operands = "MODEL...",
          .options = comparing_options() + data_options() + fitting_options() + group_options() + chain_options() +
                     output_option() + report_options() + seed_option() + threads_option(),
          .examples = {"models.hunch --data trials.csv",
                       "models.hunch --data trials.csv --holdout block --evidence heldout",
                       "models.hunch --data trials.csv --evidence loo --effect group",
                       "--fits fits.csv --evidence laplace --by group"},
          .action = do_compare};
}

}  // namespace hunch::cli
