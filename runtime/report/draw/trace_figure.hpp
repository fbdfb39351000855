// Tracks one above another on a shared axis of rows, with models side by side.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/report/draw/page.hpp"
#include "runtime/report/draw/track.hpp"

namespace hunch::report {

/// One model, at one point of a grid.
struct TraceColumn {
  std::string title;
  std::vector<BinnedTrack> tracks;
  std::span<const unsigned char> marks;  ///< As in kernel::Series; empty if the subjects' differ.
};

/// One subject, the start of one, or the mean of all.
struct TraceView {
  std::string name, title;
  long rows = 0;
  bool pooled = false;
  std::vector<TraceColumn> columns;
};

/// How many bins suit a view with so many columns.
[[nodiscard]] long bins_for(std::size_t columns);

/// As one figure or, if there are many columns, as several on the same scales.
void add_trace_figures(Page& page, const TraceView& view);

}  // namespace hunch::report
