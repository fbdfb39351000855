#include "runtime/report/pages/recover_power.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/analysis/common/special.hpp"
#include "runtime/report/draw/panel.hpp"
#include "runtime/report/draw/words.hpp"

namespace hunch::report {
namespace {

using PowerRows = std::vector<const PowerRow*>;

constexpr std::size_t most_power_tiles = 48;

/// Wilson's 95% interval for the share.
Range interval_of_power(const PowerRow& row) {
  constexpr double z = 1.96;
  const double added = z * z / static_cast<double>(row.studies);
  const double centre = row.power + added / 2, reach = std::hypot(z * row.power_se(), added / 2);
  return {(centre - reach) / (1 + added), (centre + reach) / (1 + added)};
}

/// `curve` is one row of the table at each size.
void draw_power(Svg& svg, const Box& box, const PowerRows& curve) {
  Range sizes;
  std::vector<Point> points;
  for (const PowerRow* const row : curve) {
    points.push_back({static_cast<double>(row->subjects), row->power});
    sizes.add(points.back().x);
  }
  PlotAxis x = number_axis(sizes, 5, "subjects");
  if (curve.size() <= 6) {
    x.ticks.clear();
    for (const Point& point : points) {
      const bool crowded = !x.ticks.empty() && x.share(point.x) - x.share(x.ticks.back().value) < 0.12;
      if (!crowded) x.ticks.push_back({point.x, with_decimals(point.x, 0)});
    }
  }
  const Panel panel(svg, box, x, number_axis({0, 1}, 6, "power"));
  panel.grid();
  panel.rule_at_y(0.8, {colour::grey, 1, "4 3"});
  for (std::size_t i = 0; i < curve.size(); ++i) {
    const Range interval = interval_of_power(*curve[i]);
    panel.line(std::array{Point{points[i].x, interval.low}, Point{points[i].x, interval.high}}, {colour::sky, 2});
  }
  panel.line(points, {colour::blue, 1.5});
  panel.dots(points, colour::blue);
  panel.frame();
  const double truth = curve.front()->truth;
  panel.heading(curve.front()->parameter, std::isnan(truth) ? "size from the prior" : "size " + rounded(truth));
}

void add_power_curves(Page& page, const PowerRows& rows) {
  std::vector<PowerRows> curves;
  for (const PowerRow* const row : rows) {
    if (!row->is_effect) continue;
    const auto curve =
        std::ranges::find(curves, row->parameter, [](const PowerRows& one) { return one[0]->parameter; });
    (curve == curves.end() ? curves.emplace_back() : *curve).push_back(row);
  }
  if (curves.empty()) return;
  const bool too_many = curves.size() > most_power_tiles;
  if (too_many) curves.resize(most_power_tiles);
  Svg svg;
  Tiles tiles(svg, curves.size(), 3, 200);
  for (const PowerRows& curve : curves) draw_power(svg, tiles.next(), curve);
  page.figure(
      rows[0]->model + "-power", svg, "Power",
      fmt::format("The share of {} studies whose 95% interval leaves out 0, with that share's own 95% interval. "
                  "The dashed line is at 0.8.{}",
                  rows[0]->studies, too_many ? " The table has the other effects." : ""));
}

/// The least count that a bin stays within, with that probability, if ranks are uniform.
double count_of_bin(const PowerRow& row, double probability) {
  const auto studies = static_cast<double>(row.studies);
  const double share = 1 / static_cast<double>(row.ranks.size());
  double count = 0;
  while (count < studies && special::beta_above(count + 1, studies - count, share) < probability) ++count;
  return count;
}

void add_ranks_of_truth(Page& page, PowerRows rows) {
  // A typical value has the ranks of its mean.
  std::erase_if(rows, [](const PowerRow* row) {
    return row->ranks.empty() || (!row->is_effect && row->parameter.ends_with(".typical"));
  });
  if (rows.empty()) return;
  const bool too_many = rows.size() > most_power_tiles;
  if (too_many) {
    std::ranges::stable_sort(rows, {}, &PowerRow::p_uniform);
    rows.resize(most_power_tiles);
  }
  const double low = count_of_bin(*rows[0], 0.005), high = count_of_bin(*rows[0], 0.995);
  Range counts{0, high};
  for (const PowerRow* const row : rows) counts.add(row->ranks);
  Svg svg;
  Tiles tiles(svg, rows.size(), 3, 110);
  for (const PowerRow* const row : rows) {
    const Panel panel(svg, tiles.next(), {0, 1, {{0, "0"}, {0.5, "0.5"}, {1, "1"}}, "rank"},
                      number_axis(counts, 3, "studies"));
    panel.band(std::array{Point{0, low}, Point{1, low}}, std::array{Point{0, high}, Point{1, high}}, colour::rule);
    std::vector<Point> steps;
    for (std::size_t bin = 0; bin < row->ranks.size(); ++bin) {
      for (const std::size_t edge : {bin, bin + 1}) {
        steps.push_back({static_cast<double>(edge) / static_cast<double>(row->ranks.size()), row->ranks[bin]});
      }
    }
    panel.line(steps, {colour::blue, 1.5});
    panel.frame();
    panel.heading(row->parameter, fmt::format("{} subjects", row->subjects));
  }
  page.figure(rows[0]->model + "-calibration", svg, "Simulation-based calibration",
              fmt::format("The rank is the share of a study's draws below the truth. If the posteriors are right, it "
                          "is uniform, and 99% of the bins lie in the band. A U means intervals that are too narrow, "
                          "and a slope means bias.{}",
                          too_many ? " Only the least uniform are drawn." : ""));
}

}  // namespace

void report_power(Page& page, std::span<const PowerRow> rows) {
  for (const std::string& doubt : doubts_about(rows)) page.warning(doubt);
  for (auto first = rows.begin(), end = first; first != rows.end(); first = end) {
    end = std::find_if(first, rows.end(), [&](const PowerRow& row) { return row.model != first->model; });
    PowerRows own;
    for (auto row = first; row != end; ++row) own.push_back(&*row);
    page.section("Studies of " + first->model);
    add_power_curves(page, own);
    std::vector<Cells> lines = rounded_power({first, end});
    for (Cells& cells : lines) cells.erase(cells.begin());
    page.paragraph(
        "Means, effects and sds are on the scale of z. A true value is missing where each study drew its own from the "
        "prior.");
    page.table({lines.front(), 2, {lines.begin() + 1, lines.end()}}, own.size() > 60 ? "The table" : "");
    add_ranks_of_truth(page, own);
  }
}

}  // namespace hunch::report
