// Drives a program over the rows of a pack of runs.
#pragma once

#include "runtime/kernel/drivers/buffer.hpp"
#include "runtime/kernel/drivers/columns.hpp"
#include "runtime/kernel/drivers/cursor.hpp"
#include "runtime/kernel/drivers/estimates.hpp"
#include "runtime/kernel/drivers/log_likelihood.hpp"
#include "runtime/kernel/drivers/results.hpp"
#include "runtime/kernel/drivers/retracing.hpp"
#include "runtime/kernel/random.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// Made of zeroed memory, and never constructed.
template <class Model, Purpose ItsPurpose, Lanes ItsLanes>
class Runner {
  static constexpr bool simulates = ItsPurpose == Purpose::simulate;
  static constexpr bool alone = simulates || ItsLanes == Lanes::one || ItsLanes == Lanes::wide || HasEstimate<Model>;

 public:
  static constexpr int width = [] {
    if constexpr (alone) {
      return 1;
    } else {
      return width_for(Model::footprints[static_cast<int>(ItsPurpose)], ItsLanes, ItsPurpose);
    }
  }();
  using Setup = Build<ItsPurpose, ItsLanes, width>;
  using Running = typename Model::template Running<Setup>;
  static constexpr long carried_bytes = sizeof(typename Running::Carried);
  static constexpr Episodes episodes =
      Running::episodes == Episodes::ignored && (Running::sweeps || Running::reads_after_sweep) ? Episodes::heeded
                                                                                                : Running::episodes;

  void open() {
    Io io{{}, *this};
    program_.set_constants(io);
  }

  void close() {
    row_data_.clear();
    tape_.clear();
    if constexpr (goes_back) retracing_.close();
    estimates_.close();
    results_.rows.close();
  }

  bool evaluate(Run* const* runs, int count) {
    // With no rows nothing would reset the sums of the last subject.
    if (runs[0]->series->rows == 0) {
      __builtin_memset(static_cast<void*>(&program_), 0, sizeof program_);
      cached_identity_ = 0;
      open();
    }
    if (!results_.rows.align(runs, count)) return false;
    const int passes = has_dual<Score> ? (sizes.params + tangents_per_pass - 1) / tangents_per_pass : 1;
    for (pass_ = 0; pass_ == 0 || pass_ < passes; ++pass_) {
      results_.begin(runs, count, scores ? sizes.responses : 0);
      // What no score depends on is never written.
      for (int i = 0; ItsPurpose == Purpose::gradient && pass_ == 0 && i < count; ++i) {
        for (int param = 0; param < sizes.params; ++param) runs[i]->gradient[param] = 0;
      }
      if (!run_pass()) return false;
    }
    return true;
  }

 private:
  using Const = typename Setup::Const;
  using Real = typename Setup::Real;
  using Score = typename Running::Score;
  using RowData = typename Running::RowData;
  using Tape = typename Running::Tape;

  static constexpr Sizes sizes = Model::sizes;
  static constexpr bool scores = (only(ItsPurpose) & for_scores) != 0;
  static constexpr bool goes_back = Running::goes_back;
  static constexpr bool keeps_rows = Running::sweeps || Running::reads_after_sweep || goes_back;
  static constexpr int block_rows = Running::block_rows > 0 ? Running::block_rows : 1;
  static constexpr bool by_subject = Setup::data_width > 1;
  static constexpr bool resumes = ItsPurpose == Purpose::readouts && width == 1 && !HasEstimate<Model>;
  /// Whether one Series is likely to come back with other parameters.
  static constexpr bool may_repeat =
      !by_subject && !simulates && !__is_empty(RowData) &&
      (ItsLanes == Lanes::points || ItsPurpose == Purpose::loglik || ItsPurpose == Purpose::gradient);
  static constexpr long most_cached_bytes = 1L << 26;
  static constexpr int line_columns = simulates                            ? sizes.columns + sizes.states
                                      : ItsPurpose == Purpose::readouts    ? sizes.readouts
                                      : ItsPurpose == Purpose::predictions ? 2 * sizes.responses
                                                                           : -1;
  static constexpr bool writes_in_row = line_columns >= 0 && !Running::reads_after_sweep;

  /// All that a program may ask and tell. It lives on the stack, so that the compiler can keep it in registers.
  struct Io : Cursor {
    Runner& runner;
    long data_mask = 0;    ///< `row_data_` is a ring, unless it keeps them all.
    bool caching = false;  ///< Whether this RowData is being made for later runs too.
    bool tallies = false;  ///< Whether a run wants Tallies, and these rows are not in them yet.
    LogLikelihood<Score> score;

