// Writes a model's readouts as regressors for imaging. docs/exporting.md describes the files.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/export/scan_runs.hpp"
#include "runtime/analysis/run/run.hpp"
#include "runtime/data/output/events.hpp"

namespace hunch {

struct ExportOptions {
  std::vector<std::size_t> readouts;  ///< Into ModelInfo::readouts.
  EventFormat format = EventFormat::bids;
  std::string folder;
  std::string condition;
  bool with_unmodulated = false;
  bool raw = false;
};

struct ExportedRun {
  std::string subject, stem;
  std::vector<std::string> paths;  ///< None if no event is left.
  long events = 0, left_out = 0;
};

struct Exported {
  std::vector<ExportedRun> runs;
  std::vector<std::pair<std::string, Events>> examples;  ///< The first few runs, by their stems.
  /// By readout and readout: the mean of their correlations within runs.
  std::vector<std::vector<double>> correlations;
  std::vector<std::string> notes, warnings;
};

/// Writes each subject's files as soon as it is run. Throws UsageError, before any, if one would replace the data's.
[[nodiscard]] Exported export_regressors(const Model& model, std::vector<RunSubject> subjects, const Dataset& data,
                                         const ScanRuns& runs, const ExportOptions& options);

}  // namespace hunch
