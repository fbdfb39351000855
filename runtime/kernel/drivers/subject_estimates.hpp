// `estimate ... each subject`.
#pragma once

#include "runtime/kernel/drivers/cursor.hpp"
#include "runtime/kernel/inference/baum_welch.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// The lanes are the subject's sequences.
template <class Model, bool InDoubles, int Width>
class SequenceFit {
  using Steps = BaumWelch<Model, InDoubles, Width>;
  using Const = typename Steps::Const;

 public:
  void close() {
    steps_.close();
    packs_.clear();
    frames_.clear();
  }

  bool begin_subject(const Run& run) {
    if (steps_.repeats(run)) return true;
    steps_.begin(*run.series);
    fault_ = {};
    is_cut_short_ = false;
    if (!pack_sequences(*run.series)) {
      steps_.identity = 0;
      return false;
    }
    for (int cell = 0; cell < Steps::cells; ++cell) steps_.tables[cell] = steps_.declared[cell];
    double previous = 0;
    for (int iteration = 1; iteration <= Steps::options.iterations; ++iteration) {
      const double objective = lane(expect() + steps_.log_prior(), 0);
      if (fault_.site >= 0) break;
      steps_.maximise(uses_);
      is_cut_short_ = Steps::is_cut_short(iteration, objective, previous);
      if (Steps::is_last(iteration, objective, previous)) break;
      previous = objective;
    }
    return true;
  }

  const Fault* fault_on(long row) const { return fault_.row == row ? &fault_ : nullptr; }
  [[nodiscard]] bool is_cut_short() const { return is_cut_short_; }
  const Const* tables() const { return steps_.tables; }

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
      steps_.read_rows(packs_[pack], &frames_[first]);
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
  bool is_cut_short_;
};

template <class Model, bool InDoubles>
class SubjectEstimates {
  static constexpr int width = InDoubles ? estimator_width(Model::estimate.footprint) : 1;

 public:
  void close() {
    in_turn_.close();
    together_.close();
  }

  bool begin_subject(const Run& run) {
    fills_lanes_ = width > 1 && fills_lanes(*run.series);
    return fills_lanes_ ? together_.begin_subject(run) : in_turn_.begin_subject(run);
  }

  static bool begin_sequence(const Run& /*run*/, long /*first_row*/) { return true; }
  const Fault* fault_on(long row) const { return fills_lanes_ ? together_.fault_on(row) : in_turn_.fault_on(row); }
  [[nodiscard]] bool is_cut_short() const { return fills_lanes_ ? together_.is_cut_short() : in_turn_.is_cut_short(); }
  const auto* tables_after(long /*row*/) const { return fills_lanes_ ? together_.tables() : in_turn_.tables(); }

 private:
  /// Whether enough sequences are about as long as the longest to beat taking one at a time.
  static bool fills_lanes(const Series& series) {
    long longest = 0;
    for (long start = 0, end = 0; start < series.rows; start = end) {
      end = next_marked(series, start, mark::starts_sequence);
      longest = end - start > longest ? end - start : longest;
    }
    return series.rows > longest * (width / native_width);
  }

  SequenceFit<Model, InDoubles, 1> in_turn_;
  SequenceFit<Model, InDoubles, width> together_;
  bool fills_lanes_;
};

}  // namespace hunch::kernel::inline HUNCH_TARGET
