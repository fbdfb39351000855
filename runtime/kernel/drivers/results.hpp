// What the runs in a pack give back: their faults, their lines and their tallies.
#pragma once

#include "runtime/kernel/drivers/program.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

template <int Width>
class Results {
 public:
  void begin(Run* const* runs, int count, int responses) {
    runs_ = runs;
    count_ = count;
    running_ = count;
    for (int i = 0; i < count; ++i) {
      Run& run = *runs[i];
      run.fault = {};
      run.loglik = 0;
      for (int r = 0; r < responses && run.tallies != nullptr; ++r) run.tallies[r] = {};
      lines_[i] = run.lines.cells;
      first_unflushed_[i] = 0;
    }
  }

  HUNCH_INLINE Run& run(int i) const { return *runs_[i]; }
  HUNCH_INLINE Run* const* runs() const { return runs_; }
  HUNCH_INLINE int count() const { return count_; }
  HUNCH_INLINE bool all_failed() const { return running_ == 0; }

  /// A run keeps the fault of its earliest row. Its lane goes on, computing nothing of use.
  [[gnu::cold, gnu::noinline]] void fail(int site, long row, const Flags<Width>& bad, const Doubles<Width>& quoted) {
    for (int i = 0; i < count_; ++i) {
      Fault& kept = run(i).fault;
      if (!lane(bad, i) || (kept.site >= 0 && (row < 0 || kept.row <= row))) continue;
      if (kept.site < 0) --running_;
      kept = {site, row, lane(quoted, i)};
    }
  }

  template <class Flag>
  HUNCH_INLINE void tally(int response, long row, const Flag& scored) {
    // Whole numbers below 2^24, so that their sum is exact in any order.
    Bits mixed = static_cast<Bits>(row + 1) * 0x9E3779B97F4A7C15ULL;
    mixed = (mixed ^ mixed >> 29U) * 0xBF58476D1CE4E5B9ULL;
    for (int i = 0; i < count_; ++i) {
      if (!lane(scored, i) || run(i).tallies == nullptr) continue;
      run(i).tallies[response].count += 1;
      run(i).tallies[response].fingerprint += static_cast<double>(mixed >> 40U);
    }
  }

  template <class T>
  HUNCH_INLINE void write(int column, const T& cell) {
    for (int i = 0; i < count_; ++i) lines_[i][column] = lane(cell, i);
  }

  HUNCH_INLINE void end_line(long row, int columns) {
    for (int i = 0; i < count_; ++i) {
      lines_[i] += columns;
      if (row + 1 - first_unflushed_[i] == run(i).lines.capacity) flush(i, row + 1);
    }
  }

  /// Hands over the lines before row `end` that it has not yet.
  [[gnu::noinline]] void flush(int i, long end) {
    const Lines& lines = run(i).lines;
    if (lines.flush != nullptr && run(i).fault.site < 0 && end > first_unflushed_[i]) {
      lines.flush(lines.context, first_unflushed_[i], end - first_unflushed_[i]);
    }
    first_unflushed_[i] = end;
    lines_[i] = lines.cells;
  }

 private:
  Run* const* runs_;
  int count_;
  int running_;
  double* lines_[Width];
  long first_unflushed_[Width];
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
