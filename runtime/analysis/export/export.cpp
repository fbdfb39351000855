#include "runtime/analysis/export/export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <numeric>
#include <set>

#include "runtime/analysis/common/progress.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

/// Values that never vary become exactly zero.
std::vector<double> centred_values(std::vector<double> values) {
  const auto [least, most] = std::ranges::minmax(values);
  const double mean =
      std::clamp(std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()), least, most);
  for (double& value : values) value -= mean;
  return values;
}

class Exporter {
 public:
  Exporter(const ModelInfo& model, const Dataset& data, const ScanRuns& runs, const ExportOptions& options)
      : model_(model),
        data_(data),
        runs_(runs),
        options_(options),
        blank_{options.condition, options.with_unmodulated},
        compared_(options.readouts.size(), std::vector<double>(options.readouts.size())) {
    for (const std::size_t column : options.readouts) {
      const std::string& name = model.readouts[column].name;
      blank_.modulators.push_back({name, fmt::format("The readout {} of the model {}{}.", name, model.name,
                                                     options.raw ? "" : ", less its mean over the run's events")});
    }
    result_.correlations = compared_;
    refuse_to_replace_data();
  }

  /// `lines` has every readout on each of the subject's rows.
  void add(long subject, std::span<const double> lines) {
    for (const ScanRun& run : runs_.by_subject[subject]) {
      Events events = events_of(subject, run, lines);
      ExportedRun& done = result_.runs.emplace_back(ExportedRun{data_.subject_name(subject),
                                                                run.stem,
                                                                {},
                                                                std::ssize(events.onsets),
                                                                std::ssize(run.rows) - std::ssize(events.onsets)});
      if (events.onsets.empty()) continue;
      centre(events, run.stem);
      write_events(events, options_.format, path_of(run));
      done.paths = event_paths(events, options_.format, path_of(run));
      if (constexpr std::size_t most = 3; result_.examples.size() < most)
        result_.examples.emplace_back(run.stem, std::move(events));
    }
  }

