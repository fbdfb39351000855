#include "runtime/cli/recorded.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/analysis/sample/posterior_draws.hpp"
#include "runtime/cli/commands.hpp"
#include "runtime/cli/parse.hpp"
#include "runtime/model/error.hpp"

namespace hunch::cli {

std::optional<Call> recorded_call(const Record& record, const Call& now) {
  if (record.command.size() < 2) return std::nullopt;
  const std::vector<Command> commands = runtime_commands();
  const auto command = std::ranges::find(commands, record.command[1], &Command::name);
  if (command == commands.end()) return std::nullopt;
  try {
    Call call = parse_call(*command, {record.command.begin() + 2, record.command.end()});
    call.words = record.command;
    call.loader = now.loader;
    return call;
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

void check_draws_format(const Record& record, const std::string& path) {
  const auto format = record.job.find("draws format");
  if (format == record.job.end() || format->second == draws_format) return;
  throw Error(fmt::format("{} holds draws in a format that this version of hunch does not know", path));
}

}  // namespace hunch::cli
