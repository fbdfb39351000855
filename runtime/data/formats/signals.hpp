// Arrays of signals, such as single-trial EEG, with a row for each row of a subject's data.
#pragma once

#include <string>
#include <vector>

namespace hunch {

struct Signals {
  long rows = 0;
  long signals = 0;
  std::vector<long> shape;  ///< Of one row: {signals}, or {channels, times} with signal = channel * times + time.
  /// Whether `values` holds signal after signal, and not row after row. It is as the file had it.
  bool by_signal = false;
  std::vector<double> values;  ///< NaN where missing.
  std::string hash;            ///< Of the file, for the record.

  [[nodiscard]] double at(long row, long signal) const {
    return values[by_signal ? signal * rows + row : row * signals + signal];
  }
};

/// Reads a .npy file, or a .mat file with one numeric array, of one to three dimensions. Throws Error.
[[nodiscard]] Signals read_signals(const std::string& path);
/// Reads the bytes of a .npy file that messages call `name`.
[[nodiscard]] Signals parse_npy(const std::string& bytes, const std::string& name);

}  // namespace hunch
