#include "runtime/report/pages/run_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/analysis/common/computed_inputs.hpp"
#include "runtime/report/draw/words.hpp"

namespace hunch::report {
namespace {

constexpr long most_runs_drawn = 12;

std::vector<std::string> subject_names(const Runner& runner) {
  std::vector<std::string> names;
  for (const RunSubject& subject : runner.subjects()) names.push_back(subject.name);
  return names;
}

std::string run_title(const Runner& runner, std::span<const GridAxis> axes, long point) {
  std::string title = runner.model().info().name;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const double value = runner.grid().value(axis, point);
    if (!std::isnan(value)) title += fmt::format(", {} = {}", axes[axis].name, rounded(value, 4));
  }
  return title;
}

void add_inputs(Traces& traces, std::size_t source, long subject, const OwnedSeries& series) {
  constexpr long rows_at_a_time = 1024;
  const long width = std::ssize(series.columns());
  std::vector<double> cells(std::min(rows_at_a_time, series.rows()) * width, NAN);
  for (long first = 0; first < series.rows(); first += rows_at_a_time) {
    const long count = std::min(rows_at_a_time, series.rows() - first);
    for (long column = 0; column < width; ++column) {
      const OwnedSeries::Column& values = series.columns()[column];
      for (long i = 0; values && i < count; ++i) cells[i * width + column] = (*values)[first + i];
    }
    traces.add(source, subject, {false, first, count, width, cells.data()});
  }
}

}  // namespace

RunReport::RunReport(std::span<const Runner> runners, std::span<const GridAxis> axes, const TraceChoice& choice)
    : traces_(choose_sources(runners, axes), subject_names(runners.front()), choice) {
  for (const auto& [run, source] : source_of_) {
    const std::vector<RunSubject>& subjects = runners[run.first].subjects();
    for (long subject = 0; subject < std::ssize(subjects); ++subject) {
      const RunSubject& own = subjects[subject];
      add_inputs(traces_, source, subject, with_computed_inputs(runners[run.first].model(), own.series, own.params));
    }
  }
}

/// Of a grid that is too large, takes points evenly from its first to its last.
std::vector<Traces::Source> RunReport::choose_sources(std::span<const Runner> runners, std::span<const GridAxis> axes) {
  const long most_points = std::clamp<long>(most_runs_drawn / std::ssize(runners), 1, runners.size() == 1 ? 6 : 3);
  std::vector<Traces::Source> sources;
  for (std::size_t model = 0; model < runners.size(); ++model) {
    const Runner& runner = runners[model];
    const ModelInfo& info = runner.model().info();
    widths_.push_back(std::ssize(info.readouts));
    runs_ += runner.grid().points();
    std::vector<bool> present;
    present.reserve(info.inputs.size());
    for (const InputInfo& input : info.inputs) present.push_back(input.read);
    Traces::Source source{.tracks = tracks_of(info, present, false)};
    for (const RunSubject& subject : runner.subjects()) source.series.push_back(subject.series);
    const long points = std::min(most_points, runner.grid().points());
    for (long k = 0; k < points && std::ssize(sources) < 2 * most_runs_drawn; ++k) {
      const long point = k * (runner.grid().points() - 1) / std::max(1L, points - 1);
      source_of_[{model, point}] = sources.size();
      source.title = run_title(runner, axes, point);
      sources.push_back(source);
    }
  }
  return sources;
}

void RunReport::add(std::size_t model, const Readouts& lines) {
  const auto source = source_of_.find({model, lines.point});
  if (source == source_of_.end()) return;
  traces_.add(source->second, lines.subject, {true, lines.first, lines.count, widths_[model], lines.cells});
}

void RunReport::draw(Page& page) const {
  if (std::ssize(source_of_) < runs_) {
    page.paragraph(fmt::format("Of {} models and grid points, {} are drawn.", runs_, source_of_.size()));
  }
  traces_.draw(page);
}

}  // namespace hunch::report
