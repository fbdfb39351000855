// From a checked model to one that runs in this process.
#pragma once

#include <string>
#include <vector>

#include "compiler/emit/emit.hpp"
#include "runtime/model/model.hpp"

namespace hunch {

/// Each entry point is compiled when it is first wanted, unless the cache has it.
[[nodiscard]] Model build_model(const typed::Model& model);
/// `options` go to the C++ compiler, after its usual ones.
[[nodiscard]] Model build_model(Generated generated, std::vector<std::string> options = {});

namespace build {

/// The compiler's arguments that choose an entry point of generated code, and name its function. Warns if they turn
/// optimisation off.
[[nodiscard]] std::vector<std::string> entry_arguments(const Generated& model, Purpose purpose, Lanes lanes,
                                                       const std::string& function);

}  // namespace build
}  // namespace hunch
