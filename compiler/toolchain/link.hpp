// Models with all their entry points compiled ahead, for programs that have no compiler at hand.
#pragma once

#include <span>
#include <string>

#include "compiler/emit/emit.hpp"
#include "compiler/toolchain/toolchain.hpp"

namespace hunch::build {

/// What the two functions below need and do not have; empty if all is well.
[[nodiscard]] std::string why_not_linkable(const Toolchain& toolchain);

/// The bytes of a stand-alone fitter.
[[nodiscard]] std::string link_fitter(const Generated& model, const Toolchain& toolchain);

/// The bytes of an object file. A program that links it finds the models by hunch::linked_model.
[[nodiscard]] std::string link_object(std::span<const Generated> models, const Toolchain& toolchain);

}  // namespace hunch::build
