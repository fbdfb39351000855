// A checked model as C++.
#pragma once

#include <string>

#include "compiler/ir/bulk.hpp"
#include "compiler/model/model.hpp"
#include "runtime/model/info.hpp"

namespace hunch {

struct Generated {
  /// Includes only runtime/kernel, and defines `extern "C" hunch::kernel::Entry HUNCH_ENTRY()` for the macros
  /// HUNCH_PURPOSE (by default readouts), HUNCH_LANES (one) and HUNCH_ENTRY (hunch_entry).
  std::string code;
  ModelInfo info;
};

/// Throws hunch::Error if the model is past a limit of size.
[[nodiscard]] Generated generate(const typed::Model& model, Bulk bulk = {});

}  // namespace hunch
