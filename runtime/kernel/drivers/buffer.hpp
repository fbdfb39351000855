// Memory for the drivers, without the standard library.
#pragma once

#include "runtime/kernel/numbers/target.hpp"

namespace hunch::kernel::inline HUNCH_TARGET {

/// Zeros, aligned for any pack; null if there is no room. The address to free is kept just before them.
inline void* allocate(__SIZE_TYPE__ bytes) {
  constexpr __SIZE_TYPE__ alignment = 64;
  auto* const block = static_cast<char*>(__builtin_calloc(bytes + alignment + sizeof(void*), 1));
  if (block == nullptr) return nullptr;
  char* start = block + sizeof(void*);
  start += (alignment - reinterpret_cast<__UINTPTR_TYPE__>(start) % alignment) % alignment;
  __builtin_memcpy(start - sizeof(void*), &block, sizeof(void*));
  return start;
}

inline void release(void* start) {
  if (start != nullptr) __builtin_free(static_cast<void**>(start)[-1]);
}

/// An array that only grows. All zeros is an empty one, and its owner must clear it.
template <class T>
struct Buffer {
  T* cells;
  long capacity;

  /// The contents are lost if it grows. False if there is no room.
  [[nodiscard]] bool reserve(long count) {
    if (count <= capacity) return true;
    clear();
    cells = static_cast<T*>(allocate(count * sizeof(T)));
    capacity = cells != nullptr ? count : 0;
    return cells != nullptr;
  }

  void clear() {
    release(cells);
    *this = {};
  }

  HUNCH_INLINE T& operator[](long i) const { return cells[i]; }
};

}  // namespace hunch::kernel::inline HUNCH_TARGET
