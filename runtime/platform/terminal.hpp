// Whether a person is reading what the program prints.
#pragma once

#include <cstdio>

namespace hunch {

[[nodiscard]] bool is_terminal(std::FILE* stream);

/// Whether progress is drawn on standard error: it is a terminal, or a notebook has set HUNCH_PROGRESS to pass it on.
[[nodiscard]] bool shows_progress();

}  // namespace hunch
