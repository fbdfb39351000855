// `estimate ... each row`.
#pragma once

#include "runtime/kernel/drivers/cursor.hpp"
#include "runtime/kernel/inference/baum_welch.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// The lanes are prefixes of a sequence, and each takes the next prefix when its own has converged. Rows
/// count from the sequence's first.
/// If the rows are `Drawn`, each waits for `refit`.
template <class Model, bool InDoubles, bool Drawn>
class RowEstimates {
  using Steps = BaumWelch<Model, InDoubles, InDoubles && !Drawn ? estimator_width(Model::estimate.footprint) : 1>;
  using Const = typename Steps::Const;
  static constexpr int width = Steps::width;
  static constexpr int cells = Steps::cells;
  static constexpr int joint_states = Steps::options.joint_states;
  static constexpr int columns = Model::sizes.columns;

 public:
  void close() {
    steps_.close();
    frames_.clear();
    results_.clear();
    drawn_cells_.clear();
  }

  /// A subject's results are kept for the next run, if they are few enough.
  bool begin_subject(const Run& run) {
    const long rows = run.series->rows;
    if (steps_.repeats(run) && keeps_all_ && !Drawn) return true;
    constexpr long most_kept = 1L << 23;
    keeps_all_ = rows <= most_kept / (cells + joint_states) && results_.reserve(rows);
    rows_done_ = 0;
    cut_short_ = fitted_ = 0;
    fault_ = {};
    return true;
  }

  bool begin_sequence(const Run& run, long first_row) {
    const Series& series = *run.series;
    const long rows = next_marked(series, first_row, mark::starts_sequence) - first_row;
    if (!frames_.reserve(rows) || !steps_.reserve(rows) || !results_.reserve(rows)) return false;
    if (Drawn && !drawn_cells_.reserve(rows * columns)) return false;
    first_row_ = first_row;
    own_ = &results_[keeps_all_ ? first_row : 0];
    if (keeps_all_ && first_row < rows_done_) return true;
    for (int column = 0; column < columns; ++column) {
      const double* const recorded = series.columns[column];
      columns_[column] = Drawn ? &drawn_cells_[column * rows] : recorded != nullptr ? recorded + first_row : nullptr;
      for (long row = 0; Drawn && row < rows; ++row) drawn_cells_[column * rows + row] = not_a_number;
    }
    sequence_ = {rows, columns_, series.marks + first_row};
    steps_.begin(sequence_);
    for (long row = 0; row < rows; ++row) own_[row].fitted = false;
    if (!Drawn) fit_prefixes(0, rows);
    rows_done_ = first_row + rows;
    return true;
  }

  void remember(int column, long row, double cell) { drawn_cells_[column * sequence_.rows + row] = cell; }
  void refit(long row) { fit_prefixes(row, row + 1); }

  const Fault* fault_on(long subject_row) const { return fault_.row == subject_row ? &fault_ : nullptr; }
  const Const* tables_after(long row) const { return row >= 0 && is_fitted(row) ? own_[row].tables : steps_.declared; }
  const Const* joint_before(long row) const { return own_[row].joint; }
  /// The odd prefix that creeps on, as short ones do, hardly moves the readouts.
  [[nodiscard]] bool is_cut_short() const { return 10 * cut_short_ > fitted_; }
  bool is_fitted(long row) const { return own_[row].fitted; }

 private:
  struct Result {
    Const tables[cells];
    Const joint[joint_states];  ///< Before the row, under those tables.
    bool fitted;
  };

  struct Progress {
    int iterations;
    double objective;
    bool converged;  ///< Then one more pass filters the prefix under its final tables.
  };

  /// Fits the prefixes whose last rows are in [from, end).
  void fit_prefixes(long from, long end) {
    typename Steps::Stretches lanes{{0}, {end}};
    steps_.first_seen = -1;
    steps_.read_rows(lanes, frames_.cells);
    if (steps_.first_seen < 0) return;
    long next = from > steps_.first_seen ? from : steps_.first_seen;
    lanes = {};
    Progress progress[width]{};
    while (true) {
      for (int i = 0; i < width; ++i) {
        if (lanes.rows[i] > 0) continue;
        for (int cell = 0; cell < cells; ++cell) set_lane(steps_.tables[cell], i, steps_.declared[cell]);
        progress[i] = {0, 0, Steps::options.iterations == 0};
        if (next < end && fault_.site < 0) lanes.rows[i] = ++next;
      }
      if (lanes.longest() == 0) return;
      steps_.begin_iteration();
      const auto objective = steps_.expect(lanes, frames_.cells) + steps_.log_prior();
      for (int i = 0; i < width; ++i) {
        if (lanes.rows[i] > 0 && advance(progress[i], i, lanes.rows[i] - 1, lane(objective, i))) lanes.rows[i] = 0;
      }
      steps_.maximise(steps_.counts);
    }
  }

  /// After an E-step of lane i. True if its prefix is done with.
  bool advance(Progress& progress, int i, long row, double objective) {
    if (const Fault& fault = steps_.faults[i]; fault.site >= 0) {
      if (fault_.site < 0 || first_row_ + row < fault_.row) fault_ = {fault.site, first_row_ + row, fault.value};
      return true;
    }
    if (progress.converged) {
      for (int cell = 0; cell < cells; ++cell) own_[row].tables[cell] = own(steps_.tables[cell], i);
      for (int cell = 0; cell < joint_states; ++cell) own_[row].joint[cell] = own(steps_.joint[cell], i);
      own_[row].fitted = true;
      ++fitted_;
      return true;
    }
    if (Steps::is_cut_short(progress.iterations + 1, objective, progress.objective)) ++cut_short_;
    progress = {progress.iterations + 1, objective,
                Steps::is_last(progress.iterations + 1, objective, progress.objective)};
    return false;
  }

  static Const own(const typename Steps::Real& lanes, [[maybe_unused]] int i) {
    if constexpr (width == 1) {
      return lanes;
    } else {
      return lane(lanes, i);
    }
  }

  Steps steps_;
  Buffer<typename Steps::Frame> frames_;
  Buffer<Result> results_;
  Result* own_;  ///< Those of the sequence at hand.
  bool keeps_all_;
  long rows_done_;
  long fitted_, cut_short_;  ///< Prefixes.
  Buffer<double> drawn_cells_;
  const double* columns_[columns + 1];
  Series sequence_;
  long first_row_;
  Fault fault_;  ///< Its row is the subject's.
};

}  // namespace hunch::kernel::inline HUNCH_TARGET
