// A place among a subject's rows, sequences and episodes.
#pragma once

#include "runtime/kernel/interface.hpp"
#include "runtime/kernel/numbers/target.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// The first row after `row` that has a mark, or else the number of rows. Eight rows are tested at once.
inline long next_marked(const Series& series, long row, unsigned char wanted) {
  for (Bits word = 0; row + 8 < series.rows; row += 8) {
    __builtin_memcpy(&word, series.marks + row + 1, sizeof word);
    if ((word & 0x0101010101010101ULL * wanted) != 0) break;
  }
  for (++row; row < series.rows && (series.marks[row] & wanted) == 0;) ++row;
  return row;
}

/// The row's number in the data's order.
HUNCH_INLINE long place_of(const Series& series, long row) {
  return series.places != nullptr ? series.places[row] : row;
}

inline long end_of_episode(const Series& series, long row) {
  return next_marked(series, row, mark::starts_episode | mark::starts_sequence);
}

inline long longest_episode(const Series& series) {
  long longest = 1;
  for (long start = 0, end = 0; start < series.rows; start = end) {
    end = end_of_episode(series, start);
    longest = end - start > longest ? end - start : longest;
  }
  return longest;
}

/// It starts before the first row.
struct Cursor {
  const Series* series = nullptr;
  long row = -1;
  long sequence_start = 0;
  long episode_start = 0;
  long episode_end = 0;

  /// To another row of the same episode.
  HUNCH_INLINE void move_to(long next) { row = next; }

  HUNCH_INLINE void next_episode() {
    row = episode_start = episode_end;
    episode_end = end_of_episode(*series, row);
    if ((series->marks[row] & mark::starts_sequence) != 0) sequence_start = row;
  }

  /// To the episode that a Checkpoint has left open. Its rows so far come before row 0.
  void resume(const Checkpoint& checkpoint) {
    if ((series->marks[0] & mark::starts_sequence) == 0) sequence_start = -checkpoint.sequence_rows;
    if ((series->marks[0] & (mark::starts_episode | mark::starts_sequence)) == 0)
      row = episode_start = -checkpoint.episode_rows;
  }

  /// False if there is none.
  HUNCH_INLINE bool next_row() {
    if (row + 1 == series->rows) return false;
    if (++row == episode_end) next_episode();
    return true;
  }

  HUNCH_INLINE bool starts_subject() const { return row == 0; }
  HUNCH_INLINE bool starts_sequence() const { return row == sequence_start; }
  HUNCH_INLINE bool in_first_episode() const { return episode_start == sequence_start; }
  HUNCH_INLINE bool starts_episode() const { return row == episode_start; }
  HUNCH_INLINE bool ends_episode() const { return row + 1 == episode_end; }
  /// Of a gradient in reverse mode, which goes back over the whole subject.
  HUNCH_INLINE bool starts_sweep() const { return row + 1 == series->rows; }
  HUNCH_INLINE bool held_out() const { return (series->marks[row] & mark::held_out) != 0; }
  HUNCH_INLINE double time() const { return static_cast<double>(row - sequence_start + 1); }
};

}  // namespace hunch::kernel::inline HUNCH_TARGET
