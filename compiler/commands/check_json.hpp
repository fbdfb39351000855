// `hunch check --format json`. compiler/editors.md describes the format.
#pragma once

#include <string>
#include <vector>

namespace hunch::cli {

/// Prints the sound models and the errors of the MODEL arguments, and returns the exit status.
int check_as_json(const std::vector<std::string>& arguments);

}  // namespace hunch::cli
