// What the runs in a pack give back: their faults, their lines and their tallies.
#pragma once

#include "runtime/kernel/drivers/alignment.hpp"
#include "runtime/kernel/drivers/cursor.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// `Rows` says which of each run's own rows a row of the pack is. A line has `Columns` cells.
template <int Width, class Rows, int Columns>
class Results {
 public:
  Rows rows;

  void begin(Run* const* runs, int count, int responses) {
    runs_ = runs;
    count_ = count;
    running_ = count;
    wants_tallies_ = false;
    for (int i = 0; i < count; ++i) {
      Run& run = *runs[i];
      run.fault = {};
      run.loglik = 0;
      wants_tallies_ = wants_tallies_ || run.tallies != nullptr;
      for (int r = 0; r < responses && run.tallies != nullptr; ++r) run.tallies[r] = {};
      lines_[i] = next_lines_[i] = run.lines.cells;
      first_unflushed_[i] = lines_done_[i] = 0;
    }
  }

  HUNCH_INLINE Run& run(int i) const { return *runs_[i]; }
  HUNCH_INLINE Run* const* runs() const { return runs_; }
  HUNCH_INLINE int count() const { return count_; }
  HUNCH_INLINE bool wants_tallies() const { return wants_tallies_; }
  HUNCH_INLINE bool all_failed() const { return running_ == 0; }

  /// A run keeps the fault of its earliest row. Its lane goes on, computing nothing of use.
  [[gnu::cold, gnu::noinline]] void fail(int site, long row, const Flags<Width>& bad, const Doubles<Width>& quoted) {
    for (int i = 0; i < count_; ++i) {
      Fault& kept = run(i).fault;
      if (!lane(bad, i)) continue;
      const long own = row < 0 ? row : rows.own_row(i, row);
      if (own == padding || (kept.site >= 0 && (own < 0 || kept.row <= own))) continue;
      if (kept.site < 0) --running_;
      kept = {site, own, lane(quoted, i)};
    }
  }

  /// `scored` has a bit for each lane: a Mask that went to a call would be kept in memory on every row.
  HUNCH_INLINE void tally(int response, long row, Bits scored) {
    for (int i = 0; i < count_; ++i) {
      if ((scored >> i & 1) == 0 || run(i).tallies == nullptr) continue;
      // Whole numbers below 2^24, so that their sum is exact in any order.
      Bits mixed = static_cast<Bits>(place_of(*run(i).series, rows.own_row(i, row)) + 1) * 0x9E3779B97F4A7C15ULL;
      mixed = (mixed ^ mixed >> 29U) * 0xBF58476D1CE4E5B9ULL;
      run(i).tallies[response].count += 1;
      run(i).tallies[response].fingerprint += static_cast<double>(mixed >> 40U);
    }
  }

  /// Each run's number for this row in the data's order, from 1; 0 where it is padding.
  Doubles<Width> places(long row) {
    Doubles<Width> numbers = 0.0;
    for (int i = 0; i < count_; ++i) {
      const long own = rows.own_row(i, row);
      if (own != padding) set_lane(numbers, i, static_cast<double>(place_of(*run(i).series, own) + 1));
    }
    return numbers;
  }

  template <class T>
  HUNCH_INLINE void write(int column, const T& cell) {
    for (int i = 0; i < count_; ++i) lines_[i][column] = lane(cell, i);
  }

  /// A run for which this row is padding writes its line where nothing reads it.
  HUNCH_INLINE void begin_line(long row) {
    for (int i = 0; i < count_; ++i) lines_[i] = rows.own_row(i, row) == padding ? discarded_ : next_lines_[i];
  }

  HUNCH_INLINE void end_line() {
    for (int i = 0; i < count_; ++i) {
      if (lines_[i] == discarded_) continue;
      next_lines_[i] += Columns;
      if (++lines_done_[i] - first_unflushed_[i] == run(i).lines.capacity) flush(i);
    }
  }

  /// Hands over the lines that it has not yet.
  [[gnu::noinline]] void flush(int i) {
    const Lines& lines = run(i).lines;
    if (lines.flush != nullptr && run(i).fault.site < 0 && lines_done_[i] > first_unflushed_[i]) {
      lines.flush(lines.context, first_unflushed_[i], lines_done_[i] - first_unflushed_[i]);
    }
    first_unflushed_[i] = lines_done_[i];
    next_lines_[i] = lines.cells;
  }

 private:
  Run* const* runs_;
  int count_;
  int running_;
  bool wants_tallies_;
  double* lines_[Width];
  double* next_lines_[Width];
  long lines_done_[Width];
  long first_unflushed_[Width];
  double discarded_[Columns > 0 ? Columns : 1];
};

/// A check's number, as a fault keeps it.
template <int Width, class T>
HUNCH_INLINE Doubles<Width> as_quoted(const T& number) {
  if constexpr (Width == 1) {
    return lane(value(number), 0);
  } else {
    return value(number);
  }
}

}  // namespace hunch::kernel::inline HUNCH_TARGET