  Exported finish() && {
    long events = 0, left_out = runs_.without_run;
    std::vector<std::string> empty;
    for (const ExportedRun& run : result_.runs) {
      events += run.events;
      left_out += run.left_out;
      if (run.events == 0) empty.push_back(run.stem);
    }
    if (events == 0) throw Error("no row has an onset, a duration and every readout, so there is nothing to export");
    result_.notes.push_back(fmt::format(
        "{} of {} in {}{}", show_count(events, "event"),
        show_count(std::ssize(result_.runs) - std::ssize(empty), "run"), options_.folder,
        left_out > 0
            ? fmt::format("; {} left out, for a missing onset, duration or readout", show_count(left_out, "row"))
            : ""));
    if (!empty.empty())
      result_.warnings.push_back("these runs have no event left, and get no file: " + show_list(empty));
    for (const auto& [name, stems] : constant_in_) {
      result_.warnings.push_back(
          fmt::format("readout '{}' is constant, and so explains nothing, in {}", name, show_list(stems)));
    }
    for (std::size_t i = 0; i < compared_.size(); ++i) {
      for (std::size_t j = 0; j < compared_.size(); ++j) {
        double& r = result_.correlations[i][j];
        r = compared_[i][j] > 0 ? r / compared_[i][j] : NAN;
        if (constexpr double high = 0.9; j >= i || !(std::abs(r) > high)) continue;
        result_.warnings.push_back(
            fmt::format("readouts '{}' and '{}' have a mean correlation of {:.2f} within runs, so one design can "
                        "hardly tell them apart",
                        blank_.modulators[j].name, blank_.modulators[i].name, r));
      }
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::string path_of(const ScanRun& run) const {
    return (std::filesystem::path(options_.folder) / run.stem).string();
  }

  void refuse_to_replace_data() const {
    std::error_code unreadable;
    std::set<std::filesystem::path> read;
    for (const TextTable& table : data_.tables()) {
      const std::filesystem::path path = std::filesystem::absolute(table.name(), unreadable);
      read.insert(std::filesystem::weakly_canonical(path, unreadable));
    }
    for (const std::vector<ScanRun>& runs : runs_.by_subject) {
      for (const ScanRun& run : runs) {
        for (const std::string& path : event_paths(blank_, options_.format, path_of(run))) {
          if (!read.contains(
                  std::filesystem::weakly_canonical(std::filesystem::absolute(path, unreadable), unreadable)))
            continue;
          throw UsageError(fmt::format("-o would replace {}, which --data reads; choose another folder", path));
        }
      }
    }
  }

  [[nodiscard]] Events events_of(long subject, const ScanRun& run, std::span<const double> lines) const {
    Events events = blank_;
    for (std::size_t i = 0; i < run.rows.size(); ++i) {
      const std::span line = lines.subspan(run.rows[i] * model_.readouts.size());
      const auto is_missing = [&](std::size_t column) { return std::isnan(line[column]); };
      if (std::isnan(run.onsets[i] + run.durations[i]) || std::ranges::any_of(options_.readouts, is_missing)) continue;
      events.onsets.push_back(run.onsets[i]);
      events.durations.push_back(run.durations[i]);
      for (std::size_t k = 0; k < options_.readouts.size(); ++k) {
        const ColumnInfo& readout = model_.readouts[options_.readouts[k]];
        const double cell = line[options_.readouts[k]];
        if (std::isinf(cell)) {
          throw Error(
              fmt::format("{}: readout '{}' of model '{}' is infinite\n  hint: empty that row's onset to leave it out, "
                          "or choose other readouts",
                          data_.where(subject, run.rows[i]), readout.name, model_.name));
        }
        const std::vector<double>& numbers = readout.levels.numbers;
        events.modulators[k].values.push_back(numbers.empty() ? cell : numbers[static_cast<std::size_t>(cell)]);
      }
    }
    return events;
  }

  /// Also notes how the readouts vary.
  void centre(Events& events, const std::string& stem) {
    std::vector<std::vector<double>> centred;
    centred.reserve(events.modulators.size());
    for (const Events::Modulator& modulator : events.modulators) centred.push_back(centred_values(modulator.values));
    const auto product = [&](std::size_t i, std::size_t j) {
      return std::inner_product(centred[i].begin(), centred[i].end(), centred[j].begin(), 0.0);
    };
    std::vector<double> norms;
    norms.reserve(centred.size());
    for (std::size_t i = 0; i < centred.size(); ++i) norms.push_back(std::sqrt(product(i, i)));
    for (std::size_t i = 0; i < centred.size(); ++i) {
      if (norms[i] == 0) constant_in_[events.modulators[i].name].push_back(stem);
      for (std::size_t j = 0; j < centred.size(); ++j) {
        if (norms[i] == 0 || norms[j] == 0) continue;
        result_.correlations[i][j] += product(i, j) / (norms[i] * norms[j]);
        ++compared_[i][j];
      }
      if (!options_.raw) events.modulators[i].values = centred[i];
    }
  }

  const ModelInfo& model_;
  const Dataset& data_;
  const ScanRuns& runs_;
  const ExportOptions& options_;
  Events blank_;
  std::vector<std::vector<double>> compared_;  ///< How many runs each correlation is summed over.
  std::map<std::string, std::vector<std::string>> constant_in_;
  Exported result_;
};

}  // namespace

Exported export_regressors(const Model& model, std::vector<RunSubject> subjects, const Dataset& data,
                           const ScanRuns& runs, const ExportOptions& options) {
  Exporter exporter(model.info(), data, runs, options);
  // One thread gives the subjects in order, and writing takes longer than running.
  Runner runner(model, std::move(subjects), Grid(), {.threads = 1});
  Progress progress("export", data.subjects());
  std::vector<double> lines;
  runner.all_readouts([&](const Readouts& some) {
    lines.insert(lines.end(), some.cells, some.cells + some.count * model.info().readouts.size());
    if (some.first + some.count < data.rows(some.subject)) return;
    exporter.add(some.subject, lines);
    lines.clear();
    progress.advance();
  });
  Exported exported = std::move(exporter).finish();
  if (const auto names = runner.out_of_iterations(); !names.empty())
    exported.warnings.push_back(warn_of_iterations(model, names));
  return exported;
}

}  // namespace hunch
