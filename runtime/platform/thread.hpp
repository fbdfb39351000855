// Threads with stacks of a known size: the systems' own range from half a megabyte to whatever `ulimit -s` says.
#pragma once

#include <pthread.h>

#include <functional>
#include <utility>

namespace hunch {

/// Does `work`, which must not throw, and waits for it when it goes. Only the stack that is touched takes memory.
class Thread {
 public:
  Thread(std::size_t stack_megabytes, std::function<void()> work) : work_(std::move(work)) {
    const auto start = [](void* self) -> void* {
      static_cast<Thread*>(self)->work_();
      return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_megabytes << 20U);
    started_ = pthread_create(&thread_, &attributes, start, this) == 0;
    pthread_attr_destroy(&attributes);
  }
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread() {
    if (started_) pthread_join(thread_, nullptr);
  }

  /// False if the system has no more threads to give.
  [[nodiscard]] bool started() const { return started_; }

 private:
  std::function<void()> work_;
  pthread_t thread_{};
  bool started_ = false;
};

/// With room for the compiler's passes, which recurse as deep as a model's limits allow.
inline void on_deep_stack(const std::function<void()>& work) {
  if (!Thread(256, work).started()) work();
}

}  // namespace hunch
