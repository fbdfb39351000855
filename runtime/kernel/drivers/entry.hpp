// The entry point that generated code defines.
#pragma once

#include "runtime/kernel/drivers/runner.hpp"

#ifndef HUNCH_PURPOSE
#define HUNCH_PURPOSE readouts
#endif
#ifndef HUNCH_LANES
#define HUNCH_LANES one
#endif
#ifndef HUNCH_ENTRY
#define HUNCH_ENTRY hunch_entry
#endif

namespace hunch::kernel::inline HUNCH_TARGET {

template <class Model, Purpose ItsPurpose, Lanes ItsLanes>
Entry entry_of() {
  using Workspace = Runner<Model, ItsPurpose, ItsLanes>;
  const auto open = [] {
    void* const memory = allocate(sizeof(Workspace));
    if (memory != nullptr) static_cast<Workspace*>(memory)->open();
    return memory;
  };
  const auto close = [](void* memory) {
    static_cast<Workspace*>(memory)->close();
    release(memory);
  };
  const auto evaluate = [](void* memory, Run* const* runs, int count) {
    return static_cast<Workspace*>(memory)->evaluate(runs, count);
  };
  return {Workspace::width, open, close, evaluate, Workspace::carried_bytes, Workspace::episodes};
}

}  // namespace hunch::kernel::inline HUNCH_TARGET

#define HUNCH_DEFINE_ENTRY(MODEL, PURPOSE)                                                                       \
  extern "C" [[gnu::visibility("default")]] hunch::kernel::Entry HUNCH_ENTRY() {                                 \
    return hunch::kernel::entry_of<MODEL, hunch::kernel::Purpose::PURPOSE, hunch::kernel::Lanes::HUNCH_LANES>(); \
  }

// What one purpose leaves unused, another uses; and a branch's value is read only where that branch was taken.
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
#pragma clang diagnostic ignored "-Wunused-but-set-variable"
#else
#pragma GCC diagnostic ignored "-Wunused-but-set-parameter"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
