// The two programs that are made of the commands. Each returns its exit status, and reports its own errors.
#pragma once

#include <vector>

#include "runtime/cli/command.hpp"

namespace hunch::cli {

/// `hunch` itself. `load` is never given an empty list. `extra` are the commands that need the compiler.
int run_program(int argc, const char* const* argv, const ModelLoader& load, const std::vector<Command>& extra);

/// A stand-alone fitter, whose commands take no MODEL.
int run_fitter(int argc, const char* const* argv, const Model& model);

}  // namespace hunch::cli
