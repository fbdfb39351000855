#include <algorithm>

#include "runtime/cli/commands.hpp"
#include "runtime/cli/fitting.hpp"
#include "runtime/cli/job.hpp"
#include "runtime/cli/reporting.hpp"
#include "runtime/report/pages/reports.hpp"

namespace hunch::cli {
namespace {

std::vector<std::string> leading_fit_headers(const Dataset& data) {
  std::vector<std::string> headers{"model", "subject"};
  for (const int column : data.kept()) headers.push_back(data.headers()[column]);
  return headers;
}

void write_fits(TableWriter& writer, const Dataset& data, const FitColumns& columns, std::span<const ModelFits> all) {
  RowBlock row = writer.block();
  for (std::size_t m = 0; m < all.size(); ++m) {
    for (long s = 0; s < data.subjects(); ++s) {
      row.text(all[m].model.info().name);
      row.text(data.subject_name(s));
      for (const int column : data.kept()) row.cell(data.constant(s, column));
      columns.write(row, m, all[m].fits[s], {}, all[m].group ? &*all[m].group : nullptr);
      row.end_row();
    }
    writer.append(row);
    row.clear();
  }
  writer.finish();
}

int do_fit(const Call& call) {
  const std::vector<Model> models = call.models();
  const std::string path = read_output_path(call);
  const Reporter reporter(call);
  std::vector<ModelFits> all = plan_fits(call, models);
  const Dataset data = take_shard(call, read_data(call, models));
  const std::vector<Binding> bindings = bind_models(data, models);
  for (long s = 0; s < data.subjects(); ++s) {
    for (const int column : data.kept()) (void)data.constant(s, column);
  }
  std::vector<std::string> headers = leading_fit_headers(data);
  const FitColumns columns(
      all, {.heldout = call.has("--holdout"), .pooled = call.has("--pool"), .held = true, .taken = headers});
  for (const std::string& header : columns.headers()) headers.push_back(header);
  TableWriter writer(path, headers);

  Resumable resumable(call, describe_job(call, models, &data));
  if (const std::optional<int> status = resumable.finished_before()) return *status;
  make_fits(call, data, bindings, all, resumable);
  write_fits(writer, data, columns, all);
  record_output(call, models, &data);
  resumable.finish();
  if (reporter.wanted()) {
    report::Page page = reporter.page(models, &data);
    report::report_fits(page, all, data, bindings, read_threads(call));
    reporter.write(page);
  }
  const auto any_failed = [](const ModelFits& one) {
    return std::ranges::count(one.fits, FitStatus::failed, &Fit::status) > 0;
  };
  return std::ranges::any_of(all, any_failed) ? 1 : 0;
}

}  // namespace

Command fit_command() {
  return {.name = "fit",
          .summary = "Estimates each subject's parameters.",
          .operands = "MODEL...",
          .options = data_options() + fitting_options() + keep_option() + output_option() + report_options() +
                     seed_option() + threads_option() + shard_option(),
          .examples = {"model.hunch --data trials.csv --keep group -o fits.csv",
                       "model.hunch --data trials.csv --set beta=5 --holdout block",
                       "model.hunch --data trials.csv --pool"},
          .action = do_fit,
          .in_fitter = true};
}

}  // namespace hunch::cli
