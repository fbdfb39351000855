// Rows that several threads format, written in order and in bounded memory.
#pragma once

#include <cstddef>
#include <functional>

#include "runtime/data/output/writer.hpp"

namespace hunch {

/// Where one task puts its rows.
class OrderedRows {
 public:
  class Queue;

  OrderedRows(Queue& queue, long index, RowBlock& block) : queue_(&queue), index_(index), block_(&block) {}

  /// Takes the cells of the next row.
  [[nodiscard]] RowBlock& cells() { return *block_; }
  /// Waits, if too much is held back, until the earlier tasks are written.
  void end_row();

 private:
  Queue* queue_;
  long index_;
  RowBlock* block_;
};

/// As `parallel_for`, with each task's rows written after those of the tasks before it.
void write_in_order(TableWriter& writer, long count, int threads,
                    const std::function<void(long index, int thread, OrderedRows& rows)>& task,
                    std::size_t most_held_bytes = std::size_t{64} << 20);

}  // namespace hunch
