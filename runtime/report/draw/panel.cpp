#include "runtime/report/draw/panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/report/draw/track.hpp"
#include "runtime/report/draw/words.hpp"

namespace hunch::report {
namespace {

constexpr double tile_left = 62, tile_right = 14, tile_above = 26, tile_below = 44;

/// Calls `take(first, end)` for each stretch of points whose y is known.
template <class Take>
void for_each_stretch(std::span<const Point> points, const Take& take) {
  for (std::size_t first = 0, end = 0; first < points.size(); first = ++end) {
    while (end < points.size() && !std::isnan(points[end].y)) ++end;
    if (end > first) take(first, end);
  }
}

}  // namespace

Panel::Panel(Svg& svg, const Box& box, PlotAxis x, PlotAxis y, double margin)
    : svg_(&svg), box_(box), x_(std::move(x)), y_(std::move(y)), margin_(margin) {}

Point Panel::place(Point point) const {
  return {box_.x + box_.width * std::clamp(x_.share(point.x), 0.0, 1.0),
          box_.bottom() - box_.height * std::clamp(y_.share(point.y), 0.0, 1.0)};
}

std::vector<Point> Panel::placed(std::span<const Point> points) const {
  std::vector<Point> places(points.size());
  std::ranges::transform(points, places.begin(), [this](Point point) { return place(point); });
  return places;
}

void Panel::heading(const std::string& name, const std::string& remark) const {
  const double taken =
      std::min(text_width(remark, 11), std::max(box_.width / 2, box_.width - 8 - text_width(name, 13)));
  svg_->text({box_.x, box_.y - 10}, name, {.size = 12, .bold = true, .room = box_.width - taken - 4});
  svg_->text({box_.right(), box_.y - 10}, remark, {.align = Align::right, .colour = colour::grey, .room = taken});
}

void Panel::grid() const {
  std::string steps;
  for (const Tick& tick : y_.ticks) {
    steps += "M" + spelt(place({x_.low, tick.value})) + "L" + spelt(place({x_.high, tick.value}));
  }
  svg_->path(steps, {colour::faint});
}

void Panel::frame() const {
  svg_->rectangle(box_, "none", {colour::rule});
  std::string steps;
  double room = box_.width;
  if (x_.ticks.size() > 1) {
    room = place({x_.ticks.back().value, 0}).x - place({x_.ticks[x_.ticks.size() - 2].value, 0}).x - 2;
  }
  for (const Tick& tick : x_.ticks) {
    const double x = place({tick.value, 0}).x;
    steps += "M" + spelt({x, box_.bottom()}) + "v3";
    svg_->text({x, box_.bottom() + 12}, tick.label, {.align = Align::centre, .room = room});
    svg_->text({x, box_.bottom() + 24}, tick.note,
               {.align = Align::centre, .size = 10, .colour = colour::grey, .room = room});
  }
  double widest = 0;
  room = margin_ - (y_.title.empty() ? 7 : 20);
  for (const Tick& tick : y_.ticks) {
    const double y = place({0, tick.value}).y;
    steps += "M" + spelt({box_.x, y}) + "h-3";
    svg_->text({box_.x - 6, y}, tick.label, {.align = Align::right, .room = room + 6});
    widest = std::max(widest, text_width(tick.label, 11));
  }
  svg_->path(steps, {colour::grey});
  const bool noted = std::ranges::any_of(x_.ticks, [](const Tick& tick) { return !tick.note.empty(); });
  svg_->text({box_.centre().x, box_.bottom() + (noted ? 37 : 28)}, x_.title,
             {.align = Align::centre, .room = box_.width});
  svg_->text({box_.x - std::min(widest + 18, margin_ - 4), box_.centre().y}, y_.title,
             {.align = Align::centre, .upward = true, .room = box_.height + 30});
}

void Panel::line(std::span<const Point> points, const Pen& pen) const {
  std::string steps;
  std::vector<Point> lone;
  for_each_stretch(points, [&](std::size_t first, std::size_t end) {
    if (end - first == 1) return lone.push_back(place(points[first]));
    for (std::size_t i = first; i < end; ++i) steps += (i == first ? "M" : " ") + spelt(place(points[i]));
  });
  svg_->path(steps, pen);
  svg_->dots(lone, {pen.colour, pen.width + 2.4, "", pen.opacity});
}

void Panel::band(std::span<const Point> lower, std::span<const Point> upper, const std::string& fill,
                 double opacity) const {
  std::string steps;
  for_each_stretch(lower, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) steps += (i == first ? "M" : " ") + spelt(place(lower[i]));
    for (std::size_t i = end; i-- > first;) steps += " " + spelt(place(upper[i]));
    steps += "z";
  });
  svg_->path(steps, {.colour = fill, .opacity = opacity}, fill);
}

