#include "compiler/toolchain/build.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>
#include <set>

#include "compiler/toolchain/cache.hpp"
#include "compiler/toolchain/files.hpp"
#include "compiler/toolchain/toolchain.hpp"
#include "runtime/model/cpu.hpp"

namespace hunch {
namespace build {
namespace {

constexpr const char* exported_symbols = R"(
#include "runtime/kernel/cpu_features.hpp"
extern "C" {
[[gnu::visibility("default")]] extern const char hunch_cpu_features[] = HUNCH_CPU_FEATURES;
[[gnu::visibility("default")]] hunch::kernel::Entry hunch_get_entry() { return HUNCH_ENTRY(); }
}
)";

/// The library stays loaded, as its entry point may be copied anywhere.
kernel::Entry load_entry(const std::filesystem::path& file) {
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw FolderFailure(dlerror());
  require_cpu_features(static_cast<const char*>(dlsym(library, "hunch_cpu_features")), "unset HUNCH_CPU");
  return reinterpret_cast<kernel::Entry (*)()>(dlsym(library, "hunch_get_entry"))();
}

/// Tells someone who is watching why there is a wait, once for each model.
void announce_build(const std::string& model) {
  static std::mutex mutex;
  static std::set<std::string> announced;
  const std::lock_guard lock(mutex);
  if (isatty(STDERR_FILENO) == 0 || !announced.insert(model).second) return;
  std::fputs(fmt::format("\r\033[Kcompiling model '{}'\n", model).c_str(), stderr);
}

kernel::Entry build_entry(const std::string& model, const std::string& code, const Words& options, Purpose purpose,
                          Lanes lanes) {
  const Toolchain toolchain;
  Words arguments = entry_macros(purpose, lanes, "hunch_entry");
  arguments.emplace_back("-shared");
  arguments.insert(arguments.end(), options.begin(), options.end());
  kernel::Entry entry;
  Cache().with_file(
      fmt::format("{}{}\n{}", toolchain.fingerprint(), fmt::join(arguments, " "), code),
      [&](const std::filesystem::path& file) {
        announce_build(model);
        toolchain.compile(code, arguments, file);
      },
      [&](const std::filesystem::path& file) { entry = load_entry(file); });
  return entry;
}

}  // namespace

std::vector<std::string> entry_macros(Purpose purpose, Lanes lanes, const std::string& function) {
  return {fmt::format("-DHUNCH_PURPOSE={}", purpose_names.at(static_cast<std::size_t>(purpose))),
          fmt::format("-DHUNCH_LANES={}", lanes_names.at(static_cast<std::size_t>(lanes))),
          "-DHUNCH_ENTRY=" + function};
}

}  // namespace build

Model build_model(Generated generated, std::vector<std::string> options) {
  const std::string name = generated.info.name;
  return {std::move(generated.info),
          [name, code = generated.code + build::exported_symbols, options = std::move(options)](
              Purpose purpose, Lanes lanes) { return build::build_entry(name, code, options, purpose, lanes); }};
}

Model build_model(const typed::Model& model) { return build_model(generate(model)); }

}  // namespace hunch
