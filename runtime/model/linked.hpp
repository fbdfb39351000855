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
  const char* cpu_features = "";
};

/// Its entry points throw Error if the processor is too old for them.
[[nodiscard]] Model load_linked(const LinkedModel& linked);

/// Lets linked_model find it. Called before main starts, and returns true.
bool offer_linked(const LinkedModel& linked);

/// One of the models that hunch_add_model has linked into this program. Throws Error if none has the name.
[[nodiscard]] Model linked_model(const char* name);

/// All of a stand-alone fitter. It is defined with the commands.
int fitter_main(int argc, const char* const* argv, const LinkedModel& linked);

}  // namespace hunch
