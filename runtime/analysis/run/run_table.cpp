#include "runtime/analysis/run/run_table.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "runtime/analysis/common/ordered_rows.hpp"
#include "runtime/analysis/common/progress.hpp"

namespace hunch {
namespace {

std::vector<std::string> result_names(const ModelInfo& model, Purpose purpose) {
  if (purpose == Purpose::summaries) return model.summaries;
  std::vector<std::string> names;
  names.reserve(model.readouts.size());
  for (const ColumnInfo& readout : model.readouts) names.push_back(readout.name);
  return names;
}

/// The union of the models' result columns, as first seen.
struct ResultColumns {
  std::vector<std::string> names;
  std::vector<std::vector<int>> sources;  ///< By model and column: which of the model's results it is, or -1.

  ResultColumns(const std::vector<Runner>& runners, Purpose purpose) {
    // A name that one model has twice stays two columns, for the writer to refuse.
    std::map<std::pair<std::string, int>, std::size_t> places;
    for (const Runner& runner : runners) {
      std::vector<int>& source = sources.emplace_back();
      std::map<std::string, int> uses;
      int result = 0;
      for (const std::string& name : result_names(runner.model().info(), purpose)) {
        const auto [place, is_new] = places.try_emplace({name, uses[name]++}, names.size());
        if (is_new) names.push_back(name);
        source.resize(names.size(), -1);
        source[place->second] = result++;
      }
    }
    for (std::vector<int>& source : sources) source.resize(names.size(), -1);
  }
};

std::vector<std::string> run_headers(const Dataset& data, const RunTableOptions& options,
                                     const ResultColumns& results) {
  std::vector<std::string> headers{"model", "subject"};
  if (options.purpose == Purpose::readouts) headers.emplace_back("row");
  for (const int column : data.kept()) headers.push_back(data.headers()[column]);
  for (const GridAxis& axis : options.axes) headers.push_back(axis.name);
  if (options.purpose == Purpose::summaries) headers.insert(headers.end(), {"n_responses", "loglik"});
  headers.insert(headers.end(), results.names.begin(), results.names.end());
  return headers;
}

/// Formats one model's results.
struct RunFormat {
  const Runner& runner;
  const Dataset& data;
  std::size_t axes;
  const std::vector<int>& sources;

  [[nodiscard]] std::vector<double> grid_values(long point) const {
    std::vector<double> values(axes);
    for (std::size_t axis = 0; axis < axes; ++axis) values[axis] = runner.grid().value(axis, point);
    return values;
  }

  void write(const Readouts& lines, OrderedRows& rows) const {
    const ModelInfo& model = runner.model().info();
    const std::vector<double> point = grid_values(lines.point);
    const double* line = lines.cells;
    RowBlock& cells = rows.cells();
    for (long row = lines.first; row < lines.first + lines.count; ++row, line += model.readouts.size()) {
      cells.text(model.name);
      cells.text(data.subject_name(lines.subject));
      cells.integer(row + 1);
      for (const int column : data.kept()) cells.cell(data.cell(lines.subject, row, column));
      for (const double value : point) cells.number(value);
      for (const int source : sources) {
        if (source < 0) {
          cells.missing();
        } else {
          cells.level(model.readouts[source].levels, line[source]);
        }
      }
      rows.end_row();
    }
  }

  void write(const RunSummary& summary, std::span<const std::optional<std::string_view>> kept,
             OrderedRows& rows) const {
    RowBlock& cells = rows.cells();
    cells.text(runner.model().info().name);
    cells.text(data.subject_name(summary.subject));
    for (const auto& value : kept) cells.cell(value);
    for (const double value : grid_values(summary.point)) cells.number(value);
    cells.integer(summary.n_responses);
    cells.number(summary.loglik);
    for (const int source : sources) {
      if (source < 0) {
        cells.missing();
      } else {
        cells.number(summary.summaries[source]);
      }
    }
    rows.end_row();
  }
};

std::vector<std::vector<std::optional<std::string_view>>> kept_by_subject(const Dataset& data) {
  std::vector<std::vector<std::optional<std::string_view>>> kept(data.subjects());
  for (long subject = 0; subject < data.subjects(); ++subject) {
    for (const int column : data.kept()) kept[subject].push_back(data.constant(subject, column));
  }
  return kept;
}

/// The runs of one model whose log likelihood is not finite.
class InfiniteScores {
 public:
  void watch(const RunSummary& run) {
    if (std::isfinite(run.loglik)) return;
    const std::lock_guard lock(mutex_);
    std::pair<long, double>& first = firsts_.try_emplace(run.subject, run.point, run.loglik).first->second;
    if (run.point < first.first) first = {run.point, run.loglik};
  }

  [[nodiscard]] std::optional<std::string> warning(const Runner& runner, const Dataset& data) const {
    if (firsts_.empty()) return std::nullopt;
    const auto& [subject, first] = *firsts_.begin();
    std::vector<std::string> names;
    names.reserve(firsts_.size());
    for (const auto& entry : firsts_) names.push_back(data.subject_name(entry.first));
    return fmt::format("{}: this row makes the loglik of subject {} {} in model '{}'{}, since its response has {}{}",
                       data.where(subject, runner.first_infinite_row(subject, first.first)), show_cell(names[0]),
                       first.second, runner.model().info().name,
                       runner.grid().points() > 1 ? " at some point of the grid" : "",
                       first.second < 0 ? "probability zero" : "no finite density",
                       names.size() > 1 ? "; it is not finite for subjects " + show_list(names) : "");
  }

 private:
  std::mutex mutex_;
  std::map<long, std::pair<long, double>> firsts_;  ///< By subject: the first such point, and its value.
};

}  // namespace

std::vector<std::string> write_runs(std::vector<Runner> runners, const Dataset& data, const RunTableOptions& options) {
  const bool by_subject = options.purpose == Purpose::summaries;
  const auto kept = by_subject ? kept_by_subject(data) : decltype(kept_by_subject(data)){};
  const ResultColumns results(runners, options.purpose);
  TableWriter writer(options.path, run_headers(data, options, results));
  std::vector<std::string> warnings;
  for (std::size_t model = 0; model < runners.size(); ++model) {
    Runner runner = std::move(runners[model]);  // So that its buffers go when it is done.
    const RunFormat format{runner, data, options.axes.size(), results.sources[model]};
    const long batches = runner.divide();
    Progress progress(runner.model().info().name, batches);
    InfiniteScores infinite;
    write_in_order(writer, batches, options.threads, [&](long batch, int thread, OrderedRows& rows) {
      if (by_subject) {
        runner.summaries(batch, thread, [&](const RunSummary& run) {
          if (options.watch_summaries) options.watch_summaries(model, run);
          infinite.watch(run);
          format.write(run, kept[run.subject], rows);
        });
      } else {
        runner.readouts(batch, thread, [&](const Readouts& lines) {
          if (options.watch_readouts) options.watch_readouts(model, lines);
          format.write(lines, rows);
        });
      }
      if (options.show_progress) progress.advance();
    });
    if (auto warning = infinite.warning(runner, data)) warnings.push_back(std::move(*warning));
    if (const auto names = runner.out_of_iterations(); !names.empty()) {
      warnings.push_back(warn_of_iterations(runner.model(), names));
    }
  }
  writer.finish();
  return warnings;
}

}  // namespace hunch
