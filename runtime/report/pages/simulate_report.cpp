#include <optional>
#include <utility>

#include "runtime/report/draw/traces.hpp"
#include "runtime/report/pages/reports.hpp"

namespace hunch::report {

void report_simulation(Page& page, const Simulator& simulator, std::span<const Member> cohort,
                       const SubjectParams& params, const TraceChoice& choice) {
  const ModelInfo& info = simulator.model().info();
  const InputSources& origins = simulator.origins();
  std::vector<bool> present(info.inputs.size());
  for (std::size_t i = 0; i < present.size(); ++i) present[i] = origins.drawn[i] || origins.from_data[i];
  Traces::Source source{info.name, tracks_of(info, present, origins.draws_states)};
  std::vector<std::string> names;
  for (const Member& member : cohort) {
    names.push_back(member.name);
    source.series.push_back(simulator.design(member));
  }
  Traces traces({source}, names, choice);

  Evaluator drawing = simulator.evaluator();
  std::optional<Evaluator> reading;
  if (!info.readouts.empty()) reading.emplace(simulator.model(), Purpose::readouts, Lanes::one);
  const long width = simulator.line_width();
  const long readouts = std::ssize(info.readouts);
  constexpr long lines_at_a_time = 1024;
  std::vector<double> buffer(lines_at_a_time * readouts);
  bool warned = false;
  for (long m = 0; m < std::ssize(cohort); ++m) {
    const std::vector<double> values = params.values(cohort[m].params_of);
    std::vector<double> lines;
    (void)simulator.draw(drawing, cohort[m], values, [&](long first, long count, const double* cells) {
      traces.add(0, m, {false, first, count, width, cells});
      if (reading) lines.insert(lines.end(), cells, cells + count * width);
    });
    if (!reading || std::ssize(lines) != width * source.series[m].rows()) continue;
    const OwnedSeries drawn = source.series[m].with_lines(lines, width);
    kernel::Run run{.series = &drawn.series(), .params = values.data()};
    stream_lines(*reading, run, buffer, lines_at_a_time, [&](long first, long count, const double* cells) {
      traces.add(0, m, {true, first, count, readouts, cells});
    });
    if (run.fault.site < 0 || std::exchange(warned, true)) continue;
    page.warning("Readouts are left out for the subjects on whom they fail. The first such fault:\n" +
                 simulator.model().explain(run, "subject '" + cohort[m].name + "'"));
  }
  traces.draw(page);
}

}  // namespace hunch::report
