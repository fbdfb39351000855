#include "compiler/toolchain/cache.hpp"

#include <fmt/format.h>

#include "compiler/commands/arguments.hpp"
#include "compiler/commands/commands.hpp"
#include "runtime/model/error.hpp"

namespace hunch::cli {
namespace {

int show_cache(const Call& call) {
  const bool clear = call.operands == std::vector<std::string>{"clear"};
  if (!clear && !call.operands.empty()) throw UsageError("the forms are 'hunch cache' and 'hunch cache clear'");
  const build::Cache cache;
  if (clear) cache.trim(0);
  const auto [files, bytes] = cache.contents();
  print(fmt::format("folder  {}\nfiles   {}\nsize    {:.1f} MB of {} MB\n", cache.folder().string(), files,
                    static_cast<double>(bytes) / 1e6, cache.limit() / 1'000'000));
  if (clear && files > 0) throw Error("some files could not be removed");
  return 0;
}

}  // namespace

Command cache_command() {
  return {.name = "cache",
          .summary = "Shows or clears the cache of compiled models.",
          .operands = "[clear]",
          .examples = {"", "clear"},
          .action = show_cache};
}

}  // namespace hunch::cli
