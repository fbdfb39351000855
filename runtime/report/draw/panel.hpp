// One pair of axes in a drawing, and the marks that go on it. Points are in the axes' units.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/report/draw/axis.hpp"
#include "runtime/report/draw/svg.hpp"

namespace hunch::report {

class Panel {
 public:
  /// `margin` is the room to the left of the box, for labels.
  Panel(Svg& svg, const Box& box, PlotAxis x, PlotAxis y, double margin = 56);

  [[nodiscard]] const Box& box() const { return box_; }
  /// What lies outside goes to the edge, and NaN stays NaN.
  [[nodiscard]] Point place(Point point) const;

  /// Above the box: a name at the left, and a remark at the right.
  void heading(const std::string& name, const std::string& remark = "") const;
  /// Faint lines at the ticks of y.
  void grid() const;
  /// The frame, the ticks and their labels.
  void frame() const;

  /// Broken at each point whose y is NaN. A point with no neighbour is a dot.
  void line(std::span<const Point> points, const Pen& pen) const;
  /// Between two lines with the same x and the same breaks.
  void band(std::span<const Point> lower, std::span<const Point> upper, const std::string& fill,
            double opacity = 0.22) const;
  /// Smaller, the more there are: here, or `among` all the panel's.
  void dots(std::span<const Point> points, const std::string& fill, std::size_t among = 0) const;
  void crosses(std::span<const Point> points, const std::string& ink = colour::vermilion) const;
  /// The line of least squares through the pairs that are known. Gives their correlation and number, in words.
  [[nodiscard]] std::string trend(std::span<const double> xs, std::span<const double> ys) const;
  void rule_at_y(double y, const Pen& pen) const;
  /// The line y = x.
  void identity() const;
  /// The median of the values, and a box between their quartiles, around `x`.
  void quartiles(double x, const std::vector<double>& values) const;
  /// A dot for each value around `x`, and their quartiles.
  void swarm(double x, const std::vector<double>& values) const;

 private:
  [[nodiscard]] std::vector<Point> placed(std::span<const Point> points) const;

  Svg* svg_;
  Box box_;
  PlotAxis x_, y_;
  double margin_;
};

/// A small sideways shift for the point with that index, so that equal values stay apart.
[[nodiscard]] double jitter(std::size_t index);

/// Hands out the boxes of small multiples, row by row, and grows the drawing to hold them.
class Tiles {
 public:
  /// Fewer than `across` tiles make the drawing narrower.
  Tiles(Svg& svg, std::size_t count, std::size_t across, double height);
  [[nodiscard]] Box next();

 private:
  Svg* svg_;
  std::size_t across_, given_ = 0;
  double height_, top_;
};

struct LegendEntry {
  std::string name;
  Pen pen;
  bool is_dot = false;
};

/// Adds it below what is drawn so far.
void draw_legend(Svg& svg, std::span<const LegendEntry> entries);

}  // namespace hunch::report
