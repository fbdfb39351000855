#include "runtime/analysis/export/scan_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "runtime/data/dataset/bids.hpp"
#include "runtime/data/table/input_file.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

/// BIDS allows only ASCII letters and digits, so other letters are spelt by their codes and signs are dropped.
std::string bids_label(std::string_view text, std::string_view key) {
  constexpr std::size_t longest = 60;
  if (text.starts_with(fmt::format("{}-", key))) text.remove_prefix(key.size() + 1);
  std::string label;
  for (const char16_t c : to_utf16(text)) {
    if (c >= 0x80) label += fmt::format("u{:04x}", static_cast<unsigned>(c));
    if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9')) label += static_cast<char>(c);
  }
  return fmt::format("{}-{}", key, label.empty() ? "x" : label.substr(0, longest));
}

class RunDivider {
 public:
  RunDivider(const Dataset& data, const ScanColumns& columns)
      : data_(data),
        columns_(columns),
        onset_(data.require(columns.onset,
                            "--onset takes the column of the events' times, in seconds from the start of the run")) {
    data.check_unambiguous(onset_);
    if (columns.run) run_ = data.require(*columns.run, "--run takes the column that tells a subject's runs apart");
    if (const auto number = cell_number(columns.duration)) {
      if (!std::isfinite(*number) || *number < 0) throw UsageError("--duration takes a column, or a number from 0 up");
      return;
    }
    duration_ = data.require(columns.duration, "--duration takes a column, or a number of seconds");
    data.check_unambiguous(*duration_);
  }

  ScanRuns divide() && {
    for (long s = 0; s < data_.subjects(); ++s) add_subject(s);
    // No design leaves minutes between most of its events.
    if (2 * long_gaps_ > gaps_) {
      result_.warnings.push_back(
          fmt::format("most events are over {} apart in {}; if that is milliseconds, convert them to seconds", long_gap,
                      show_cell(columns_.onset)));
    }
    if (2 * long_events_ > data_.total_rows()) {
      result_.warnings.push_back(
          fmt::format("most events last over {}; if --duration is in milliseconds, convert it to seconds", long_gap));
    }
    return std::move(result_);
  }

 private:
  static constexpr double long_gap = 120;

  /// A run or a session may have parameters of its own, and so be among the subject's columns, but is no other person.
  [[nodiscard]] std::string person_and_session(long subject) const {
    std::string person, session;
    for (const int column : data_.subject_columns()) {
      const std::string& header = data_.headers()[column];
      const std::string_view text = data_.text(subject, 0, column);
      if (!person.empty() && column == run_) continue;
      if (!person.empty() &&
          (header == columns_.session || header_letters(header) == "session" || header_letters(header) == "ses")) {
        session += text;
      } else {
        person += text;
      }
    }
    return bids_label(person.empty() ? data_.subject_name(subject) : person, "sub") +
           (session.empty() ? "" : "_" + bids_label(session, "ses"));
  }

  [[nodiscard]] std::string stem_of(long subject, std::size_t table, std::optional<std::string_view> run) const {
    const std::string& path = data_.tables()[table].name();
    std::string stem = person_and_session(subject) + "_" + bids_label(columns_.task, "task");
    if (bids_subject_of(path)) {
      stem = file_stem(path);
      stem.resize(stem.rfind('_'));
    }
    const std::string label = run ? "_" + bids_label(*run, "run") : "";
    return (stem + "_").find(label + "_") == std::string::npos ? stem + label : stem;
  }

  void add_subject(long subject) {
    std::vector<ScanRun>& runs = result_.by_subject.emplace_back();
    const std::vector<double> onsets = data_.numbers(subject, onset_);
    const std::vector<double> durations = duration_ ? data_.numbers(subject, *duration_)
                                                    : std::vector(onsets.size(), cell_number_or_nan(columns_.duration));
    std::map<std::size_t, bool> is_run_file;
    std::map<std::pair<long, std::string>, std::size_t> indices;
    for (long row = 0; row < data_.rows(subject); ++row) {
      const auto label = run_ ? data_.cell(subject, row, *run_) : std::nullopt;
      if (run_ && !label) {
        if (!std::isnan(onsets[row]))
          refuse(subject, row, "this row has an onset and no run; fill in " + show_cell(*columns_.run));
        ++result_.without_run;
        continue;
      }
      if (std::isinf(onsets[row]) || std::isinf(durations[row]) || durations[row] < 0) {
        refuse(subject, row,
               fmt::format("an event cannot start at {} and last {}; correct the cell, or name its code with --missing",
                           onsets[row], durations[row]));
      }
      const std::size_t table = data_.table_of(subject, row);
      if (!is_run_file.contains(table)) is_run_file[table] = bids_subject_of(data_.tables()[table].name()).has_value();
      const auto [entry, is_new] = indices.try_emplace(
          {is_run_file[table] ? static_cast<long>(table) : -1, label ? value_key(*label) : ""}, runs.size());
      if (is_new) runs.push_back({claim(stem_of(subject, table, label), subject, row)});
      ScanRun& run = runs[entry->second];
      run.rows.push_back(row);
      run.onsets.push_back(onsets[row]);
      run.durations.push_back(durations[row]);
      if (durations[row] > long_gap) ++long_events_;
    }
    for (const ScanRun& run : runs) check_order(subject, run);
  }

  /// Some file systems ignore case.
  std::string claim(std::string stem, long subject, long row) {
    const auto [entry, is_new] = claimed_.try_emplace(fold_case(stem), subject, row);
    if (is_new) return stem;
    const auto [other, its_row] = entry->second;
    refuse(subject, row,
           fmt::format("this run of subject {} would be called {}, like that of {} at {}, since a name keeps only "
                       "letters and digits; rename one",
                       show_cell(data_.subject_name(subject)), stem, show_cell(data_.subject_name(other)),
                       data_.where(other, its_row)));
  }

  void check_order(long subject, const ScanRun& run) {
    double previous = NAN;
    for (std::size_t i = 0; i < run.rows.size(); ++i) {
      const double onset = run.onsets[i];
      if (onset < previous) {
        refuse(subject, run.rows[i],
               fmt::format("the onset goes back from {} to {} within one run\n  hint: name the column of runs with "
                           "--run, or the code for a missing onset with --missing",
                           previous, onset));
      }
      if (onset > previous) ++gaps_;
      if (onset > previous + long_gap) ++long_gaps_;
      if (!std::isnan(onset)) previous = onset;
    }
  }

  [[noreturn]] void refuse(long subject, long row, const std::string& why) const {
    throw Error(fmt::format("{}: {}", data_.where(subject, row), why));
  }

  const Dataset& data_;
  const ScanColumns& columns_;
  int onset_;
  std::optional<int> duration_, run_;
  std::map<std::string, std::pair<long, long>> claimed_;  ///< By stem: the subject, and its first row.
  long gaps_ = 0, long_gaps_ = 0, long_events_ = 0;
  ScanRuns result_;
};

}  // namespace

ScanRuns divide_into_runs(const Dataset& data, const ScanColumns& columns) {
  return RunDivider(data, columns).divide();
}

}  // namespace hunch
