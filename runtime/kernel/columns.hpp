// The cells of the row at hand, for one Series or for one in each lane.
#pragma once

#include "runtime/kernel/program.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

HUNCH_INLINE double cell_of(const Series& series, int column, long row) {
  const double* const cells = series.columns[column];
  return cells != nullptr ? cells[row] : not_a_number;
}

/// The first row after `row` that has a mark, or else the number of rows.
inline long next_marked(const Series& series, long row, unsigned char wanted) {
  for (++row; row < series.rows && (series.marks[row] & wanted) == 0;) ++row;
  return row;
}

/// Several subjects' columns side by side, a block of rows at a time.
template <int Columns, int Width>
class Interleaved {
 public:
  /// To be called for each row in turn. Spare lanes repeat the last run.
  HUNCH_INLINE void reach(Run* const* runs, int count, long row) {
    if (row % block_rows == 0) fill(runs, count, row);
  }

  HUNCH_INLINE Pack<Width> cell(int column, long row) const {
    Pack<Width> pack;
    __builtin_memcpy(&pack, cells_[column][row % block_rows], sizeof pack);
    return pack;
  }

 private:
  static constexpr int block_rows = Columns <= 8 ? 16 : 4;

  [[gnu::noinline]] void fill(Run* const* runs, int count, long first) {
    const long left = runs[0]->series->rows - first;
    for (int column = 0; column < Columns; ++column) {
      for (int i = 0; i < Width; ++i) {
        const Series& series = *runs[i < count ? i : count - 1]->series;
        if (left >= block_rows && series.columns[column] != nullptr) {
          const double* const source = series.columns[column] + first;
#pragma GCC unroll 16
          for (int row = 0; row < block_rows; ++row) cells_[column][row][i] = source[row];
        } else {
          for (int row = 0; row < block_rows && row < left; ++row)
            cells_[column][row][i] = cell_of(series, column, first + row);
        }
      }
    }
  }

  alignas(64) double cells_[Columns + 1][block_rows][Width];
};

}  // namespace hunch::kernel::inline HUNCH_TARGET
