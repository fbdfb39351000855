// How a program reads from its driver and writes to it. The cells of an array over `Axes` are numbered from `first`.
#pragma once

#include "runtime/kernel/axes/over.hpp"
#include "runtime/kernel/drivers/program.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// read(n) for the nth cell.
template <auto... Axes, class Read>
HUNCH_INLINE auto read_cells(const Read& read) {
  if constexpr (sizeof...(Axes) == 0) {
    return read(0);
  } else {
    return whole([read](auto& array) HUNCH_INLINED {
      using Shape = Grid<Axes...>;
      HUNCH_EACH(Shape, 1, 4, array.cell(at) = read(Shape::position(at)))
    });
  }
}

/// write(n, cell) for the nth cell.
template <auto... Axes>
HUNCH_INLINE void write_cells(const auto& x, const auto& write) {
  if constexpr (sizeof...(Axes) == 0) {
    write(0, x);
  } else {
    using Shape = Grid<Axes...>;
    HUNCH_EACH(Shape, 16, 64, write(Shape::position(at), cell_of(x, at)))
  }
}

/// Defines NAME<Axes...>(io, first), which gives io.NAME(n) for each cell.
#define HUNCH_READ(NAME)                                                                          \
  template <auto... Axes>                                                                         \
  HUNCH_INLINE auto NAME(const auto& io, int first = 0) {                                         \
    return read_cells<Axes...>([&io, first](int n) HUNCH_INLINED { return io.NAME(first + n); }); \
  }

/// Defines NAME<Axes...>(io, first, x), which does io.NAME(n, cell) for each cell.
#define HUNCH_WRITE(NAME)                                                                              \
  template <auto... Axes>                                                                              \
  HUNCH_INLINE void NAME(const auto& io, int first, const auto& x) {                                   \
    write_cells<Axes...>(x, [&](int n, const auto& cell) HUNCH_INLINED { io.NAME(first + n, cell); }); \
  }

HUNCH_READ(read)            // The row's cells of the data, NaN where they are missing.
HUNCH_WRITE(write)          // The row's line of results.
HUNCH_WRITE(keep_computed)  // The row's cells of an input with a formula.
HUNCH_WRITE(summarise)      // The subject's summaries.
HUNCH_WRITE(write_slope)    // Its gradient, in reverse mode.

/// A parameter. If T has a derivative by it, that is 1.
template <class T, auto... Axes>
HUNCH_INLINE auto parameter(const auto& io, int first) {
  return read_cells<Axes...>([&io, first](int n) HUNCH_INLINED { return variable<T>(io, first + n); });
}

/// The random numbers of one place in the model on this row. Each cell has a Stream of its own.
template <auto... Axes>
auto stream(const auto& io, int place, int first = 0) {
  return read_cells<Axes...>([&io, place, first](int n) { return io.stream(place, first + n); });
}

// Between the driver that runs Baum-Welch and the programs of a model with `estimate`.
namespace estimates {
HUNCH_READ(table)                  // As this row uses it.
HUNCH_READ(refitted_table)         // Once this row has been fitted too.
HUNCH_READ(last_table_of_episode)  // Once the whole episode has.
HUNCH_READ(refiltered_joint)       // Before this row, under the refitted tables.
HUNCH_WRITE(declare)               // A table's starting values.
HUNCH_WRITE(count)                 // Its expected counts.
HUNCH_WRITE(remember)              // A drawn input.

template <auto... Axes>
HUNCH_INLINE void keep_joint(const auto& io, const auto& joint) {
  write_cells<Axes...>(joint, [&](int n, const auto& cell) HUNCH_INLINED { io.keep_joint(n, cell); });
}
}  // namespace estimates

#undef HUNCH_READ
#undef HUNCH_WRITE

}  // namespace hunch::kernel::inline HUNCH_TARGET
