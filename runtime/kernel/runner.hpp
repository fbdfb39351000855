// Drives a program over the rows of a pack of runs.
#pragma once

#include "runtime/kernel/buffer.hpp"
#include "runtime/kernel/columns.hpp"
#include "runtime/kernel/estimates.hpp"
#include "runtime/kernel/log_likelihood.hpp"
#include "runtime/kernel/random.hpp"
#include "runtime/kernel/results.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// Made of zeroed memory, and never constructed.
template <class Model, Purpose ItsPurpose, Lanes ItsLanes>
class Runner {
  static constexpr bool simulates = ItsPurpose == Purpose::simulate;
  static constexpr bool alone =
      simulates || ItsLanes == Lanes::one || ItsLanes == Lanes::wide || Estimates<Model, true>::exist;

 public:
  static constexpr int width = alone ? 1 : width_for(Model::footprints[simulates ? 0 : static_cast<int>(ItsPurpose)]);

  void open() {
    Io io{*this};
    program_.set_constants(io);
  }

  void close() {
    digests_.clear();
    tape_.clear();
    estimates_.close();
  }

  bool evaluate(Run* const* runs, int count) {
    // With no rows nothing would reset the sums of the last subject.
    if (runs[0]->series->rows == 0) {
      __builtin_memset(static_cast<void*>(&program_), 0, sizeof program_);
      digested_identity_ = 0;
      open();
    }
    const int passes = ItsPurpose == Purpose::gradient ? (sizes.params + tangents_per_pass - 1) / tangents_per_pass : 1;
    for (pass_ = 0; pass_ == 0 || pass_ < passes; ++pass_) {
      results_.begin(runs, count, ItsPurpose == Purpose::summaries ? sizes.responses : 0);
      if (!run_pass()) return false;
    }
    return true;
  }

 private:
  using Setup = Build<ItsPurpose, ItsLanes, width>;
  using Running = typename Model::template Running<Setup>;
  using Const = typename Setup::Const;
  using Real = typename Setup::Real;
  using Score = typename Running::Score;
  using Digest = typename Running::Digest;
  using Tape = typename Running::Tape;

  static constexpr Sizes sizes = Model::sizes;
  static constexpr bool keeps_rows = Running::sweeps || Running::waits;
  static constexpr bool by_subject = Setup::data_width > 1;
  /// Whether one Series is likely to come back with other parameters.
  static constexpr bool may_repeat =
      !by_subject && !simulates && !__is_empty(Digest) &&
      (ItsLanes == Lanes::points || ItsPurpose == Purpose::loglik || ItsPurpose == Purpose::gradient);
  static constexpr long most_cached_bytes = 1L << 26;
  static constexpr int line_columns = simulates                            ? sizes.columns + sizes.states
                                      : ItsPurpose == Purpose::readouts    ? sizes.readouts
                                      : ItsPurpose == Purpose::predictions ? 2 * sizes.responses
                                                                           : -1;

  /// All that a program may ask and tell. It lives on the stack, so that the compiler can keep it in registers.
  struct Io {
    Runner& runner;
    const Series* series = nullptr;
    long row = -1;
    long sequence_start = 0;
    long episode_start = 0;
    long episode_end = 0;
    long first_digest = 0;  ///< The row of the first in `digests_`.
    unsigned marks = 0;
    bool caching = false;  ///< Whether this is a digest being made for later runs too.
    LogLikelihood<Score> score;

    HUNCH_INLINE void move_to(long next) {
      row = next;
      marks = series->marks[next];
    }

    HUNCH_INLINE bool starts_subject() const { return row == 0; }
    HUNCH_INLINE bool starts_sequence() const { return row == sequence_start; }
    HUNCH_INLINE bool starts_episode() const { return row == episode_start; }
    HUNCH_INLINE bool ends_episode() const { return row + 1 == episode_end; }
    HUNCH_INLINE bool held_out() const { return (marks & mark::held_out) != 0; }
    HUNCH_INLINE double time() const { return static_cast<double>(row - sequence_start + 1); }
    HUNCH_INLINE int pass() const { return runner.pass_; }

