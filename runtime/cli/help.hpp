// What a program says about itself.
#pragma once

#include "runtime/cli/command.hpp"

namespace hunch::cli {

[[nodiscard]] std::string program_help(const std::string& program, const std::string& about,
                                       const std::vector<Command>& commands);

[[nodiscard]] std::string command_help(const std::string& program, const Command& command);

/// "; did you mean X?" for the one of `known` that is nearest to `word`, or nothing if none is near.
[[nodiscard]] std::string did_you_mean(const std::string& word, const std::vector<std::string>& known);

}  // namespace hunch::cli
