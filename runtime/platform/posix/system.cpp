#include "runtime/platform/system.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>

namespace hunch {

std::string environment_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::uint32_t process_number() { return getpid(); }

std::uint32_t user_number() { return geteuid(); }

std::filesystem::path folder_for_caches() {
  if (std::filesystem::path all = environment_variable("XDG_CACHE_HOME"); all.is_absolute()) return all;
  const std::filesystem::path home = environment_variable("HOME");
  return home.is_absolute() ? home / (this_system == System::macos ? "Library/Caches" : ".cache") : "";
}

std::vector<std::filesystem::path> temporary_folders() {
  std::vector<std::filesystem::path> folders{environment_variable("TMPDIR"), "/tmp", "/var/tmp"};
  if (folders.front().empty()) folders.erase(folders.begin());
  return folders;
}

std::filesystem::path own_binary() {
  Dl_info place{};
  const std::filesystem::path named = dladdr(reinterpret_cast<void*>(&own_binary), &place) != 0 ? place.dli_fname : "";
  // On Linux, that of a program is only argv[0], which proves nothing.
  const bool is_true = this_system == System::macos || named.filename().string().find(".so") != std::string::npos;
  std::error_code unreadable;
  return std::filesystem::canonical(is_true ? named : "/proc/self/exe", unreadable);
}

}  // namespace hunch