    HUNCH_INLINE RowData& data_of(long its_row) const { return runner.row_data_[its_row & data_mask]; }
    HUNCH_INLINE const RowData& data_ahead(int rows) const { return data_of(row + rows); }
    HUNCH_INLINE int row_in_block() const { return static_cast<int>(static_cast<Bits>(row) % block_rows); }
    /// False in the lanes for which this row is padding.
    HUNCH_INLINE auto live() const { return runner.results_.rows.has_row(row); }
    /// The first row of this episode that this run has.
    HUNCH_INLINE long first_kept() const { return resumes && episode_start < 0 ? 0 : episode_start; }
    HUNCH_INLINE typename Setup::Data place() const {
      if constexpr (by_subject) {
        return runner.results_.places(row);
      } else {
        return static_cast<double>(place_of(*series, row) + 1);
      }
    }
    HUNCH_INLINE int pass() const { return runner.pass_; }

    HUNCH_INLINE auto read(int column) const {
      if constexpr (by_subject) {
        return runner.interleaved_.cell(column, row);
      } else {
        return cell_of(*series, column, row);
      }
    }

    Real param(int index) const {
      const auto& results = runner.results_;
      Real lanes = results.run(0).params[index];
      for (int i = 1; i < width && i < results.count(); ++i) set_lane(lanes, i, results.run(i).params[index]);
      return lanes;
    }

    template <class Flag, class T = double>
    HUNCH_INLINE void fail(int site, const Flag& bad, const T& quoted = 0.0) const {
      if (may_repeat && caching) return runner.keep_fault({site, row, lane(value(quoted), 0)});
      runner.results_.fail(site, row, bad, as_quoted<width>(quoted));
    }

    HUNCH_INLINE void tally(int response, const auto& scored) const {
      if constexpr (ItsPurpose == Purpose::summaries) {
        runner.results_.tally(response, row, lanes_in(Flags<width>(scored)));
      } else if constexpr (scores) {
        if (__builtin_expect(tallies, 0)) runner.tally_apart(response, row, lanes_in(Flags<width>(scored)));
      }
    }

    template <class T>
    HUNCH_INLINE void write(int column, const T& cell) const {
      runner.results_.write(column, cell);
    }

    template <class T>
    HUNCH_INLINE void keep_computed(int column, const T& cell) const {
      double* const* const columns = width == 1 ? runner.results_.run(0).computed : nullptr;
      if (columns != nullptr && columns[column] != nullptr) columns[column][place_of(*series, row)] = lane(cell, 0);
    }

    template <class T>
    void summarise(int summary, const T& result) const {
      for (int i = 0; i < runner.results_.count(); ++i) runner.results_.run(i).summaries[summary] = lane(result, i);
    }

    template <class T>
    void write_slope(int param, const T& slope) const {
      for (int i = 0; i < runner.results_.count(); ++i) runner.results_.run(i).gradient[param] = lane(slope, i);
    }

    HUNCH_INLINE void sweep_back() const {
      Io back = *this;
      long first_taped = first_kept();
      if constexpr (goes_back) first_taped = runner.retracing_.first;
      for (long visited = row; visited >= first_kept(); --visited) {
        back.move_to(visited);
        runner.program_.backward(back, data_of(visited), runner.tape_[visited - first_taped]);
      }
    }

    // With `estimate`.
    HUNCH_INLINE Const table(int cell) const { return runner.estimates_.tables_after(row - 1 - sequence_start)[cell]; }
    HUNCH_INLINE Const refitted_table(int cell) const {
      return runner.estimates_.tables_after(row - sequence_start)[cell];
    }
    HUNCH_INLINE Const last_table_of_episode(int cell) const {
      return runner.estimates_.tables_after(episode_end - 1 - sequence_start)[cell];
    }
    HUNCH_INLINE Const refiltered_joint(int cell) const {
      return runner.estimates_.joint_before(row - sequence_start)[cell];
    }
    HUNCH_INLINE double fitted_rows() const { return runner.estimates_.is_fitted(row - sequence_start) ? time() : 0; }

    // In a simulation.
    bool is_from_task(int input) const { return runner.results_.run(0).origins[input] == InputSource::task; }
    bool is_from_model(int input) const { return runner.results_.run(0).origins[input] == InputSource::model; }
    bool has_column(int column) const { return series->columns[column] != nullptr; }
    Stream stream(int place, int entry) const {
      return {runner.results_.run(0).key, static_cast<Bits>(entry) << 40U | row, static_cast<unsigned>(place)};
    }
    void remember(int column, const Const& cell) const {
      runner.estimates_.remember(column, row - sequence_start, lane(cell, 0));
    }
    void refit() const { runner.estimates_.refit(row - sequence_start); }
  };

