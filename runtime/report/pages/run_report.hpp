// The report of `run`, gathered while its table is written.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/run/run.hpp"
#include "runtime/report/draw/traces.hpp"

namespace hunch::report {

class RunReport {
 public:
  RunReport(std::span<const Runner> runners, std::span<const GridAxis> axes, const TraceChoice& choice);

  /// Safe to call from several threads.
  void add(std::size_t model, const Readouts& lines);
  void draw(Page& page) const;

 private:
  std::vector<Traces::Source> choose_sources(std::span<const Runner> runners, std::span<const GridAxis> axes);

  std::map<std::pair<std::size_t, long>, std::size_t> source_of_;  ///< By model and point.
  std::vector<long> widths_;
  long runs_ = 0;
  Traces traces_;
};

}  // namespace hunch::report
