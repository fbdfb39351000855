// Subjects of unequal lengths in one pack. Their nth sequences start on the same row of the pack, and the shorter ones
// are padded with rows that have no data, whose results and faults are dropped.
#pragma once

#include "runtime/kernel/drivers/buffer.hpp"
#include "runtime/kernel/drivers/cursor.hpp"
#include "runtime/kernel/drivers/program.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// In place of a run's own row.
inline constexpr long padding = -2;

/// Of runs that share one Series.
struct SameRows {
  const Series* shared;

  bool align(Run* const* runs, int /*count*/) {
    shared = runs[0]->series;
    return true;
  }
  static void close() {}
  HUNCH_INLINE const Series& series() const { return *shared; }
  HUNCH_INLINE static long own_row(int /*run*/, long row) { return row; }
  HUNCH_INLINE static bool has_row(long /*row*/) { return true; }
};

/// Made of zeroed memory, and never constructed.
template <int Width>
class Alignment {
 public:
  void close() {
    sequences_.clear();
    marks_.clear();
  }

  /// False if memory runs out.
  [[gnu::noinline]] bool align(Run* const* runs, int count) {
    pack_ = *runs[0]->series;
    is_ragged_ = false;
    for (int i = 1; i < count && !is_ragged_; ++i) {
      const Series& other = *runs[i]->series;
      is_ragged_ =
          other.rows != pack_.rows || (pack_.rows > 0 && __builtin_memcmp(other.marks, pack_.marks, pack_.rows) != 0);
    }
    if (!is_ragged_) return true;
    current_ = 0;
    while (!lay_out(runs, count)) {
      if (!sequences_.reserve(4 * sequences_.capacity + 4)) return false;
    }
    if (!marks_.reserve(pack_.rows)) return false;
    pack_.marks = marks_.cells;
    for (const Sequence* sequence = sequences_.cells; sequence->start < pack_.rows; ++sequence) {
      const int longest = sequence->longest;
      __builtin_memcpy(&marks_[sequence->start], runs[longest]->series->marks + sequence->first[longest],
                       sequence->rows[longest]);
    }
    return true;
  }

  /// Only its rows and marks are the pack's.
  HUNCH_INLINE const Series& series() const { return pack_; }

  HUNCH_INLINE long own_row(int run, long row) {
    if (!is_ragged_) return row;
    const Sequence& sequence = sequence_of(row);
    return row - sequence.start < sequence.rows[run] ? sequence.first[run] + row - sequence.start : padding;
  }

  HUNCH_INLINE Flags<Width> has_row(long row) {
    if (!is_ragged_) return true;
    const Sequence& sequence = sequence_of(row);
    return static_cast<double>(row - sequence.start) < sequence.lengths;
  }

  /// The run's own row for the first of `count` rows, if it has them all, one after another; else negative.
  HUNCH_INLINE long unbroken_from(int run, long first, int count) {
    if (!is_ragged_) return first + count <= pack_.rows ? first : padding;
    const Sequence& sequence = sequence_of(first);
    return first + count - sequence.start <= sequence.rows[run] ? own_row(run, first) : padding;
  }

  /// Copies a run's cells for `count` rows of the pack, with NaN where it has none.
  [[gnu::noinline]] void gather(int run, const double* cells, long first, int count, double* destination) {
    for (int i = 0; i < count; ++i) destination[i] = not_a_number;
    const long end = first + count < pack_.rows ? first + count : pack_.rows;
    for (long row = first; cells != nullptr && row < end;) {
      const long own = own_row(run, row);
      const long own_end = is_ragged_ ? sequences_[current_].start + sequences_[current_].rows[run] : end;
      const long copied = (own_end < end ? own_end : end) - row;
      if (copied > 0) __builtin_memcpy(destination + (row - first), cells + own, copied * sizeof(double));
      row = is_ragged_ ? sequences_[current_ + 1].start : end;
    }
  }

 private:
  struct Sequence {
    Doubles<Width> lengths;
    long start;  ///< In the pack.
    long first[Width], rows[Width];
    int longest;
  };

  /// Lists the sequences, and after them an empty one. False if there is no room for them.
  [[gnu::noinline]] bool lay_out(Run* const* runs, int count) {
    long next[Width]{};
    pack_.rows = 0;
    for (long n = 0; n < sequences_.capacity; ++n) {
      Sequence& sequence = sequences_[n];
      sequence.start = pack_.rows;
      sequence.longest = 0;
      for (int i = 0; i < count; ++i) {
        sequence.first[i] = next[i];
        if (next[i] < runs[i]->series->rows) next[i] = next_marked(*runs[i]->series, next[i], mark::starts_sequence);
        sequence.rows[i] = next[i] - sequence.first[i];
        set_lane(sequence.lengths, i, static_cast<double>(sequence.rows[i]));
        if (sequence.rows[i] > sequence.rows[sequence.longest]) sequence.longest = i;
      }
      if (sequence.rows[sequence.longest] == 0) return true;
      pack_.rows += sequence.rows[sequence.longest];
    }
    return false;
  }

  /// Rows are asked for nearly in order, so the search starts where the last one ended.
  HUNCH_INLINE const Sequence& sequence_of(long row) {
    while (row < sequences_[current_].start) --current_;
    while (row >= sequences_[current_ + 1].start) ++current_;
    return sequences_[current_];
  }

  Series pack_;
  bool is_ragged_;
  Buffer<Sequence> sequences_;
  long current_;
  Buffer<unsigned char> marks_;
};

}  // namespace hunch::kernel::inline HUNCH_TARGET
