#include "runtime/analysis/common/ordered_rows.hpp"

#include <algorithm>
#include <condition_variable>
#include <limits>
#include <map>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "runtime/platform/parallel.hpp"

namespace hunch {

/// The first unfinished task writes straight through. The others' blocks are held back until their turn.
class OrderedRows::Queue {
 public:
  Queue(TableWriter& writer, std::size_t most_held) : writer_(&writer), most_held_(most_held) {}

  void hand_over(long index, RowBlock& block, bool is_last) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return index == turn_ || held_bytes_ < most_held_ || failed_ < index; });
    if (failed_ < index) throw std::runtime_error("an earlier task failed");  // Whose own exception wins.
    if (index == turn_) {
      writer_->append(block);
      if (is_last) pass_turn();
    } else {
      held_[index].blocks.push_back(block);
      held_[index].finished = is_last;
      held_bytes_ += cost(block);
    }
    block.clear();
  }

  void fail(long index) {
    const std::lock_guard lock(mutex_);
    failed_ = std::min(failed_, index);
    changed_.notify_all();
  }

  static constexpr std::size_t block_bytes = std::size_t{128} << 10;

 private:
  struct Held {
    std::vector<RowBlock> blocks;
    bool finished = false;
  };

  /// A block's buffer grows by doubling, and even an empty one takes some room.
  static std::size_t cost(const RowBlock& block) { return 2 * block.bytes() + 1024; }

  void pass_turn() {
    for (bool finished = true; finished;) {
      const auto next = held_.extract(++turn_);
      if (next.empty()) break;
      for (const RowBlock& block : next.mapped().blocks) {
        writer_->append(block);
        held_bytes_ -= cost(block);
      }
      finished = next.mapped().finished;
    }
    changed_.notify_all();
  }

  TableWriter* writer_;
  std::size_t most_held_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<long, Held> held_;
  std::size_t held_bytes_ = 0;
  long turn_ = 0;
  long failed_ = std::numeric_limits<long>::max();
};

void OrderedRows::end_row() {
  block_->end_row();
  if (block_->bytes() >= Queue::block_bytes) queue_->hand_over(index_, *block_, false);
}

void write_in_order(TableWriter& writer, long count, int threads,
                    const std::function<void(long, int, OrderedRows&)>& task, std::size_t most_held_bytes) {
  OrderedRows::Queue queue(writer, most_held_bytes);
  parallel_for(count, threads, [&](long index, int thread) {
    try {
      RowBlock block = writer.block();
      OrderedRows rows(queue, index, block);
      task(index, thread, rows);
      queue.hand_over(index, block, true);
    } catch (...) {
      queue.fail(index);
      throw;
    }
  });
}

}  // namespace hunch
