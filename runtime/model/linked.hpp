// A model whose entry points are linked into the program. Plain structs, which `hunch compile` fills in.
#pragma once

#include "runtime/kernel/interface.hpp"

namespace hunch {

class Model;

struct LinkedEntry {
  kernel::Purpose purpose;
  kernel::Lanes lanes;
  kernel::Entry (*get)();
};

struct LinkedModel {
  const char* info;  ///< From serialise().
  unsigned long info_size;
  const LinkedEntry* entries;
  unsigned long entry_count;
};

[[nodiscard]] Model load_linked(const LinkedModel& linked);

}  // namespace hunch