    HUNCH_INLINE auto cell(int column) const {
      if constexpr (by_subject) {
        return runner.interleaved_.cell(column, row);
      } else {
        return cell_of(*series, column, row);
      }
    }

    Real param(int index) const {
      const Results<width>& results = runner.results_;
      Real lanes = results.run(0).params[index];
      for (int i = 1; i < width && i < results.count(); ++i) set_lane(lanes, i, results.run(i).params[index]);
      return lanes;
    }

    template <class Flag, class T = double>
    HUNCH_INLINE void fail(int site, const Flag& bad, const T& quoted = 0.0) const {
      if (may_repeat && caching) return runner.keep_fault({site, row, lane(value(quoted), 0)});
      runner.results_.fail(site, row, bad, as_quoted<width>(quoted));
    }

    HUNCH_INLINE void tally(int response, const auto& scored) const { runner.results_.tally(response, row, scored); }

    template <class T>
    HUNCH_INLINE void write(int column, const T& cell) const {
      runner.results_.write(column, cell);
    }

    template <class T>
    void summarise(int summary, const T& result) const {
      for (int i = 0; i < runner.results_.count(); ++i) runner.results_.run(i).summaries[summary] = lane(result, i);
    }

    HUNCH_INLINE void sweep_back() const {
      Io back = *this;
      for (long visited = row; visited >= episode_start; --visited) {
        back.move_to(visited);
        runner.program_.backward(back, runner.digests_[visited - first_digest], runner.tape_[visited - episode_start]);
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

    // In a simulation. Each entry of a vector has a stream of its own.
    bool comes_from(int input, Origin origin) const { return runner.results_.run(0).origins[input] == origin; }
    bool has_column(int column) const { return series->columns[column] != nullptr; }
    Stream stream(int site, int entry) const {
      return {runner.results_.run(0).key, static_cast<Bits>(entry) << 40U | row, static_cast<unsigned>(site)};
    }
    double uniform(int site, int entry) const { return stream(site, entry).uniform(); }
    double normal(int site, int entry) const { return stream(site, entry).normal(); }
    double gamma(int site, int entry, const Const& shape) const { return stream(site, entry).gamma(lane(shape, 0)); }
    double beta(int site, int entry, const Const& a, const Const& b) const {
      return stream(site, entry).beta(lane(a, 0), lane(b, 0));
    }
    void remember(int column, const Const& cell) const {
      runner.estimates_.remember(column, row - sequence_start, lane(cell, 0));
    }
    void refit() const { runner.estimates_.refit(row - sequence_start); }
  };

  [[gnu::cold, gnu::noinline]] void keep_fault(Fault fault) {
    if (digest_fault_.site < 0) digest_fault_ = fault;
  }

  /// Whether the digests of this Series are kept; those that it already has stay.
  bool start_caching(const Series& series) {
    if (series.identity == digested_identity_ && series.identity != 0) return true;
    digested_rows_ = 0;
    digest_fault_ = {};
    const bool kept =
        series.rows <= most_cached_bytes / static_cast<long>(sizeof(Digest)) && digests_.reserve(series.rows + 1);
    digested_identity_ = kept ? series.identity : 0;
    return kept;
  }

  bool run_pass() {
    const Series& series = *results_.run(0).series;
    Io io{*this, &series};
    const bool cached = may_repeat && start_caching(series);
    if (!estimates_.begin_subject(results_.run(0))) return false;
    program_.prepare(io);
    while (io.episode_end < series.rows && !results_.all_failed()) {
      if (!begin_episode(io, cached)) return false;
      for (long row = io.episode_start; row < io.episode_end && !results_.all_failed(); ++row) step(io, row, cached);
      if constexpr (Running::waits) read_out_late(io);
    }
    io.row = -1;
    program_.summarise(io);
    finish(io.score.total(), series.rows);
    return true;
  }

  HUNCH_INLINE bool begin_episode(Io& io, bool cached) {
    const Series& series = *io.series;
    io.episode_start = io.episode_end;
    io.episode_end = next_marked(series, io.episode_start, mark::starts_episode | mark::starts_sequence);
    io.move_to(io.episode_start);
    if (io.row == 0 || (io.marks & mark::starts_sequence) != 0) {
      io.sequence_start = io.row;
      if (!estimates_.begin_sequence(results_.run(0), io.row, simulates)) return false;
    }
    const long kept_rows = keeps_rows ? io.episode_end - io.episode_start : 1;
    io.first_digest = cached ? 0 : io.episode_start;
    if (!tape_.reserve(kept_rows) || (!cached && !digests_.reserve(kept_rows))) return false;
    program_.begin_episode(io);
    return true;
  }

  HUNCH_INLINE void step(Io& io, long row, bool cached) {
    io.move_to(row);
    if constexpr (by_subject) interleaved_.reach(results_.runs(), results_.count(), row);
    // A small digest that nothing keeps never has to leave the registers.
    constexpr bool passing = !may_repeat && !keeps_rows && sizeof(Digest) <= 2048;
    Only<passing, Digest> scratch;
    Digest* digest = &digests_[cached || keeps_rows ? row - io.first_digest : 0];
    if constexpr (passing) digest = &scratch;
    if (!cached || row == digested_rows_) {
      io.caching = cached;
      program_.digest_row(io, *digest);
      io.caching = false;
      if (cached) ++digested_rows_;
    }
    if (cached && digest_fault_.row == row) results_.fail(digest_fault_.site, row, true, digest_fault_.value);
    program_.row(io, *digest, tape_[keeps_rows ? row - io.episode_start : 0]);
    if (const Fault* fault = estimates_.fault_on(row)) results_.fail(fault->site, row, true, fault->value);
    if constexpr (line_columns >= 0 && !Running::waits) results_.end_line(row, line_columns);
  }

  HUNCH_INLINE void read_out_late(Io& io) {
    for (long row = io.episode_start; row < io.episode_end && !results_.all_failed(); ++row) {
      io.move_to(row);
      program_.late(io, digests_[row - io.first_digest], tape_[row - io.episode_start]);
      if constexpr (line_columns >= 0) results_.end_line(row, line_columns);
    }
  }

  void finish(const Score loglik, long rows) {
    for (int i = 0; i < results_.count(); ++i) {
      Run& run = results_.run(i);
      run.loglik = lane(value(loglik), i);
      if constexpr (line_columns >= 0) results_.flush(i, rows);
      if constexpr (ItsPurpose == Purpose::gradient) {
        constexpr Bits scored = tangents_of<Score>;
        int slot = 0;
        for (int bit = 0; bit < tangents_per_pass && pass_ * tangents_per_pass + bit < sizes.params; ++bit) {
          double& slope = run.gradient[pass_ * tangents_per_pass + bit];
          slope = 0;
          if constexpr (has_dual<Score>) {
            if ((scored & Bits{1} << bit) != 0) slope = lane(loglik.tangents[slot++], i);
          }
        }
      }
    }
  }

  Running program_;
  Results<width> results_;
  Only<by_subject, Interleaved<sizes.columns, width>> interleaved_;
  Estimates<Model, Setup::can_underflow> estimates_;
  Buffer<Digest> digests_;
  Buffer<Tape> tape_;
  int pass_;
  /// Of the Series whose digests are kept: how many rows have one, and the first fault among them.
  unsigned long long digested_identity_;
  long digested_rows_;
  Fault digest_fault_;
};

}  // namespace hunch::kernel::inline HUNCH_TARGET
