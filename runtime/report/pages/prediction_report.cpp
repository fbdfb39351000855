// Observed responses against those that the fitted model expects.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/report/draw/panel.hpp"
#include "runtime/report/draw/track.hpp"
#include "runtime/report/draw/words.hpp"
#include "runtime/report/pages/reports.hpp"

namespace hunch::report {
namespace {

constexpr long most_row_bins = 200;

struct Predicted {
  long row = 0;
  double expected = 0, observed = 0;
};

/// One response, on a scale on which it can be averaged.
struct ResponseScale {
  const InputInfo& input;
  long column = 0;

  ResponseScale(const ModelInfo& model, int index) : input(model.inputs[index]) {
    for (int i = 0; i < index; ++i) column += std::ssize(model.inputs[i].columns);
  }

  [[nodiscard]] bool is_binary() const { return input.levels.names.size() == 2; }

  /// Of a mean over the levels' numbers, or over their indices if they have none.
  [[nodiscard]] double of_mean(double mean) const {
    const std::vector<double>& numbers = input.levels.numbers;
    if (numbers.empty()) return input.levels.names.size() > 2 ? mean + 1 : mean;
    return is_binary() ? (mean - numbers[0]) / (numbers[1] - numbers[0]) : mean;
  }

  [[nodiscard]] double of_cell(double cell) const {
    return of_mean(input.levels.numbers.empty() ? cell : input.levels.numbers[static_cast<std::size_t>(cell)]);
  }

  [[nodiscard]] std::string title() const {
    if (is_binary()) return fmt::format("p({} = {})", input.name, input.levels.names[1]);
    return input.levels.numbers.empty() && !input.levels.names.empty() ? "place of " + input.name + " among its levels"
                                                                       : input.name;
  }
};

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

void draw_course(Svg& svg, const Box& box, const std::vector<Predicted>& cells, const std::string& title) {
  const long rows = std::ranges::max(cells, {}, &Predicted::row).row + 1;
  const long size = (rows + most_row_bins - 1) / most_row_bins;
  std::vector<Moments> places((rows + size - 1) / size), expected(places), observed(places);
  for (const Predicted& cell : cells) {
    places[cell.row / size].add(static_cast<double>(cell.row + 1));
    expected[cell.row / size].add(cell.expected);
    observed[cell.row / size].add(cell.observed);
  }
  std::vector<Point> line, dots;
  Range range;
  for (std::size_t bin = 0; bin < places.size(); ++bin) {
    if (places[bin].count == 0) continue;
    line.push_back({places[bin].mean, expected[bin].mean});
    dots.push_back({places[bin].mean, observed[bin].mean});
    range.add(expected[bin].mean), range.add(observed[bin].mean);
  }
  const Panel panel(svg, box, count_axis(rows, 8, size > 1 ? fmt::format("row, averaged {} at a time", size) : "row"),
                    number_axis(range, 6));
  panel.grid();
  panel.line(line, {colour::vermilion, 1.6});
  panel.dots(dots, colour::ink);
  panel.frame();
  panel.heading(title, "dots observed, line predicted");
}

}  // namespace

void report_predictions(Page& page, const ModelFits& fits, const Binding& binding) {
  const ModelInfo& info = fits.model.info();
  std::vector<ResponseScale> scales;
  for (const ResponseInfo& response : info.responses) scales.emplace_back(info, response.input);
  std::vector<std::vector<Predicted>> cells(scales.size());
  constexpr long lines_at_a_time = 4096;
  std::vector<double> buffer(lines_at_a_time * 2 * scales.size());
  Evaluator evaluator(fits.model, Purpose::predictions, Lanes::one);
  for (long s = 0; s < binding.subjects(); ++s) {
    if (fits.fits[s].status == FitStatus::failed) continue;
    kernel::Run run{.series = &binding.series(s), .params = fits.fits[s].params.data()};
    stream_lines(evaluator, run, buffer, lines_at_a_time, [&](long first, long count, const double* line) {
      for (long row = first; row < first + count; ++row) {
        for (std::size_t r = 0; r < scales.size(); ++r, line += 2) {
          if (std::isnan(line[0]) || !std::isfinite(line[1])) continue;
          cells[r].push_back(
              {row, scales[r].of_mean(line[1]), scales[r].of_cell(run.series->columns[scales[r].column][row])});
        }
      }
    });
  }

  Svg svg;
  for (std::size_t r = 0; r < scales.size(); ++r) {
    if (cells[r].empty()) continue;
    draw_calibration(svg, {62, svg.height + 26, 210, 210}, cells[r], scales[r].title());
    draw_course(svg, {340, svg.height + 26, 540, 210}, cells[r], scales[r].title());
    svg.height += 280;
  }
  if (svg.height == 0) return;
  page.figure(info.name + "-predictions", svg, "Observed responses, and those that " + info.name + " predicts",
              "A prediction is the mean of the response's distribution, at the subject's estimates and given its "
              "earlier rows. Left: scored rows are binned by prediction, with bars of two standard errors over rows; a "
              "calibrated model lies on the dashed line. Right: means over subjects.");
}

}  // namespace hunch::report
