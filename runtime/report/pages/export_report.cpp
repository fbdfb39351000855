#include "runtime/report/pages/export_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/report/draw/panel.hpp"
#include "runtime/report/draw/words.hpp"

namespace hunch::report {
namespace {

void add_run_figure(Page& page, const std::string& stem, const Events& events) {
  constexpr std::size_t most_readouts = 8, most_events = 1000;
  const auto drawn = std::span(events.modulators).first(std::min(events.modulators.size(), most_readouts));
  const std::size_t count = std::min(events.onsets.size(), most_events);
  Svg svg;
  Tiles tiles(svg, drawn.size(), 1, 80);
  for (const Events::Modulator& modulator : drawn) {
    Range range{0, 0};
    std::vector<Point> stems;
    for (std::size_t i = 0; i < count; ++i) {
      range.add(modulator.values[i]);
      stems.insert(stems.end(), {{events.onsets[i], 0}, {events.onsets[i], modulator.values[i]}, {0, NAN}});
    }
    const Panel panel(svg, tiles.next(), number_axis({events.onsets[0], events.onsets[count - 1]}, 10, "onset (s)"),
                      number_axis(range, 4));
    panel.rule_at_y(0, {colour::rule});
    panel.line(stems, {colour::blue, 1.2});
    panel.frame();
    panel.heading(modulator.name);
  }
  const bool whole = count == events.onsets.size() && drawn.size() == events.modulators.size();
  page.figure(
      stem, svg, stem,
      "Each line is an event's value, before convolution." +
          (whole ? "" : fmt::format(" These are the first {} events of the first {} readouts.", count, drawn.size())));
}

}  // namespace

void report_export(Page& page, const Exported& exported) {
  page.section("Regressors");
  for (const std::string& note : exported.notes) page.paragraph(note + ".");
  for (const std::string& warning : exported.warnings) page.warning(warning);
  const std::vector<Events::Modulator>& modulators = exported.examples.front().second.modulators;
  if (modulators.size() > 1) {
    Table table{{"correlation"}};
    for (std::size_t i = 0; i < modulators.size(); ++i) {
      table.headers.push_back(modulators[i].name);
      Cells& row = table.rows.emplace_back(Cells{modulators[i].name});
      for (const double r : exported.correlations[i]) row.push_back(with_decimals(r, 2));
    }
    page.paragraph("The readouts' correlations over a run's events, averaged over the runs:");
    page.table(table);
  }
  for (const auto& [stem, events] : exported.examples) add_run_figure(page, stem, events);
  Table runs{{"subject", "run", "events", "left out"}, 2};
  for (const ExportedRun& run : exported.runs) {
    runs.rows.push_back({run.subject, run.stem, std::to_string(run.events), std::to_string(run.left_out)});
  }
  page.table(runs, "Each run");
}

}  // namespace hunch::report
