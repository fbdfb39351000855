#include "runtime/platform/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <fstream>
#include <limits>
#include <list>
#include <mutex>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

#include "runtime/platform/thread.hpp"

namespace hunch {
namespace {

std::atomic<int> thread_limit = std::numeric_limits<int>::max();

/// Version 2 has "QUOTA PERIOD" in one file, and version 1 a file for each. No quota is "max", or -1.
std::optional<int> quota_of_group(const std::string& folder) {
  long quota = 0;
  long period = 0;
  if (!(std::ifstream(folder + "/cpu.max") >> quota >> period)) {
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>((quota + period - 1) / period);
}

int allowed_cores() {
#ifdef __linux__
  // A cluster's job may use only some of its node's cores.
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

}  // namespace

std::optional<int> cpu_quota(const std::string& root) {
  std::optional<int> least;
  std::ifstream groups(root + "/proc/self/cgroup");
  // Each line is ID:CONTROLLERS:PATH, with no controllers in version 2.
  for (std::string id, controllers, path;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    const std::string mount = root + (controllers.empty() ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    // A group is also held to the quotas of those above it.
    for (path += '/'; path.find('/') != std::string::npos;) {
      path.erase(path.rfind('/'));
      if (const auto quota = quota_of_group(mount + path)) least = std::min(*quota, least.value_or(*quota));
    }
  }
  return least;
}

int available_threads() {
  static const int quota = cpu_quota().value_or(std::numeric_limits<int>::max());
  return std::min({allowed_cores(), quota, thread_limit.load()});
}

void limit_threads(int most) { thread_limit = std::max(1, most); }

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

  std::list<Thread> others;
  for (int thread = 1; thread < std::min<long>(threads, count); ++thread) {
    // Fewer threads do the same work.
    if (!others.emplace_back(8, [&work, thread] { work(thread); }).started()) break;
  }
  work(0);
  others.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace hunch
