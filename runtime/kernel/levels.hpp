// A level is its index: an int, or a Pack of whole numbers where it differs by lane.
#pragma once

#include "runtime/kernel/numbers.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

template <class Level>
HUNCH_INLINE PlainOf<Level> number(const Level& level) {
  return level;
}

/// Of a cell of the data; the first level if it is missing, so that it is safe to index with.
template <class Cell>
HUNCH_INLINE auto as_level(const Cell& cell) {
  if constexpr (width_of<Cell> == 1) {
    return is_nan(cell) ? 0 : static_cast<int>(lane(cell, 0));
  } else {
    return select(is_nan(cell), 0.0, cell);
  }
}

/// The level of a product whose last domain has `size` levels.
template <class A, class B>
HUNCH_INLINE auto pair(const A& first, const B& last, int size) {
  return first * size + last;
}

/// The inverse: the level of the domain of `size` levels after which `stride` combinations follow.
template <class Level>
HUNCH_INLINE Level digit(const Level& level, int stride, int size) {
  if constexpr (width_of<Level> == 1) {
    return level / stride % size;
  } else {
    const Level leading = floor(level / stride);
    return leading - floor(leading / size) * size;
  }
}

/// The neighbours of a level. Beyond the edge is the level itself.
template <class Level>
HUNCH_INLINE Level below(const Level& level) {
  return select(level > 0, level - 1, level);
}

template <class Level>
HUNCH_INLINE Level above(const Level& level, int size) {
  return select(level < size - 1, level + 1, level);
}

/// The level on which a uniform draw falls, given weights that need not sum to 1. Never one of weight zero.
template <int Size, class Uniform, class Weight>
int pick(const Uniform& uniform, const Weight& weight) {
  using Sum = PlainOf<Uniform, decltype(weight(0))>;
  Sum total = 0.0;
  for (int level = 0; level < Size; ++level) total += weight(level);
  const Sum point = uniform * total;
  Sum reached = 0.0;
  int picked = 0;
  for (int level = 0; level < Size && reached <= point; ++level) {
    if (weight(level) > 0.0) picked = level;
    reached += weight(level);
  }
  return picked;
}

}  // namespace hunch::kernel::inline HUNCH_TARGET
