#include "runtime/report/pages/prediction_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/analysis/common/computed_inputs.hpp"
#include "runtime/model/error.hpp"
#include "runtime/report/draw/panel.hpp"
#include "runtime/report/draw/track.hpp"
#include "runtime/report/draw/words.hpp"
#include "runtime/report/pages/check_report.hpp"

namespace hunch::report {
namespace {

constexpr long most_row_bins = 200;

struct Predicted {
  long row = 0;
  std::size_t group = 0;
  double expected = 0, observed = 0;
};

/// A response whose mean says something: a number, or the second of two levels.
struct ResponseScale {
  const InputInfo& input;

  [[nodiscard]] bool is_binary() const { return input.levels.names.size() == 2; }

  /// Of a mean over the levels' numbers, or over their indices if they have none.
  [[nodiscard]] double of_mean(double mean) const {
    const std::vector<double>& numbers = input.levels.numbers;
    return is_binary() && !numbers.empty() ? (mean - numbers[0]) / (numbers[1] - numbers[0]) : mean;
  }

  [[nodiscard]] double of_cell(double cell) const {
    return of_mean(input.levels.numbers.empty() ? cell : input.levels.numbers[static_cast<std::size_t>(cell)]);
  }

  [[nodiscard]] std::string title() const {
    return is_binary() ? fmt::format("p({} = {})", input.name, input.levels.names[1]) : input.name;
  }
};

bool is_drawn_by_mean(const ModelInfo& model, std::size_t response) {
  const Levels& levels = model.inputs[model.responses[response].input].levels;
  return levels.names.size() == 2 || (!is_drawn_by_level(levels) && choice_beside(model, response) < 0);
}

void draw_calibration(Svg& svg, const Box& box, std::vector<Predicted> cells, const std::string& title) {
  std::ranges::stable_sort(cells, {}, &Predicted::expected);
  const std::size_t size = cells.size() / std::clamp<std::size_t>(cells.size() / 15, 1, 15);
  std::vector<Point> means;
  std::vector<double> errors;
  Range range;
  for (std::size_t first = 0, end = 0; first < cells.size(); first = end) {
    end = cells.size() - first < 2 * size ? cells.size() : first + size;
    while (end < cells.size() && cells[end].expected == cells[end - 1].expected) ++end;
    Moments expected, observed;
    for (std::size_t i = first; i < end; ++i) expected.add(cells[i].expected), observed.add(cells[i].observed);
    means.push_back({expected.mean, observed.mean});
    errors.push_back(2 * observed.deviation() / std::sqrt(observed.count));
    for (const double value : {expected.mean, observed.mean - errors.back(), observed.mean + errors.back()})
      range.add(value);
  }
  const Panel panel(svg, box, number_axis(range, 6, "predicted"), number_axis(range, 6, "observed"));
  panel.identity();
  for (std::size_t i = 0; i < means.size(); ++i) {
    svg.line(panel.place({means[i].x, means[i].y - errors[i]}), panel.place({means[i].x, means[i].y + errors[i]}),
             {colour::blue});
  }
  panel.dots(means, colour::blue);
  panel.frame();
  panel.heading(title);
}

Pen group_pen(std::size_t group) {
  Pen pen = series_pen(group);
  pen.colour = group_colour(group);
  return pen;
}

void draw_course(Svg& svg, const Box& box, const std::vector<Predicted>& cells, std::size_t groups,
                 const std::string& title) {
  const long rows = std::ranges::max(cells, {}, &Predicted::row).row + 1;
  const long size = (rows * static_cast<long>(groups) + most_row_bins - 1) / most_row_bins,
             bins = (rows + size - 1) / size;
  std::vector<Moments> places(groups * bins), expected(places), observed(places);
  for (const Predicted& cell : cells) {
    const std::size_t bin = cell.group * bins + cell.row / size;
    places[bin].add(static_cast<double>(cell.row + 1));
    expected[bin].add(cell.expected);
    observed[bin].add(cell.observed);
  }
  std::vector<std::vector<Point>> lines(groups), dots(groups);
  Range range;
  for (std::size_t bin = 0; bin < places.size(); ++bin) {
    if (places[bin].count == 0) continue;
    lines[bin / bins].push_back({places[bin].mean, expected[bin].mean});
    dots[bin / bins].push_back({places[bin].mean, observed[bin].mean});
    range.add(expected[bin].mean), range.add(observed[bin].mean);
  }
  const Panel panel(svg, box, count_axis(rows, 8, size > 1 ? fmt::format("row, averaged {} at a time", size) : "row"),
                    number_axis(range, 6));
  panel.grid();
  for (std::size_t group = 0; group < groups; ++group) {
    panel.line(lines[group], groups > 1 ? group_pen(group) : Pen{colour::vermilion, 1.6});
    panel.dots(dots[group], groups > 1 ? group_colour(group) : colour::ink);
  }
  panel.frame();
  panel.heading(title, "dots observed, line predicted");
}

/// By response, for those that are drawn by their mean. `groups` is by subject.
std::vector<std::vector<Predicted>> predict_each_row(const FittedStudy& study, std::span<const std::size_t> groups) {
  const ModelInfo& info = study.model.info();
  const std::size_t count = info.responses.size();
  std::vector<std::vector<Predicted>> cells(count);
  constexpr long lines_at_a_time = 4096;
  std::vector<double> buffer(lines_at_a_time * 2 * count);
  Evaluator evaluator(study.model, Purpose::predictions, Lanes::one);
  for (long s = 0; s < study.binding.subjects(); ++s) {
    if (study.params[s].size() != info.params.size()) continue;
    const OwnedSeries series = with_computed_inputs(study.model, study.binding.owned(s), study.params[s]);
    kernel::Run run{.series = &series.series(), .params = study.params[s].data()};
    stream_lines(evaluator, run, buffer, lines_at_a_time, [&](long first, long rows, const double* line) {
      for (long row = first; row < first + rows; ++row) {
        for (std::size_t r = 0; r < count; ++r, line += 2) {
          if (std::isnan(line[0]) || !std::isfinite(line[1]) || !is_drawn_by_mean(info, r)) continue;
          const ResponseScale scale{info.inputs[info.responses[r].input]};
          const double* const column = run.series->columns[info.first_column(info.responses[r].input)];
          const double cell = column != nullptr ? column[row] : NAN;
          if (!std::isnan(cell)) cells[r].push_back({row, groups[s], scale.of_mean(line[1]), scale.of_cell(cell)});
        }
      }
    });
  }
  return cells;
}

/// A mean is all that a model gives of each row's response, so shares and quantiles come from letting it play.
void add_simulated_responses(Page& page, const FittedStudy& study, const Division* division,
                             const std::vector<bool>& drawn, int threads) {
  constexpr long most_rows = 10'000'000, points = 25;
  PredictOptions options{.replicates = std::clamp(most_rows / study.data.total_rows(), 20L, 200L), .threads = threads};
  if (division != nullptr) options.by = {{division->header}};
  if (!study.data.find("row")) options.along = {"row", points};
  const ReplicateParams params{[&](long subject, long) { return study.params[subject]; }};
  const auto add = [&](const Simulator* simulator) {
    ModelChecks checks = check_predictions(study.model, study.data, simulator, params, options);
    std::erase_if(checks.checks, [&](const Check& check) {
      const Statistic& statistic = check.statistic;
      if (statistic.kind == Statistic::Kind::summary || drawn[statistic.index]) return true;
      return statistic.kind == Statistic::Kind::mean && choice_beside(study.model.info(), statistic.index) >= 0;
    });
    add_check_figures(page, {&checks, 1}, study.model.info().name + "-");
  };
  try {
    const Simulator simulator(study.model, study.data, {}, 1);
    add(&simulator);
  } catch (const Error& error) {
    page.paragraph(fmt::format("Only what was observed is drawn here; 'hunch predict' can add the model. It says: {}",
                               error.what()));
    add(nullptr);
  }
}

}  // namespace

void report_predictions(Page& page, const FittedStudy& study, std::span<const Division> divisions, int threads) {
  const ModelInfo& info = study.model.info();
  const auto found = std::ranges::find_if(divisions, [](const Division& one) { return one.groups.size() > 1; });
  const Division* const division = found == divisions.end() ? nullptr : &*found;
  std::vector<std::size_t> groups(study.data.subjects());
  std::vector<long> counts(division != nullptr ? division->groups.size() : 1);
  for (std::size_t s = 0; s < groups.size(); ++s) {
    if (study.params[s].size() != info.params.size()) continue;
    if (division != nullptr) groups[s] = static_cast<std::size_t>(division->places[s]) - 1;
    ++counts[groups[s]];
  }
  if (std::ranges::max(counts) == 0) return;

  const std::vector<std::vector<Predicted>> cells = predict_each_row(study, groups);
  std::vector<bool> drawn;
  Svg svg;
  for (std::size_t r = 0; r < cells.size(); ++r) {
    drawn.push_back(!cells[r].empty());
    if (cells[r].empty()) continue;
    const std::string title = ResponseScale{info.inputs[info.responses[r].input]}.title();
    draw_calibration(svg, {62, svg.height + 26, 210, 210}, cells[r], title);
    draw_course(svg, {340, svg.height + 26, 540, 210}, cells[r], counts.size(), title);
    svg.height += 280;
  }
  if (svg.height > 0) {
    std::vector<LegendEntry> legend;
    for (std::size_t group = 0; division != nullptr && group < counts.size(); ++group) {
      legend.push_back({fmt::format("{} = {} (n = {})", division->header, division->groups[group], counts[group]),
                        group_pen(group)});
    }
    if (!legend.empty()) draw_legend(svg, legend);
    page.figure(
        info.name + "-predictions", svg, "Observed responses, and those that " + info.name + " predicts",
        "A prediction is the mean of the response's distribution, at the subject's estimates and given its "
        "earlier rows. Left: scored rows are binned by prediction, with bars of two standard errors over rows; a "
        "calibrated model lies on the dashed line. Right: means over subjects.");
  }
  const auto has_cells = [&](const ResponseInfo& response) {
    return study.binding.sources()[info.first_column(response.input)].has_value();
  };
  if (std::ranges::count(drawn, false) > 0 && std::ranges::all_of(info.responses, has_cells))
    add_simulated_responses(page, study, division, drawn, threads);
}

}  // namespace hunch::report
