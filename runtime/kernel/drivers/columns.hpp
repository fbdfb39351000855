// The cells of the row at hand, for one Series or for one in each lane.
#pragma once

#include "runtime/kernel/drivers/alignment.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

HUNCH_INLINE double cell_of(const Series& series, int column, long row) {
  const double* const cells = series.columns[column];
  return cells != nullptr ? cells[row] : not_a_number;
}

/// Several subjects' columns side by side, a block of rows at a time.
template <int Columns, int Width>
class Interleaved {
 public:
  /// To be called for each row in turn. Spare lanes repeat the last run.
  HUNCH_INLINE void reach(Run* const* runs, int count, Alignment<Width>& rows, long row) {
    if (row % block_rows == 0) fill(runs, count, rows, row);
  }

  /// Lets `reach` start again from an earlier row.
  void return_to(Run* const* runs, int count, Alignment<Width>& rows, long row) {
    if (row % block_rows != 0 && row < rows.series().rows) fill(runs, count, rows, row - row % block_rows);
  }

  HUNCH_INLINE Pack<Width> cell(int column, long row) const {
    return Pack<Width>::load(cells_[column][static_cast<Bits>(row) % block_rows]);
  }

 private:
  static constexpr int block_rows = Columns <= 8 ? 32 : 8;

  [[gnu::noinline]] void fill(Run* const* runs, int count, Alignment<Width>& rows, long first) {
    const long left = rows.series().rows - first;
    const int length = left > block_rows ? block_rows : left > native_width ? static_cast<int>(left) : native_width;
    for (int group = 0; group < Width; group += native_width) {
      const Series* series[native_width];
      long starts[native_width];
      for (int i = 0; i < native_width; ++i) {
        const int run = group + i < count ? group + i : count - 1;
        series[i] = runs[run]->series;
        starts[i] = rows.unbroken_from(run, first, length);
      }
      for (int column = 0; column < Columns; ++column) {
        const double* sources[native_width];
        double pieced[native_width][block_rows];
        for (int i = 0; i < native_width; ++i) {
          const double* const cells = series[i]->columns[column];
          const bool is_whole = cells != nullptr && starts[i] >= 0;
          sources[i] = is_whole ? cells + starts[i] : pieced[i];
          if (!is_whole) rows.gather(group + i < count ? group + i : count - 1, cells, first, length, pieced[i]);
        }
        // The last square may overlap the one before it.
        const int last = length - native_width;
        for (int row = 0; row < last; row += native_width) move_square(sources, row, &cells_[column][row][group]);
        move_square(sources, last, &cells_[column][last][group]);
      }
    }
  }

  HUNCH_INLINE static void move_square(const double* const* sources, long first, double* destination) {
    Square square;
    HUNCH_UNROLL for (int i = 0; i < native_width; ++i) {
      square[i] = Pack<native_width>::load(sources[i] + first);
      __builtin_prefetch(sources[i] + first + 2 * block_rows);
    }
    transpose(square);
    HUNCH_UNROLL for (long i = 0; i < native_width; ++i) square[i].store(destination + i * Width);
  }

  alignas(64) double cells_[Columns + 1][block_rows][Width];
};

}  // namespace hunch::kernel::inline HUNCH_TARGET
