// In place of a thread_local that has a destructor, which MinGW runs after it has freed the variable's memory.
#pragma once

#include <map>
#include <mutex>
#include <thread>

namespace hunch {

/// This thread's own result of `make`, a lambda, which runs at the first call. It is never destroyed, and may pass to a
/// later thread.
template <class Make>
auto& per_thread(Make make) {
  using Value = decltype(make());
  static std::mutex mutex;
  static auto* const values = new std::map<std::thread::id, Value*>;
  thread_local Value* own = nullptr;
  if (own == nullptr) {
    const std::lock_guard lock(mutex);
    Value*& kept = (*values)[std::this_thread::get_id()];
    if (kept == nullptr) kept = new Value(make());
    own = kept;
  }
  return *own;
}

}  // namespace hunch
