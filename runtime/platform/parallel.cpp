#include "runtime/platform/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

namespace hunch {

int available_threads() {
#ifdef __linux__
  // A cluster's job may use only some of its node's cores.
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void parallel_for(long count, int threads, const std::function<void(long, int)>& task) {
  std::atomic<long> next = 0;
  std::atomic<long> end = count;
  std::mutex mutex;
  std::exception_ptr failure;
  const auto work = [&](int thread) {
    for (long index = next++; index < end; index = next++) {
      try {
        task(index, thread);
      } catch (...) {
        const std::lock_guard lock(mutex);
        if (index < end) {
          end = index;
          failure = std::current_exception();
        }
      }
    }
  };

  std::vector<std::thread> others;
  for (int thread = 1; thread < std::min<long>(threads, count); ++thread) {
    try {
      others.emplace_back(work, thread);
    } catch (const std::system_error&) {
      break;  // Fewer threads do the same work.
    }
  }
  work(0);
  for (std::thread& other : others) other.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace hunch
