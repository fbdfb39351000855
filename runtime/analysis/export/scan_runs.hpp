// The runs of a scan: which rows each has, when they happened, and what its files are called.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/data/dataset/dataset.hpp"

namespace hunch {

struct ScanColumns {
  std::string onset;
  std::string duration;  ///< A column, or a number.
  std::optional<std::string> run;
  std::string task;     ///< For the files' names, where the data's files are not named as in BIDS.
  std::string session;  ///< May be empty.
};

struct ScanRun {
  std::string stem;  ///< "sub-01_task-offers_run-2": no path, and unlike any other run's.
  std::vector<long> rows;
  std::vector<double> onsets, durations;  ///< For each of `rows`; NaN if missing.
};

struct ScanRuns {
  std::vector<std::vector<ScanRun>> by_subject;
  long without_run = 0;  ///< Rows with neither a run nor an onset.
  std::vector<std::string> warnings;
};

/// Throws Error if onsets go back within a run, or two runs would have one name.
[[nodiscard]] ScanRuns divide_into_runs(const Dataset& data, const ScanColumns& columns);

}  // namespace hunch
