// A model that is shown its rows one at a time, as inside a running experiment. See docs/cpp.md.
#pragma once

#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "runtime/model/error.hpp"
#include "runtime/model/linked.hpp"
#include "runtime/model/model.hpp"

namespace hunch {

/// A number, a level's label or, with neither, a missing value. A level that is read out has all that it can.
struct Cell {
  Cell() = default;
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  Cell(Number value) : number(static_cast<double>(value)) {}
  Cell(const char* text) : label(text) {}
  Cell(std::string text) : label(std::move(text)) {}

  double number = std::numeric_limits<double>::quiet_NaN();
  std::string label;
};

/// By the name of an input or a readout; for a vector, of each entry: "cost.low".
using Cells = std::map<std::string, Cell>;

/// Copies go their own ways. Whatever is wrong throws Error, and leaves the observer as it was.
class Observer {
 public:
  /// Parameters that are not named keep their declared values.
  explicit Observer(Model model, const std::map<std::string, double>& params = {});

  /// Takes a row, in which inputs that are not named are missing. Returns the last line of what `hunch run` would
  /// give for the rows so far. An input with a formula is computed, unless the first row names it.
  Cells step(const Cells& inputs);
  /// The next row starts an episode, as if the column of `episodes by` had changed.
  void end_episode();
  /// The next row starts a sequence, as if the column of `reset by` had changed.
  void reset();

 private:
  struct Row;
  /// What the model carries after some of the rows, so that they need not be run again.
  struct Progress {
    Lanes lanes = Lanes::one;
    std::vector<unsigned char> carried;
    long rows = 0, sequence_rows = 0, episode_rows = 0;
  };

  [[nodiscard]] std::vector<double> encode(const Cells& inputs) const;
  void choose_computed(const Cells& inputs);
  /// Runs the rows up to `last` that `progress` lacks, and gives the line of the last. None if doubles underflow.
  std::optional<std::vector<double>> advance(Progress& progress, const Row& last, bool ends_episode) const;

  Model model_;
  std::vector<double> params_;
  std::vector<bool> computed_;       ///< By column.
  std::shared_ptr<const Row> last_;  ///< It leads back through the sequence, in case that has to be run again.
  Progress progress_;
  unsigned char next_marks_ = kernel::mark::starts_sequence | kernel::mark::starts_episode;
  long rows_in_episode_ = 0;
};

}  // namespace hunch
