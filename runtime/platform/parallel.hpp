// Loops over threads whose results do not depend on the threads.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace hunch {

/// How many threads or child processes to run at once: the least of the affinity's cores, the CPU quota and the limit.
[[nodiscard]] int available_threads();

/// Sets the limit, for all that this process starts afterwards.
void limit_threads(int most);

/// The cores' worth of time that this process's control groups allow, rounded up, if any has a quota. `root` stands
/// for the folder /.
[[nodiscard]] std::optional<int> cpu_quota(const std::string& root = "");

/// Calls `task(index, thread)` for each index from 0 to `count` - 1, started in that order, with `thread` below
/// `threads`. Once a task throws no later one starts, and the exception of the lowest index is rethrown.
void parallel_for(long count, int threads, const std::function<void(long index, int thread)>& task);

/// The same, for `task(state, index)`. Each thread that gets work makes its own state with `make_state()`.
template <class MakeState, class Task>
void parallel_for(long count, int threads, const MakeState& make_state, const Task& task) {
  std::vector<std::optional<decltype(make_state())>> states(threads < count ? threads : count);
  parallel_for(count, threads, [&](long index, int thread) {
    auto& state = states[thread];
    if (!state) state.emplace(make_state());
    task(*state, index);
  });
}

}  // namespace hunch
