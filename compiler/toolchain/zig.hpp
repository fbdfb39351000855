// The clang and the linkers inside Zig's one program, which pip installs as `ziglang`. A model is built freestanding,
// with no headers, C runtime or SDK, so that zig never has to build its own libraries on a user's machine.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runtime/platform/system.hpp"

namespace hunch::build {

using Words = std::vector<std::string>;

/// The commands that make the shared library `output`, in order. `arguments` are clang's, with the source among them.
/// They work in the folder of `output`.
[[nodiscard]] std::vector<Words> zig_commands(const std::filesystem::path& zig, const Words& arguments,
                                              const std::filesystem::path& output, System system = this_system);

}  // namespace hunch::build
