// Room for the compiler's passes, which recurse as deep as a model's limits allow, whatever `ulimit -s` says.
#pragma once

#include <pthread.h>

#include <functional>

namespace hunch::cli {

/// Does `work`, which must not throw, and waits for it. Only the part of the stack that is touched takes memory.
inline void on_deep_stack(std::function<void()> work) {
  constexpr std::size_t stack_bytes = std::size_t{256} << 20U;
  const auto start = [](void* context) -> void* {
    (*static_cast<std::function<void()>*>(context))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, start, &work) == 0) {
    pthread_join(thread, nullptr);
  } else {
    work();
  }
  pthread_attr_destroy(&attributes);
}

}  // namespace hunch::cli