  [[gnu::cold, gnu::noinline]] void keep_fault(Fault fault) {
    if (cached_fault_.site < 0) cached_fault_ = fault;
  }

  [[gnu::cold, gnu::noinline]] void tally_apart(int response, long row, Bits scored) {
    results_.tally(response, row, scored);
  }

  /// Whether the RowData of this Series is kept; what it already has stays.
  bool start_caching(const Series& series) {
    if (series.identity == cached_identity_ && series.identity != 0) return true;
    cached_rows_ = 0;
    cached_fault_ = {};
    const bool kept = series.rows <= most_cached_bytes / static_cast<long>(sizeof(RowData)) &&
                      row_data_.reserve(series.rows + block_rows);
    cached_identity_ = kept ? series.identity : 0;
    return kept;
  }

  /// Makes room for the rows that are held at once.
  bool reserve(Io& io, bool cached, long kept_rows) {
    long ring = 1;
    while (ring < kept_rows + block_rows - 1) ring *= 2;
    io.data_mask = cached ? -1 : ring - 1;
    return tape_.reserve(kept_rows) && (cached || row_data_.reserve(ring));
  }

  /// Forward over all the segments, and then back over each, which is first run again unless it was the last.
  bool run_pass() requires goes_back {
    const Series& series = results_.rows.series();
    constexpr long segment = decltype(retracing_)::segment_rows;
    const long segments = (series.rows + segment - 1) / segment;
    // A segment goes on to the end of an episode that is swept.
    const long longest = segment + (Running::sweeps ? longest_episode(series) - 1 : 0);
    const long held = series.rows < longest ? series.rows : longest;
    Io io{{&series}, *this};
    const bool cached = may_repeat && start_caching(series);
    if (!reserve(io, cached, held) || !retracing_.reserve(held, segments)) return false;
    if (!estimates_.begin_subject(results_.run(0))) return false;
    program_.prepare(io);
    Score loglik = 0.0;
    for (long visit = 0; visit < 2 * segments - 1 && !results_.all_failed(); ++visit) {
      const long n = visit < segments ? visit : 2 * segments - 2 - visit;
      io.tallies = visit < segments && results_.wants_tallies();
      if (segments > 1) retracing_.keep_or_restore(visit < segments, n, io, program_.past);
      // The short one comes first, since the last is run only once.
      const long first = retracing_.first = io.row + 1, end = series.rows - (segments - 1 - n) * segment;
      if constexpr (by_subject) {
        if (visit >= segments) interleaved_.return_to(results_.runs(), results_.count(), results_.rows, first);
      }
      while ((io.row + 1 < end || (Running::sweeps && !io.ends_episode())) && !results_.all_failed()) {
        io.next_row();
        const bool is_new_sequence = io.starts_sequence() || (io.row == first && visit >= segments);
        if (is_new_sequence && !estimates_.begin_sequence(results_.run(0), io.sequence_start)) return false;
        retracing_.cursors[io.row - first] = io;
        step(io, io, cached, io.row - first);
      }
      if (visit < segments - 1 || results_.all_failed()) continue;
      if (visit == segments - 1) loglik = io.score.total();
      go_back(io, first);
    }
    io.row = -1;
    program_.conclude(io);
    finish(loglik);
    return true;
  }

  /// Over the rows from io's to `first`.
  HUNCH_INLINE void go_back(const Io& io, long first) {
    for (long row = io.row; row >= first; --row) {
      Io back{retracing_.cursors[row - first], *this};
      if (Running::sweeps && back.ends_episode()) {
        program_.reverse_end(back, io.data_of(row), tape_[row - first]);
        for (back.move_to(back.episode_start); back.row <= row; back.move_to(back.row + 1))
          program_.reverse_sweep(back, io.data_of(back.row), tape_[back.row - first]);
        back.move_to(row);
      }
      program_.reverse_row(back, io.data_of(row), tape_[row - first]);
    }
  }

