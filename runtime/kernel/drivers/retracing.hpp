// What a gradient in reverse mode keeps in order to go back over a subject. The tape holds one segment of rows, so that
// its memory is bounded. An earlier segment is run again from what was carried into it.
#pragma once

#include "runtime/kernel/drivers/buffer.hpp"
#include "runtime/kernel/drivers/cursor.hpp"

#ifndef HUNCH_TAPE_BYTES
#define HUNCH_TAPE_BYTES (1L << 24)
#endif

namespace hunch::kernel::inline HUNCH_TARGET {

/// Made of zeroed memory, and never constructed.
template <class Carried, long RowBytes>
class Retracing {
 public:
  static constexpr long segment_rows = [] {
    long rows = 32;
    while (2 * rows * (RowBytes + static_cast<long>(sizeof(Cursor))) <= HUNCH_TAPE_BYTES) rows *= 2;
    return rows;
  }();

  long first;              ///< The row on which the segment at hand starts.
  Buffer<Cursor> cursors;  ///< Of its rows.

  bool reserve(long rows, long segments) {
    return cursors.reserve(rows) && (segments <= 1 || starts_.reserve(segments));
  }

  void close() {
    cursors.clear();
    starts_.clear();
  }

  HUNCH_INLINE void keep_or_restore(bool keep, long segment, Cursor& cursor, Carried& past) {
    Start& start = starts_[segment];
    __builtin_memcpy(keep ? static_cast<void*>(start.past) : &past, keep ? static_cast<void*>(&past) : start.past,
                     sizeof past);
    if (keep) start.cursor = cursor;
    cursor = start.cursor;
  }

 private:
  struct Start {
    Cursor cursor;
    char past[sizeof(Carried)];
  };

  Buffer<Start> starts_;
};

}  // namespace hunch::kernel::inline HUNCH_TARGET
