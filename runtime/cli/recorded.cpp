#include "runtime/cli/recorded.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/analysis/sample/posterior_draws.hpp"
#include "runtime/cli/commands.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/cli/parse.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/input_file.hpp"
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

std::vector<std::string> recorded_doubts(const std::string& path) {
  std::vector<std::string> doubts = read_record(path).value_or(Record{}).doubts;
  for (std::string& doubt : doubts) doubt = fmt::format("when {} was sampled, {}", path, doubt);
  return doubts;
}

void record_doubts(const std::string& path, std::span<const std::string> doubts) {
  std::optional<Record> record = is_ordinary_output(path) && !doubts.empty() ? read_record(path) : std::nullopt;
  if (!record) return;
  record->doubts.insert(record->doubts.end(), doubts.begin(), doubts.end());
  write_record(path, *record);
}

void check_sampled_model(const std::string& path, const ModelInfo& model) {
  const std::optional<Record> record = read_record(path);
  if (!record) return;
  if (std::ranges::count(record->models, model.name) == 0) {
    return warn(fmt::format("{} holds the draws of model {}, and is taken for '{}'", path, show_list(record->models),
                            model.name));
  }
  for (const SourceInfo& source : model.sources) {
    if (std::ranges::count(record->sources, hash_of_bytes(source.text), &Record::File::hash) > 0) continue;
    return say(fmt::format(
        "note: {} has changed since {} was sampled; if its likelihood, bounds or priors have, sample it again",
        source.path, path));
  }
}

}  // namespace hunch::cli
