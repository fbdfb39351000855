// Gathers the rows of some subjects, and the mean of all, as they go by. Its memory does not grow with the rows.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "runtime/data/dataset/series.hpp"
#include "runtime/report/draw/trace_figure.hpp"

namespace hunch::report {

/// What to draw. Where a list is empty, the first few are.
struct TraceChoice {
  std::vector<std::string> subjects;  ///< --show
  std::vector<std::string> tracks;    ///< --plot
};

/// Their indices. Throws UsageError for a name that none of `subjects` has.
[[nodiscard]] std::vector<long> subjects_to_show(const std::vector<std::string>& subjects, const TraceChoice& choice);

class Traces {
 public:
  struct Source {
    std::string title;
    std::vector<Track> tracks;
    std::vector<OwnedSeries> series;  ///< By subject, for their marks.
  };

  Traces(std::vector<Source> sources, const std::vector<std::string>& subjects, const TraceChoice& choice);

  struct Lines {
    bool of_readouts = true;  ///< Or else of inputs and states.
    long first = 0, count = 0, width = 0;
    const double* cells = nullptr;
  };
  /// Safe to call from several threads.
  void add(std::size_t source, long subject, const Lines& lines);

  void draw(Page& page) const;

 private:
  void add_view(TraceView view, std::optional<long> subject);

  std::vector<Source> sources_;
  std::vector<TraceView> views_;
  std::vector<std::optional<long>> subject_of_;  ///< By view; none for the mean.
  std::vector<std::string> notes_;
  std::mutex mutex_;
};

}  // namespace hunch::report
