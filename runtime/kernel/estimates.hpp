// The tables of a model with `estimate`, fitted ahead of the rows that read them.
#pragma once

#include "runtime/kernel/baum_welch.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// Of a model without `estimate`. The functions that return a bool are false if memory runs out.
template <class Model, bool InDoubles>
struct Estimates {
  static constexpr bool exist = false;

  static void close() {}
  static bool begin_subject(const Run& /*run*/) { return true; }
  static bool begin_sequence(const Run& /*run*/, long /*first_row*/, bool /*drawn*/) { return true; }
  /// The fault at which the fitting stopped, if it belongs to this row.
  static const Fault* fault_on(long /*row*/) { return nullptr; }
};

/// `each subject`: the lanes are the subject's sequences.
template <class Model, bool InDoubles>
requires(!Model::estimate.each_row) class Estimates<Model, InDoubles> {
  using Steps = BaumWelch<Model, InDoubles>;
  using Const = typename Steps::Const;

 public:
  static constexpr bool exist = true;

  void close() {
    steps_.close();
    packs_.clear();
    frames_.clear();
  }

  bool begin_subject(const Run& run) {
    steps_.begin(*run.series, run.params);
    fault_ = {};
    if (!pack_sequences(*run.series)) return false;
    for (int cell = 0; cell < Steps::cells; ++cell) steps_.tables[cell] = steps_.declared[cell];
    double previous = 0;
    for (int iteration = 1; iteration <= Steps::options.iterations; ++iteration) {
      const double objective = lane(expect() + steps_.log_prior(), 0);
      if (fault_.site >= 0) break;
      steps_.maximise(uses_);
      if (Steps::is_last(iteration, objective, previous)) break;
      previous = objective;
    }
    return true;
  }

  static bool begin_sequence(const Run& /*run*/, long /*first_row*/, bool /*drawn*/) { return true; }
  const Fault* fault_on(long row) const { return fault_.row == row ? &fault_ : nullptr; }
  const Const* tables_after(long /*row*/) const { return steps_.tables; }

 private:
  bool pack_sequences(const Series& series) {
    long sequences = 0;
    for (long row = 0; row < series.rows; row = next_marked(series, row, mark::starts_sequence)) ++sequences;
    pack_count_ = (sequences + Steps::width - 1) / Steps::width;
    if (!packs_.reserve(pack_count_)) return false;
    long row = 0;
    long frames = 0;
    for (long pack = 0; pack < pack_count_; ++pack) {
      for (int i = 0; i < Steps::width; ++i) {
        packs_[pack].first[i] = row;
        if (row < series.rows) row = next_marked(series, row, mark::starts_sequence);
        packs_[pack].rows[i] = row - packs_[pack].first[i];
      }
      frames += packs_[pack].longest();
      if (!steps_.reserve(packs_[pack].longest())) return false;
    }
    if (!frames_.reserve(frames)) return false;
    for (long pack = 0, first = 0; pack < pack_count_; first += packs_[pack++].longest())
      steps_.digest(packs_[pack], &frames_[first]);
    return true;
  }

  /// Fills `uses_`, and gives the log likelihood.
  Const expect() {
    steps_.begin_iteration();
    typename Steps::Real loglik = 0.0;
    for (long pack = 0, first = 0; pack < pack_count_ && fault_.site < 0; first += packs_[pack++].longest()) {
      loglik += steps_.expect(packs_[pack], &frames_[first]);
      for (int i = Steps::width - 1; i >= 0; --i) {
        const Fault& fault = steps_.faults[i];
        if (fault.site >= 0) fault_ = {fault.site, packs_[pack].first[i] + fault.row, fault.value};
      }
    }
    for (int cell = 0; cell < Steps::cells; ++cell) uses_[cell] = over_lanes(steps_.counts[cell]);
    return over_lanes(loglik);
  }

  static Const over_lanes(const typename Steps::Real& lanes) {
    if constexpr (Steps::width == 1) {
      return lanes;
    } else {
      double sum = 0;
      for (int i = 0; i < Steps::width; ++i) sum += lane(lanes, i);
      return sum;
    }
  }

  Steps steps_;
  Buffer<typename Steps::Stretches> packs_;
  Buffer<typename Steps::Frame> frames_;
  long pack_count_;
  Const uses_[Steps::cells];
  Fault fault_;
};