void Panel::dots(std::span<const Point> points, const std::string& fill, std::size_t among) const {
  const double size = std::clamp(30 / std::sqrt(static_cast<double>(std::max(points.size(), among)) + 1), 3.0, 6.0);
  svg_->dots(placed(points), {fill, size, "", 0.75});
}

void Panel::crosses(std::span<const Point> points, const std::string& ink) const {
  svg_->crosses(placed(points), {ink, 1.2});
}

std::string Panel::trend(std::span<const double> xs, std::span<const double> ys) const {
  Moments x, y;
  double products = 0;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    if (!std::isfinite(xs[i] + ys[i])) continue;
    const double step = xs[i] - x.mean;
    x.add(xs[i]);
    y.add(ys[i]);
    products += step * (ys[i] - y.mean);
  }
  if (x.squares == 0 || y.squares == 0) return fmt::format("n = {}", x.count);
  // In steps, so that it ends where it leaves the box.
  std::vector<Point> points;
  for (int step = 0; step <= 40; ++step) {
    const double at = std::lerp(x.range.low, x.range.high, step / 40.0);
    const double height = y.mean + products / x.squares * (at - x.mean);
    if (height >= y_.low && height <= y_.high) points.push_back({at, height});
  }
  line(points, {colour::ink, 2});
  return fmt::format("r = {}, n = {}", with_decimals(products / std::sqrt(x.squares * y.squares), 2), x.count);
}

void Panel::rule_at_y(double y, const Pen& pen) const {
  if (y_.share(y) >= 0 && y_.share(y) <= 1) svg_->line(place({x_.low, y}), place({x_.high, y}), pen);
}

void Panel::identity() const {
  const double low = std::max(x_.low, y_.low);
  const double high = std::min(x_.high, y_.high);
  svg_->line(place({low, low}), place({high, high}), {colour::grey, 1, "4 3"});
}

void Panel::quartiles(double x, const std::vector<double>& values) const {
  const double median = quantile(values, 0.5);
  if (std::isnan(median)) return;
  const Point upper = place({x - 0.34, quantile(values, 0.75)});
  const Point lower = place({x + 0.34, quantile(values, 0.25)});
  svg_->rectangle({upper.x, upper.y, lower.x - upper.x, lower.y - upper.y}, "none", {colour::ink});
  svg_->line(place({x - 0.34, median}), place({x + 0.34, median}), {colour::ink, 2.4});
}

void Panel::swarm(double x, const std::vector<double>& values) const {
  std::vector<Point> points(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) points[i] = {x + jitter(i), values[i]};
  dots(points, colour::blue);
  quartiles(x, values);
}

double jitter(std::size_t index) {
  return 0.56 * (std::fmod(0.5 + static_cast<double>(index) * 0.6180339887, 1) - 0.5);
}

Tiles::Tiles(Svg& svg, std::size_t count, std::size_t across, double height)
    : svg_(&svg), across_(across), height_(height), top_(svg.height) {
  svg.width =
      figure_width * static_cast<double>(std::clamp<std::size_t>(count, 1, across)) / static_cast<double>(across);
}

Box Tiles::next() {
  const double pitch = figure_width / static_cast<double>(across_);
  const std::size_t row = given_ / across_;
  const Box box{pitch * static_cast<double>(given_ % across_) + tile_left,
                top_ + (tile_above + height_ + tile_below) * static_cast<double>(row) + tile_above,
                pitch - tile_left - tile_right, height_};
  ++given_;
  svg_->height = box.bottom() + tile_below;
  return box;
}

void draw_legend(Svg& svg, std::span<const LegendEntry> entries) {
  constexpr double sample = 28, line_height = 18, most_room = 220;
  double x = tile_left;
  for (const LegendEntry& entry : entries) {
    const double width = sample + 6 + std::min(text_width(entry.name, 11), most_room);
    if (x > tile_left && x + width > svg.width) x = tile_left, svg.height += line_height;
    const double y = svg.height + line_height / 2;
    if (entry.is_dot) {
      svg.dots(std::array{Point{x + sample - 4, y}}, entry.pen);
    } else {
      svg.line({x, y}, {x + sample, y}, entry.pen);
    }
    svg.text({x + sample + 6, y}, entry.name, {.room = most_room});
    x += width + 18;
  }
  svg.height += line_height + 4;
}

}  // namespace hunch::report
