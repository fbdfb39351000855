#include "runtime/platform/terminal.hpp"

#include <unistd.h>

#include <cstdlib>

namespace hunch {

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool shows_progress() { return std::getenv("HUNCH_PROGRESS") != nullptr || is_terminal(stderr); }

}  // namespace hunch
