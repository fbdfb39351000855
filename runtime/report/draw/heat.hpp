// Heat maps, in one ramp whose lightness falls steadily, so that they read the same in grey.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/report/draw/axis.hpp"
#include "runtime/report/draw/svg.hpp"

namespace hunch::report {

struct Heat {
  long rows = 0, columns = 0;
  std::vector<double> values;  ///< Row after row, from the top. NaN is drawn as missing.

  enum class Merge : std::uint8_t { mean, highest };
  /// With neighbouring cells merged, as far as is needed.
  [[nodiscard]] Heat within(long most_rows, long most_columns, Merge merge) const;
};

/// Values past an end of `range` take that end's colour.
[[nodiscard]] std::string heat_colour(double value, const Range& range);
void draw_heat(Svg& svg, const Box& box, const Heat& heat, const Range& range);

struct HeatKey {
  Range range;
  bool open_below = false, open_above = false;  ///< Whether there are values past that end.
  std::string title;
};

/// An upright bar, with its ends labelled to the right.
void draw_heat_key(Svg& svg, Point top_left, double height, const HeatKey& key);

/// A y axis for rows that run from the top.
[[nodiscard]] PlotAxis downward(PlotAxis axis);

}  // namespace hunch::report
