// The machine, the user and the running program.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace hunch {

enum class System : std::uint8_t { gnu_linux, macos, windows };

#if defined(_WIN32)
inline constexpr System this_system = System::windows;
#elif defined(__APPLE__)
inline constexpr System this_system = System::macos;
#else
inline constexpr System this_system = System::gnu_linux;
#endif

/// Empty if it is not set.
[[nodiscard]] std::string environment_variable(const char* name);

[[nodiscard]] std::uint32_t process_number();
[[nodiscard]] std::uint32_t user_number();

/// Where this user's programs keep their caches; empty if there is no such place.
[[nodiscard]] std::filesystem::path folder_for_caches();
/// The best first.
[[nodiscard]] std::vector<std::filesystem::path> temporary_folders();
/// The program or the shared library that this code is in.
[[nodiscard]] std::filesystem::path own_binary();

/// All that -march=native can learn about this processor.
[[nodiscard]] std::string processor_identity();

}  // namespace hunch
