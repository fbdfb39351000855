// From the words of a command line to a Call.
#pragma once

#include "runtime/cli/command.hpp"

namespace hunch::cli {

/// Whether a word has the form file.hunch or file.hunch:name.
[[nodiscard]] bool names_model(const std::string& word);

/// Reads the words after the command's name. The Call lacks its `words` and `loader`.
[[nodiscard]] Call parse_call(const Command& command, const std::vector<std::string>& arguments);

}  // namespace hunch::cli