/// `each row`: the lanes are prefixes of a sequence, and each takes the next prefix when its own has converged. Rows
/// count from the sequence's first.
template <class Model, bool InDoubles>
requires(Model::estimate.each_row) class Estimates<Model, InDoubles> {
  using Steps = BaumWelch<Model, InDoubles>;
  using Const = typename Steps::Const;
  static constexpr int width = Steps::width;
  static constexpr int cells = Steps::cells;
  static constexpr int joint_states = Steps::options.joint_states;
  static constexpr int columns = Model::sizes.columns;

 public:
  static constexpr bool exist = true;

  void close() {
    steps_.close();
    frames_.clear();
    tables_.clear();
    joints_.clear();
    drawn_cells_.clear();
  }

  static bool begin_subject(const Run& /*run*/) { return true; }

  /// If the rows are `drawn`, each waits for `refit`.
  bool begin_sequence(const Run& run, long first_row, bool drawn) {
    const Series& series = *run.series;
    const long rows = next_marked(series, first_row, mark::starts_sequence) - first_row;
    if (!frames_.reserve(rows) || !steps_.reserve(rows) || !tables_.reserve((rows + 1) * cells) ||
        !joints_.reserve(rows * joint_states))
      return false;
    if (drawn && !drawn_cells_.reserve(rows * columns)) return false;
    for (int column = 0; column < columns; ++column) {
      const double* const recorded = series.columns[column];
      columns_[column] = drawn ? &drawn_cells_[column * rows] : recorded != nullptr ? recorded + first_row : nullptr;
      for (long row = 0; drawn && row < rows; ++row) drawn_cells_[column * rows + row] = not_a_number;
    }
    sequence_ = {rows, columns_, series.marks + first_row};
    first_row_ = first_row;
    fault_ = {};
    steps_.begin(sequence_, run.params);
    for (long cell = 0; cell < (rows + 1) * cells; ++cell) tables_[cell] = steps_.declared[cell % cells];
    if (!drawn) fit_prefixes(0, rows);
    return true;
  }

  void remember(int column, long row, double cell) { drawn_cells_[column * sequence_.rows + row] = cell; }
  void refit(long row) { fit_prefixes(row, row + 1); }

  const Fault* fault_on(long subject_row) const {
    return fault_.site >= 0 && first_row_ + fault_.row == subject_row ? &fault_ : nullptr;
  }
  const Const* tables_after(long row) const { return &tables_[(row + 1) * cells]; }
  const Const* joint_before(long row) const { return &joints_[row * joint_states]; }
  bool is_fitted(long row) const {
    return steps_.first_seen >= 0 && row >= steps_.first_seen && (fault_.site < 0 || row < fault_.row);
  }

 private:
  struct Progress {
    int iterations;
    double objective;
    bool converged;  ///< Then one more pass filters the prefix under its final tables.
  };

  /// Fits the prefixes whose last rows are in [from, end).
  void fit_prefixes(long from, long end) {
    typename Steps::Stretches lanes{{0}, {end}};
    steps_.first_seen = -1;
    steps_.digest(lanes, frames_.cells);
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
      if (fault_.site < 0 || row < fault_.row) fault_ = {fault.site, row, fault.value};
      return true;
    }
    if (progress.converged) {
      for (int cell = 0; cell < cells; ++cell) tables_[(row + 1) * cells + cell] = own(steps_.tables[cell], i);
      for (int cell = 0; cell < joint_states; ++cell) joints_[row * joint_states + cell] = own(steps_.joint[cell], i);
      return true;
    }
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
  Buffer<Const> tables_;  ///< As declared, and then after each row.
  Buffer<Const> joints_;
  Buffer<double> drawn_cells_;
  const double* columns_[columns + 1];
  Series sequence_;
  long first_row_;
  Fault fault_;
};

}  // namespace hunch::kernel::inline HUNCH_TARGET
