// What the files of this folder throw.
#pragma once

#include <cerrno>
#include <system_error>

namespace hunch {

[[noreturn]] inline void throw_errno() { throw std::system_error(errno, std::generic_category()); }

}  // namespace hunch
