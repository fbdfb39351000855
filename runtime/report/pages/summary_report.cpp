#include "runtime/report/pages/summary_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/report/draw/panel.hpp"
#include "runtime/report/draw/words.hpp"

namespace hunch::report {
namespace {

constexpr std::size_t most_axis_bins = 400;

}  // namespace

SummaryReport::SummaryReport(std::span<const Runner> runners, std::vector<GridAxis> axes) : axes_(std::move(axes)) {
  for (const RunSubject& subject : runners.front().subjects()) subjects_.push_back(subject.name);
  Measure blank{.by_subject = std::vector<Moments>(subjects_.size())};
  for (GridAxis& axis : axes_) {
    std::ranges::sort(axis.values);
    axis.values.erase(std::unique(axis.values.begin(), axis.values.end()), axis.values.end());
    blank.by_value.emplace_back(std::min(axis.values.size(), most_axis_bins));
  }
  for (const Runner& runner : runners) {
    const ModelInfo& info = runner.model().info();
    for (int summary = info.responses.empty() ? 0 : -1; summary < std::ssize(info.summaries); ++summary) {
      measures_.push_back({models_.size(), summary < 0 ? "loglik" : info.summaries[summary], summary, blank.by_subject,
                           blank.by_value});
    }
    models_.push_back(info.name);
    grids_.push_back(runner.grid());
  }
}

std::size_t SummaryReport::bin_of(std::size_t axis, double value) const {
  const std::vector<double>& values = axes_[axis].values;
  const std::size_t index = std::ranges::lower_bound(values, value) - values.begin();
  return index * std::min(values.size(), most_axis_bins) / values.size();
}

void SummaryReport::add(std::size_t model, const RunSummary& summary) {
  const std::lock_guard lock(mutex_);
  for (Measure& measure : measures_) {
    if (measure.model != model) continue;
    const double value = measure.summary < 0 ? summary.loglik : summary.summaries[measure.summary];
    has_infinite_ = has_infinite_ || std::isinf(value);
    measure.by_subject[summary.subject].add(value);
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      const double at = grids_[model].value(axis, summary.point);
      if (!std::isnan(at)) measure.by_value[axis][bin_of(axis, at)].add(value);
    }
  }
}

std::vector<std::string> SummaryReport::measure_names() const {
  std::vector<std::string> names;
  for (const Measure& measure : measures_) {
    if (std::ranges::count(names, measure.name) == 0) names.push_back(measure.name);
  }
  return names;
}

void SummaryReport::draw_subjects(Page& page) const {
  const std::vector<std::string> names = measure_names();
  Svg svg;
  Tiles tiles(svg, names.size(), models_.size() > 4 ? 1 : 2, 180);
  for (const std::string& name : names) {
    std::vector<std::vector<double>> values(models_.size());
    Range range;
    for (const Measure& measure : measures_) {
      if (measure.name != name) continue;
      for (const Moments& subject : measure.by_subject) values[measure.model].push_back(subject.mean_or_nan());
      range.add(values[measure.model]);
    }
    const Panel panel(svg, tiles.next(), name_axis(models_, 24), number_axis(range, 6));
    panel.grid();
    for (std::size_t model = 0; model < models_.size(); ++model) {
      panel.swarm(static_cast<double>(model + 1), values[model]);
    }
    panel.frame();
    panel.heading(name);
  }
  page.figure("summaries", svg, "Summaries across subjects",
              fmt::format("Each dot is a subject{}. Boxes show the median and the quartiles.",
                          axes_.empty() ? "" : ", averaged over the grid"));

  Table table{{"subject"}};
  for (const std::string& subject : subjects_) table.rows.push_back({subject});
  for (const Measure& measure : measures_) {
    table.headers.push_back(models_.size() > 1 ? models_[measure.model] + ": " + measure.name : measure.name);
    for (std::size_t s = 0; s < subjects_.size(); ++s)
      table.rows[s].push_back(rounded(measure.by_subject[s].mean_or_nan(), 4));
  }
  page.table(table, "Each subject");
}

void SummaryReport::draw_axis(Page& page, std::size_t axis) const {
  const GridAxis& grid = axes_[axis];
  std::vector<Moments> places(std::min(grid.values.size(), most_axis_bins));
  for (const double value : grid.values) places[bin_of(axis, value)].add(value);
  std::vector<const Measure*> drawn;
  for (const Measure& measure : measures_) {
    if (!std::isnan(grids_[measure.model].value(axis, 0))) drawn.push_back(&measure);
  }
  if (drawn.empty()) return;
  Svg svg;
  Tiles tiles(svg, drawn.size(), 3, 160);
  for (const Measure* const measure : drawn) {
    Range range;
    for (const Measure* const other : drawn) {
      if (other->name != measure->name) continue;
      for (const Moments& bin : other->by_value[axis]) range.add(bin.mean_or_nan());
    }
    std::vector<Point> points(places.size());
    for (std::size_t i = 0; i < places.size(); ++i)
      points[i] = {places[i].mean, measure->by_value[axis][i].mean_or_nan()};
    const Panel panel(svg, tiles.next(), number_axis({grid.values.front(), grid.values.back()}, 5, grid.name),
                      number_axis(range, 6));
    panel.grid();
    panel.line(points, series_pen(0));
    if (points.size() <= 40) panel.dots(points, colour::blue);
    panel.frame();
    panel.heading(measure->name, models_[measure->model]);
  }
  page.figure("grid-" + grid.name, svg, "Summaries against " + grid.name,
              axes_.size() > 1 ? "Means over subjects, and over the grid's other axes." : "Means over subjects.");
}

void SummaryReport::draw(Page& page) const {
  page.section("Summaries");
  if (measures_.empty()) return page.paragraph("No model has a response or a summary.");
  if (has_infinite_) page.warning("Some values are infinite, and are left out of every figure and mean here.");
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) draw_axis(page, axis);
  draw_subjects(page);
}

}  // namespace hunch::report
