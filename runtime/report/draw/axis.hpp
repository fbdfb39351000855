// The range of some values, and an axis with round ticks that covers it.
#pragma once

#include <limits>
#include <span>
#include <string>
#include <vector>

namespace hunch::report {

/// Of the finite values that it is given.
struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void add(double value);
  void add(std::span<const double> values);
  [[nodiscard]] bool empty() const { return low > high; }
  /// The same, unless it is empty or all but a point: then something around it.
  [[nodiscard]] Range opened() const;
};

struct Tick {
  double value = 0;
  std::string label;
  std::string note;  ///< On a second line, below an x axis.
};

struct PlotAxis {
  double low = 0, high = 1;
  std::vector<Tick> ticks;
  std::string title;

  /// From 0 at `low` to 1 at `high`.
  [[nodiscard]] double share(double value) const { return (value / 2 - low / 2) / (high / 2 - low / 2); }
  /// With the ticks, but not their labels or the title, for a panel that shares them with another.
  [[nodiscard]] PlotAxis unlabelled() const;
  /// Without a label that would stick out past the high end, where the next panel begins. `length` is in pixels.
  [[nodiscard]] PlotAxis trimmed(double length) const;
};

/// With a margin at each end, and from two to about `ticks` ticks.
[[nodiscard]] PlotAxis number_axis(Range range, int ticks, std::string title = "");
/// Counts from 1: item k takes the stretch from k - 1/2 to k + 1/2.
[[nodiscard]] PlotAxis count_axis(long count, int ticks, std::string title = "");
/// The same stretches, with evenly spaced names for ticks, at most `ticks` of them.
[[nodiscard]] PlotAxis name_axis(std::span<const std::string> names, int ticks, std::string title = "");
/// As many names as fit side by side in `length` pixels.
[[nodiscard]] PlotAxis level_name_axis(std::span<const std::string> names, double length, std::string title = "");
/// The same, with the size of each group below its name.
[[nodiscard]] PlotAxis group_axis(std::span<const std::string> names, std::span<const long> counts, double length,
                                  std::string title);

/// Interpolates among the finite values; NaN if there are none.
[[nodiscard]] double quantile(std::vector<double> values, double share);

}  // namespace hunch::report
