#include "runtime/analysis/regress/signals.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "runtime/data/table/cells.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/parallel.hpp"

namespace hunch {
namespace {

/// A header may have a colon of its own.
std::pair<int, int> ends_of_range(const Dataset& data, const std::string& range) {
  constexpr std::string_view mend = "--signals FIRST:LAST names the first and the last column of signals";
  if (const auto only = data.find(range)) return {*only, *only};
  for (auto colon = range.find(':'); colon != std::string::npos; colon = range.find(':', colon + 1)) {
    const auto first = data.find(range.substr(0, colon));
    if (first) return {*first, data.require(range.substr(colon + 1), mend)};
  }
  const int absent = data.require(range.substr(0, range.find(':')), mend);
  return {absent, absent};
}

void find_channels(SignalLayout& layout) {
  std::vector<std::string> channels, times;
  for (const std::string& name : layout.names) {
    const std::size_t cut = name.rfind('_');
    if (cut == std::string::npos) return;
    if (channels.empty() || channels.back() != name.substr(0, cut)) channels.push_back(name.substr(0, cut));
    if (channels.size() == 1) times.push_back(name.substr(cut + 1));
  }
  if (times.size() < 2 || channels.size() * times.size() != layout.names.size()) return;
  for (std::size_t i = 0; i < layout.names.size(); ++i) {
    if (layout.names[i] != channels[i / times.size()] + "_" + times[i % times.size()]) return;
  }
  layout.channels = std::move(channels);
  layout.times = std::move(times);
}

std::vector<std::string> counting_names(long count) {
  std::vector<std::string> names(count);
  for (long i = 0; i < count; ++i) names[i] = std::to_string(i + 1);
  return names;
}

}  // namespace

SignalSource SignalSource::of_columns(const Dataset& data, const std::string& range) {
  SignalSource source(data);
  const auto [first, last] = ends_of_range(data, range);
  if (first > last) {
    throw Error(fmt::format("--signals {0}: in the data, {2} comes before {1}\n  hint: write --signals {2}:{1}", range,
                            data.headers()[first], data.headers()[last]));
  }
  for (int column = first; column <= last; ++column) {
    source.columns_.push_back(data.require(data.headers()[column], "every file must have all the signals"));
    source.layout_.names.push_back(data.headers()[column]);
  }
  find_channels(source.layout_);
  return source;
}

SignalSource SignalSource::of_files(const Dataset& data, const std::vector<std::string>& paths) {
  std::map<std::string, std::string> by_name;
  for (const std::string& path : paths) {
    const auto [entry, is_new] = by_name.try_emplace(std::filesystem::path(path).stem().string(), path);
    if (!is_new) {
      throw Error(fmt::format("{} and {} are both named after subject {}; give one file for each subject",
                              entry->second, path, show_cell(entry->first)));
    }
    std::error_code ignored;
    if (!std::filesystem::exists(path, ignored)) throw Error(fmt::format("--signal-file: there is no file {}", path));
  }
  SignalSource source(data);
  std::vector<std::string> lacking;
  for (long subject = 0; subject < data.subjects(); ++subject) {
    if (auto entry = by_name.extract(data.subject_name(subject))) {
      source.paths_.push_back(entry.mapped());
    } else {
      lacking.push_back(data.subject_name(subject));
    }
  }
  for (const auto& [name, path] : by_name) source.unused_.push_back(path);
  if (lacking.empty()) return source;
  throw Error(fmt::format(
      "no --signal-file is named after subject{} {}{}\n  hint: name each file after its subject, as in {}.npy, or "
      "leave subjects out with --where",
      lacking.size() == 1 ? "" : "s", show_list(lacking),
      source.unused_.empty() ? "" : "\n  files that name no subject: " + show_list(source.unused_), lacking.front()));
}

Signals SignalSource::read(long subject, int threads) {
  if (!paths_.empty()) return read_file(subject);
  const long count = std::ssize(columns_);
  Signals signals{.rows = data_->rows(subject), .signals = count, .shape = {count}, .by_signal = true};
  signals.values.resize(signals.rows * count);
  parallel_for(count, threads, [&](long signal, int) {
    std::ranges::copy(data_->numbers(subject, columns_[signal]), signals.values.begin() + signal * signals.rows);
  });
  return signals;
}

Signals SignalSource::read_file(long subject) {
  const std::string& path = paths_[subject];
  Signals signals = read_signals(path);
  if (signals.rows != data_->rows(subject)) {
    throw Error(fmt::format(
        "{}: the array is {} x {}, but subject {} has {}{}\n  hint: its first index must be the row; keep a rejected "
        "trial as a row of NaN, or mark it for --exclude",
        path, signals.rows, fmt::join(signals.shape, " x "), show_cell(data_->subject_name(subject)),
        show_count(data_->rows(subject), "row"), data_->options().where.empty() ? "" : " after --where"));
  }
  if (read_.empty()) {
    shape_ = signals.shape;
    layout_ = {.names = counting_names(signals.signals), .from_files = true};
    if (shape_.size() == 2) {
      layout_.channels = counting_names(shape_[0]);
      layout_.times = counting_names(shape_[1]);
    }
  } else if (signals.shape != shape_) {
    throw Error(fmt::format("{}: each row has {} signals, but in {} it has {}\n  hint: fill a lost channel with NaN",
                            path, fmt::join(signals.shape, " x "), read_.front().path, fmt::join(shape_, " x ")));
  }
  read_.push_back({path, signals.hash});
  return signals;
}

}  // namespace hunch
