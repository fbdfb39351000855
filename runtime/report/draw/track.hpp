// One input, state or readout over a subject's rows, gathered into few enough bins to draw.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/model/info.hpp"
#include "runtime/report/draw/axis.hpp"
#include "runtime/report/draw/heat.hpp"

namespace hunch::report {

/// Of the finite values that it is given.
struct Moments {
  double count = 0, mean = 0, squares = 0;
  Range range;

  void add(double value);
  [[nodiscard]] double mean_or_nan() const;
  [[nodiscard]] double deviation() const;
};

struct Track {
  enum class Role : std::uint8_t { input, response, state, readout };
  enum class Shape : std::uint8_t {
    number,  ///< A line.
    level,   ///< A heat map of how often each level was taken.
    vector,  ///< A heat map of its entries.
  };

  std::string name;
  Role role = Role::input;
  Shape shape = Shape::number;
  long column = 0;                  ///< Its first, in a line of inputs and states or in one of readouts.
  std::vector<std::string> labels;  ///< Of the levels or the entries.
  std::vector<double> numbers;      ///< Of the levels, if its cells are their indices and it is drawn as a line.

  [[nodiscard]] bool looks_like(const Track& other) const {
    return name == other.name && shape == other.shape && labels == other.labels;
  }
};

/// The inputs that are `present`, the states if they were drawn, and the readouts.
[[nodiscard]] std::vector<Track> tracks_of(const ModelInfo& model, const std::vector<bool>& present, bool with_states);

class BinnedTrack {
 public:
  /// Rows past `rows` are ignored.
  BinnedTrack(const Track& track, long rows, long most_bins);

  void add(long row, const double* line);

  [[nodiscard]] const Track& track() const { return *track_; }
  [[nodiscard]] long bins() const { return bins_; }
  [[nodiscard]] long bin_of(long row) const { return (2 * row + 1) * bins_ / (2 * rows_); }
  /// On an axis that counts rows from 1.
  [[nodiscard]] double middle(long bin) const;
  [[nodiscard]] const Moments& at(long bin) const { return cells_[bin]; }
  /// With the last level at the top.
  [[nodiscard]] Heat heat() const;
  [[nodiscard]] bool has_infinite() const { return has_infinite_; }

 private:
  const Track* track_;
  long rows_, bins_, slots_;
  std::vector<Moments> cells_;  ///< By slot and bin. A slot is a level or an entry, or several if there are many.
  bool has_infinite_ = false;
};

}  // namespace hunch::report
