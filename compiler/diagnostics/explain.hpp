// The manual's entry for an error code.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hunch {

/// The section of docs/errors.md on one of `code_names`, as Markdown; nothing if there is no such code.
std::optional<std::string> explain(std::string_view code);

}  // namespace hunch
