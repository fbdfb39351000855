// Drives a program over the rows of a pack of runs.
#pragma once

#include "runtime/kernel/drivers/buffer.hpp"
#include "runtime/kernel/drivers/columns.hpp"
#include "runtime/kernel/drivers/cursor.hpp"
#include "runtime/kernel/drivers/estimates.hpp"
#include "runtime/kernel/drivers/log_likelihood.hpp"
#include "runtime/kernel/drivers/results.hpp"
#include "runtime/kernel/random.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// Made of zeroed memory, and never constructed.
template <class Model, Purpose ItsPurpose, Lanes ItsLanes>
class Runner {
  static constexpr bool simulates = ItsPurpose == Purpose::simulate;
  static constexpr bool alone = simulates || ItsLanes == Lanes::one || ItsLanes == Lanes::wide || HasEstimate<Model>;

 public:
  static constexpr int width = alone ? 1 : width_for(Model::footprints[simulates ? 0 : static_cast<int>(ItsPurpose)]);

  void open() {
    Io io{{}, *this};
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
  static constexpr int block_rows = Running::block_rows > 0 ? Running::block_rows : 1;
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
  struct Io : Cursor {
    Runner& runner;
    long digest_mask = 0;  ///< `digests_` is a ring, unless it keeps them all.
    bool caching = false;  ///< Whether this is a digest being made for later runs too.
    LogLikelihood<Score> score;

    HUNCH_INLINE Digest& digest_of(long its_row) const { return runner.digests_[its_row & digest_mask]; }
    HUNCH_INLINE const Digest& digest_ahead(int rows) const { return digest_of(row + rows); }
    HUNCH_INLINE int row_in_block() const { return static_cast<int>(static_cast<Bits>(row) % block_rows); }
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
        runner.program_.backward(back, digest_of(visited), runner.tape_[visited - episode_start]);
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
    bool comes_from(int input, InputSource origin) const { return runner.results_.run(0).origins[input] == origin; }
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
    const bool kept = series.rows <= most_cached_bytes / static_cast<long>(sizeof(Digest)) &&
                      digests_.reserve(series.rows + block_rows);
    digested_identity_ = kept ? series.identity : 0;
    return kept;
  }

  /// Makes room for the rows that are held at once.
  bool reserve(Io& io, bool cached) {
    const long kept_rows = keeps_rows ? longest_episode(*io.series) : 1;
    long ring = 1;
    while (ring < kept_rows + block_rows - 1) ring *= 2;
    io.digest_mask = cached ? -1 : ring - 1;
    return tape_.reserve(kept_rows) && (cached || digests_.reserve(ring));
  }

  bool run_pass() {
    const Series& series = *results_.run(0).series;
    Io io{{&series}, *this};
    const bool cached = may_repeat && start_caching(series);
    if (!reserve(io, cached) || !estimates_.begin_subject(results_.run(0))) return false;
    Io scout = io;
    program_.prepare(io);
    while (io.episode_end < series.rows && !is_over(io.episode_end)) {
      io.next_episode();
      if (io.starts_sequence() && !estimates_.begin_sequence(results_.run(0), io.row)) return false;
      program_.begin_episode(io);
      for (long row = io.episode_start; row < io.episode_end && !is_over(row); ++row) {
        io.move_to(row);
        step(io, scout, cached);
      }
      if constexpr (Running::waits) read_out_late(io);
    }
    io.row = -1;
    program_.summarise(io);
    finish(io.score.total(), series.rows);
    return true;
  }

  /// A fault in a digest that was made ahead may yet yield to one on an earlier row of its block.
  HUNCH_INLINE bool is_over(long row) const { return results_.all_failed() && row % block_rows == 0; }

  HUNCH_INLINE void make_digest(Io& io, Digest& digest, bool cached) {
    if (cached && io.row < digested_rows_) return;
    if constexpr (by_subject) interleaved_.reach(results_.runs(), results_.count(), io.row);
    io.caching = cached;
    program_.digest_row(io, digest);
    io.caching = false;
    if (cached) ++digested_rows_;
  }

  HUNCH_INLINE void step(Io& io, [[maybe_unused]] Io& scout, bool cached) {
    // A small digest that nothing keeps never has to leave the registers.
    constexpr bool passing = !may_repeat && !keeps_rows && Running::block_rows == 0 && sizeof(Digest) <= 2048;
    Only<passing, Digest> scratch{};  // A level that is skipped may yet index an array.
    Digest* digest = &io.digest_of(io.row);
    if constexpr (passing) digest = &scratch;
    if constexpr (block_rows == 1) {
      make_digest(io, *digest, cached);
    } else if (io.row_in_block() == 0) {
      for (int i = 0; i < block_rows && scout.next_row(); ++i) make_digest(scout, io.digest_of(scout.row), cached);
    }
    const long row = io.row;
    if (cached && digest_fault_.row == row) results_.fail(digest_fault_.site, row, true, digest_fault_.value);
    program_.row(io, *digest, tape_[keeps_rows ? row - io.episode_start : 0]);
    if (const Fault* fault = estimates_.fault_on(row)) results_.fail(fault->site, row, true, fault->value);
    if constexpr (line_columns >= 0 && !Running::waits) results_.end_line(row, line_columns);
  }

  HUNCH_INLINE void read_out_late(Io& io) {
    for (long row = io.episode_start; row < io.episode_end && !results_.all_failed(); ++row) {
      io.move_to(row);
      program_.late(io, io.digest_of(row), tape_[row - io.episode_start]);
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
  Estimates<Model, Setup::can_underflow, simulates> estimates_;
  Buffer<Digest> digests_;
  Buffer<Tape> tape_;
  int pass_;
  /// Of the Series whose digests are kept: how many rows have one, and the first fault among them.
  unsigned long long digested_identity_;
  long digested_rows_;
  Fault digest_fault_;
};

}  // namespace hunch::kernel::inline HUNCH_TARGET
