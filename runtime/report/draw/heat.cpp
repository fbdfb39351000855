#include "runtime/report/draw/heat.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/report/draw/words.hpp"

namespace hunch::report {
namespace {

constexpr int shades = 33;
constexpr int missing_shade = shades;

int shade_of(double value, const Range& range) {
  if (std::isnan(value)) return missing_shade;
  const double share = PlotAxis{range.low, range.high}.share(value);
  return static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * (shades - 1)));
}

std::string shade_colour(int shade) {
  if (shade == missing_shade) return "#e6d9bd";
  constexpr std::array<std::array<double, 3>, 5> stops{
      {{252, 253, 255}, {176, 216, 234}, {82, 163, 208}, {22, 98, 168}, {12, 32, 84}}};
  const double place = static_cast<double>(shade) / (shades - 1) * (stops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  std::string code = "#";
  for (std::size_t i = 0; i < 3; ++i) {
    const double level = std::lerp(stops.at(stop).at(i), stops.at(stop + 1).at(i), place - static_cast<double>(stop));
    code += fmt::format("{:02x}", std::lround(level));
  }
  return code;
}

/// The cells of one shade, as strokes one cell thick. Each begins from where the last one ended, which is shortest.
struct Strokes {
  std::string steps;
  long row = 0, column = 0;

  void add(long at_row, long first, long end) {
    steps += fmt::format("m{} {}h{}", first - column, at_row - row, end - first);
    row = at_row;
    column = end;
  }
};

}  // namespace

Heat Heat::within(long most_rows, long most_columns, Merge merge) const {
  Heat merged{std::min(rows, most_rows), std::min(columns, most_columns)};
  merged.values.assign(merged.rows * merged.columns, NAN);
  std::vector<double> counts(merged.values.size());
  for (long row = 0; row < rows; ++row) {
    for (long column = 0; column < columns; ++column) {
      const double value = values[row * columns + column];
      if (std::isnan(value)) continue;
      const long cell =
          (2 * row + 1) * merged.rows / (2 * rows) * merged.columns + (2 * column + 1) * merged.columns / (2 * columns);
      double& held = merged.values[cell];
      if (++counts[cell] == 1) {
        held = value;
      } else {
        held = merge == Merge::highest ? std::max(held, value) : held * (1 - 1 / counts[cell]) + value / counts[cell];
      }
    }
  }
  return merged;
}

std::string heat_colour(double value, const Range& range) { return shade_colour(shade_of(value, range)); }

void draw_heat(Svg& svg, const Box& box, const Heat& heat, const Range& range) {
  if (heat.values.empty()) return;
  std::array<Strokes, shades + 1> strokes;
  for (long row = 0; row < heat.rows; ++row) {
    const auto shade_at = [&](long column) { return shade_of(heat.values[row * heat.columns + column], range); };
    for (long first = 0, end = 0; first < heat.columns; first = end) {
      const int shade = shade_at(first);
      while (end < heat.columns && shade_at(end) == shade) ++end;
      // It runs on under darker neighbours, which are painted later, so that no seam shows between them.
      const bool under_left = first > 0 && shade_at(first - 1) > shade;
      const bool under_right = end < heat.columns && shade_at(end) > shade;
      strokes.at(shade).add(row, under_left ? first - 1 : first, under_right ? end + 1 : end);
    }
  }
  svg.rectangle(box, shade_colour(0));
  const Point cell{box.width / static_cast<double>(heat.columns), box.height / static_cast<double>(heat.rows)};
  svg.raw(
      fmt::format(R"~(<g transform="translate({}) scale({:.6g} {:.6g})" fill="none" shape-rendering="crispEdges">)~",
                  spelt({box.x, box.y}), cell.x, cell.y));
  for (int shade = 1; shade <= shades; ++shade) {
    const std::string& steps = strokes.at(shade).steps;
    if (!steps.empty()) svg.raw(fmt::format(R"(<path stroke="{}" d="M0 .5{}"/>)", shade_colour(shade), steps));
  }
  svg.raw("</g>\n");
}

void draw_heat_key(Svg& svg, Point top_left, double height, const HeatKey& key) {
  const Box bar{top_left.x, top_left.y, 8, height};
  Heat ramp{shades, 1};
  for (int shade = shades; shade-- > 0;) ramp.values.push_back(shade);
  draw_heat(svg, bar, ramp, {0, shades - 1});
  svg.rectangle(bar, "none", {colour::rule});
  const Font font{.size = 10, .colour = colour::grey};
  int digits = 2;
  while (digits < 10 && rounded(key.range.low, digits) == rounded(key.range.high, digits)) ++digits;
  const std::string high = (key.open_above ? "≥ " : "") + rounded(key.range.high, digits);
  const std::string low = (key.open_below ? "≤ " : "") + rounded(key.range.low, digits);
  svg.text({bar.right() + 4, bar.y + 4}, high, font);
  svg.text({bar.right() + 4, bar.bottom() - 4}, low, font);
  const double edge = bar.right() + 4 + std::max(text_width(high, font.size), text_width(low, font.size));
  svg.text({edge + 8, bar.centre().y}, key.title, {.align = Align::centre, .upward = true});
  svg.width = std::max(svg.width, edge + (key.title.empty() ? 0 : 16));
}

PlotAxis downward(PlotAxis axis) {
  std::swap(axis.low, axis.high);
  return axis;
}

}  // namespace hunch::report