  bool run_pass() requires(!goes_back) {
    const Series& series = results_.rows.series();
    Checkpoint* const checkpoint = resumes ? results_.run(0).checkpoint : nullptr;
    Io io{{&series}, *this};
    const bool cached = may_repeat && start_caching(series);
    if (!reserve(io, cached, keeps_rows ? longest_episode(series) : 1) || !estimates_.begin_subject(results_.run(0)))
      return false;
    io.tallies = results_.wants_tallies();
    Io scout = io;
    program_.prepare(io);
    if (checkpoint != nullptr) __builtin_memcpy(static_cast<void*>(&program_.past), checkpoint->carried, carried_bytes);
    while (io.episode_end < series.rows && !is_over(io.episode_end)) {
      io.next_episode();
      const long first = io.row, end = io.episode_end;
      const bool stays_open =
          checkpoint != nullptr && end == series.rows && (series.marks[end - 1] & mark::ends_episode) == 0;
      if (stays_open) ++io.episode_end;
      if (checkpoint != nullptr && first == 0) io.resume(*checkpoint);
      if (io.starts_sequence() && !estimates_.begin_sequence(results_.run(0), io.row)) return false;
      program_.begin_episode(io);
      for (long row = first; row < end && !is_over(row); ++row) {
        io.move_to(row);
        step(io, scout, cached, keeps_rows ? row - io.first_kept() : 0);
      }
      if constexpr (Running::reads_after_sweep) {
        if (!stays_open) read_after_sweep(io);
      }
    }
    if (checkpoint != nullptr) __builtin_memcpy(checkpoint->carried, static_cast<void*>(&program_.past), carried_bytes);
    io.row = -1;
    program_.conclude(io);
    finish(io.score.total());
    return true;
  }

  /// A fault in a RowData that was made ahead may yet yield to one on an earlier row of its block.
  HUNCH_INLINE bool is_over(long row) const { return results_.all_failed() && row % block_rows == 0; }

  HUNCH_INLINE void read_row(Io& io, RowData& data, bool cached) {
    if (cached && io.row < cached_rows_) return;
    if constexpr (by_subject) interleaved_.reach(results_.runs(), results_.count(), results_.rows, io.row);
    io.caching = cached;
    program_.read_row(io, data);
    io.caching = false;
    if (cached) ++cached_rows_;
  }

  HUNCH_INLINE void step(Io& io, [[maybe_unused]] Io& scout, bool cached, long on_tape) {
    // A small RowData that nothing keeps never has to leave the registers.
    constexpr bool passing =
        !may_repeat && !keeps_rows && Running::block_rows == 0 && sizeof(RowData) <= 10 * sizeof(Real);
    Only<passing, RowData> scratch{};  // A level that is skipped may yet index an array.
    RowData* data = &io.data_of(io.row);
    if constexpr (passing) data = &scratch;
    if constexpr (block_rows == 1) {
      read_row(io, *data, cached);
    } else if (io.row_in_block() == 0) {
      for (int i = 0; i < block_rows && scout.next_row(); ++i) read_row(scout, io.data_of(scout.row), cached);
    }
    const long row = io.row;
    if (cached && cached_fault_.row == row) results_.fail(cached_fault_.site, row, true, cached_fault_.value);
    if constexpr (writes_in_row) results_.begin_line(row);
    program_.row(io, *data, tape_[on_tape]);
    if (const Fault* fault = estimates_.fault_on(row)) results_.fail(fault->site, row, true, fault->value);
    if constexpr (writes_in_row) results_.end_line();
  }

  HUNCH_INLINE void read_after_sweep(Io& io) {
    for (long row = io.first_kept(); row < io.episode_end && !results_.all_failed(); ++row) {
      io.move_to(row);
      if constexpr (line_columns >= 0) results_.begin_line(row);
      program_.after_sweep(io, io.data_of(row), tape_[row - io.first_kept()]);
      if constexpr (line_columns >= 0) results_.end_line();
    }
  }

  void finish(const Score loglik) {
    for (int i = 0; i < results_.count(); ++i) {
      Run& run = results_.run(i);
      run.out_of_iterations = estimates_.is_cut_short();
      run.loglik = lane(value(loglik), i);
      if constexpr (line_columns >= 0) results_.flush(i);
      if constexpr (has_dual<Score>) {
        for (int slot = 0; slot < Score::count; ++slot) {
          const int param = pass_ * tangents_per_pass + parameter_in(tangents_of<Score>, slot);
          if (param < sizes.params) run.gradient[param] = lane(loglik.tangents[slot], i);
        }
      }
    }
  }

  Running program_;
  Results<width, Either<by_subject, Alignment<width>, SameRows>, line_columns> results_;
  Only<by_subject, Interleaved<sizes.columns, width>> interleaved_;
  Estimates<Model, Setup::can_underflow, simulates> estimates_;
  Buffer<RowData> row_data_;
  Buffer<Tape> tape_;
  Only<goes_back, Retracing<typename Running::Carried, sizeof(Tape) + sizeof(RowData)>> retracing_;
  int pass_;
  /// Of the Series whose RowData is kept: how many rows have it, and the first fault among them.
  unsigned long long cached_identity_;
  long cached_rows_;
  Fault cached_fault_;
};

}  // namespace hunch::kernel::inline HUNCH_TARGET
