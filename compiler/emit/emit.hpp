// A checked model as C++.
#pragma once

#include <array>
#include <string>

#include "compiler/ir/derivatives.hpp"
#include "compiler/ir/division.hpp"
#include "compiler/model/model.hpp"
#include "runtime/model/model.hpp"

namespace hunch {

/// Each file includes only runtime/kernel, and defines `extern "C" hunch::kernel::Entry HUNCH_ENTRY()` for the
/// macros HUNCH_PURPOSE, HUNCH_LANES (by default one) and HUNCH_ENTRY (hunch_entry).
struct Generated {
  std::string code;       ///< For every purpose but simulate, and by default readouts.
  std::string simulator;  ///< For that one. Empty if the model cannot be simulated.
  ModelInfo info;
  std::array<long, purpose_names.size()> lengths{};  ///< The operations that are compiled for each purpose.

  [[nodiscard]] const std::string& code_for(Purpose purpose) const {
    return purpose == Purpose::simulate ? simulator : code;
  }
};

/// Throws hunch::Error if the model is past a limit of size.
[[nodiscard]] Generated generate(const typed::Model& model, Division division = {},
                                 Derivatives derivatives = Derivatives::cheapest);

}  // namespace hunch
