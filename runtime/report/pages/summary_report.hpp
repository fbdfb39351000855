// The report of `run --summary`, gathered while its table is written.
#pragma once

#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/run/run.hpp"
#include "runtime/report/draw/page.hpp"
#include "runtime/report/draw/track.hpp"

namespace hunch::report {

class SummaryReport {
 public:
  SummaryReport(std::span<const Runner> runners, std::vector<GridAxis> axes);

  /// Safe to call from several threads.
  void add(std::size_t model, const RunSummary& summary);
  void draw(Page& page) const;

 private:
  /// The log likelihood or a summary, of one model.
  struct Measure {
    std::size_t model = 0;
    std::string name;
    int summary = -1;
    std::vector<Moments> by_subject;
    std::vector<std::vector<Moments>> by_value;  ///< By axis, and then by bin of its values.
  };

  [[nodiscard]] std::vector<std::string> measure_names() const;
  [[nodiscard]] std::size_t bin_of(std::size_t axis, double value) const;
  void draw_subjects(Page& page) const;
  void draw_axis(Page& page, std::size_t axis) const;

  std::vector<std::string> models_, subjects_;
  std::vector<Grid> grids_;
  std::vector<GridAxis> axes_;  ///< With their values in order.
  std::vector<Measure> measures_;
  bool has_infinite_ = false;
  std::mutex mutex_;
};

}  // namespace hunch::report
