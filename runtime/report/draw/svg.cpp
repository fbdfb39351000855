#include "runtime/report/draw/svg.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <set>

#include "runtime/report/draw/words.hpp"

namespace hunch::report {
namespace {

double tenths(double length) { return std::round(length * 10) / 10 + 0.0; }

std::string stroke(const Pen& pen) {
  if (pen.colour.empty()) return "";
  std::string text = fmt::format(R"( stroke="{}")", pen.colour);
  if (pen.width != 1) text += fmt::format(R"( stroke-width="{}")", tenths(pen.width));
  if (!pen.dashes.empty()) text += fmt::format(R"( stroke-dasharray="{}")", pen.dashes);
  return text;
}

std::string opacity(const Pen& pen) { return pen.opacity == 1 ? "" : fmt::format(R"( opacity="{}")", pen.opacity); }

std::string stamped(std::span<const Point> points, std::string_view stamp) {
  std::set<std::pair<long, long>> taken;
  std::string steps;
  for (const Point point : points) {
    if (!std::isfinite(point.x + point.y)) continue;
    if (taken.emplace(std::lround(point.x), std::lround(point.y)).second)
      steps += fmt::format("M{}{}", spelt(point), stamp);
  }
  return steps;
}

}  // namespace

Pen series_pen(std::size_t index) {
  constexpr std::array<const char*, series_pens> colours{colour::blue, colour::vermilion, colour::green, colour::ink,
                                                         colour::purple};
  constexpr std::array<const char*, series_pens> dashes{"", "7 3", "2 2", "9 3 2 3", "4 5"};
  return {colours.at(index % series_pens), 1.8, dashes.at((index + index / series_pens) % series_pens)};
}

const char* group_colour(std::size_t index) {
  constexpr std::array colours{colour::blue, colour::vermilion, colour::green, colour::purple,
                               "#e69f00",    colour::sky,       colour::grey,  "#000000"};
  return colours.at(index % colours.size());
}

std::string spelt(Point point) { return fmt::format("{} {}", tenths(point.x), tenths(point.y)); }

void Svg::line(Point from, Point to, const Pen& pen) { path(fmt::format("M{}L{}", spelt(from), spelt(to)), pen); }

void Svg::rectangle(const Box& box, std::string_view fill, const Pen& pen, double corner) {
  body_ += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="{}"{}{}/>)", tenths(box.x), tenths(box.y),
                       tenths(box.width), tenths(box.height), fill,
                       corner > 0 ? fmt::format(R"( rx="{}")", tenths(corner)) : "", stroke(pen) + opacity(pen));
  body_ += '\n';
}

void Svg::path(std::string_view steps, const Pen& pen, std::string_view fill) {
  if (steps.empty()) return;
  body_ += fmt::format("<path d=\"{}\" fill=\"{}\"{}{}/>\n", steps, fill, stroke(pen), opacity(pen));
}

void Svg::dots(std::span<const Point> points, const Pen& pen) {
  const std::string steps = stamped(points, "h.01");
  if (steps.empty()) return;
  body_ += fmt::format("<path d=\"{}\" stroke-linecap=\"round\"{}{}/>\n", steps, stroke(pen), opacity(pen));
}

void Svg::crosses(std::span<const Point> points, const Pen& pen) { path(stamped(points, "m-3-3l6 6m0-6l-6 6"), pen); }

void Svg::arrowheads(std::span<const Point> points, bool upward) {
  path(stamped(points, upward ? "l3.5 6h-7z" : "l3.5-6h-7z"), {.colour = ""}, colour::grey);
}

void Svg::text(Point at, std::string_view words, const Font& font) {
  if (words.empty()) return;
  const double drop = 0.35 * font.size;
  body_ += font.upward ? fmt::format(R"~(<text transform="translate({}) rotate(-90)")~", spelt({at.x + drop, at.y}))
                       : fmt::format(R"(<text x="{}" y="{}")", tenths(at.x), tenths(at.y + drop));
  if (font.align != Align::left)
    body_ += font.align == Align::centre ? R"( text-anchor="middle")" : R"( text-anchor="end")";
  if (font.size != Font().size) body_ += fmt::format(R"( font-size="{}")", font.size);
  if (font.colour != colour::ink) body_ += fmt::format(R"( fill="{}")", font.colour);
  if (font.bold) body_ += R"( font-weight="bold")";
  const std::string shown = shortened(words, font.size * (font.bold ? 1.07 : 1), font.room);
  body_ += ">" + escaped(shown);
  if (shown != words) body_ += fmt::format("<title>{}</title>", escaped(shortened(words, 1, 200)));
  body_ += "</text>\n";
}

std::string Svg::finish(std::string_view title) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" )"
      R"(aria-label="{2}" font-family="Helvetica, Arial, 'Liberation Sans', sans-serif" font-size="{3}" fill="{4}" )"
      R"(stroke-linejoin="round">)"
      "\n<rect width=\"{0}\" height=\"{1}\" fill=\"#ffffff\"/>\n{5}</svg>\n",
      std::ceil(width), std::ceil(height), escaped(title), Font().size, colour::ink, body_);
}

}  // namespace hunch::report
