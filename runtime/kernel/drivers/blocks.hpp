// A large table that meets each row's data in a sum is read once for a block of rows, and not once for each.
#pragma once

#include "runtime/kernel/axes/over.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// The same number. Left to itself, GCC would load it again for each use.
template <class T>
HUNCH_INLINE T in_registers(T x) {
#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__clang__)
  if constexpr (has_dual<T>) {
    x.primal = in_registers(x.primal);
    HUNCH_UNROLL for (int i = 0; i < T::count; ++i) x.tangents[i] = in_registers(x.tangents[i]);
  } else if constexpr (kind_of<T> == (kind::real | native_width)) {
    __asm__("" : "+v"(x.reals));
  }
#endif
  return x;
}

/// An array, or a number, for each row of a block.
template <int Rows, class T, auto... Axes>
struct Block {
  Over<T, Axes...> rows[Rows];

  /// That of the row at hand.
  HUNCH_INLINE const auto& operator[](const auto& io) const {
    if constexpr (sizeof...(Axes) == 0) {
      return rows[io.row_in_block()].array.cells[0];
    } else {
      return rows[io.row_in_block()];
    }
  }
};

/// On a block's first row, sets each of its rows to Σ table × factor(that row's data), over the axis A.
template <auto A, int Rows, class T, auto... Axes>
HUNCH_INLINE void sum_ahead(const auto& io, Block<Rows, T, Axes...>& block, const auto& table, const auto& factor) {
  if (io.row_in_block() != 0) return;
  using Shape = Grid<Axes...>;
  HUNCH_EACH(Shape, 32, 64, {
    T totals[Rows];
    HUNCH_UNROLL for (T& total : totals) total = -0.0;
    for (int level = 0; level < A.size; ++level) {
      const auto to = moved<A>(at, level);
      const auto shared = in_registers(cell_of(table, to));
      HUNCH_UNROLL for (int ahead = 0; ahead < Rows; ++ahead) {
        totals[ahead] = mul_add(shared, cell_of(factor(io.data_ahead(ahead)), to), totals[ahead]);
      }
    }
    HUNCH_UNROLL for (int ahead = 0; ahead < Rows; ++ahead) block.rows[ahead].cell(at) = totals[ahead];
  })
}

}  // namespace hunch::kernel::inline HUNCH_TARGET
