#include "runtime/cli/saved_fits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "runtime/cli/job.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/data/output/record.hpp"
#include "runtime/model/error.hpp"

namespace hunch::cli {
namespace {

void refuse_different_responses(const std::vector<Record>& records, std::span<const Score> scores) {
  const std::pair<const std::string, std::string>* first = nullptr;
  for (const Record& record : records) {
    for (const auto& scored : record.responses) {
      if (std::ranges::count(scores, scored.first, &Score::model) == 0) continue;
      if (first == nullptr) first = &scored;
      if (scored.second == first->second) continue;
      throw Error(
          fmt::format("the models cannot be compared, as they do not score the same cells: '{}' scores {}, and '{}' "
                      "scores {}; give them the same responses",
                      first->first, first->second, scored.first, scored.second));
    }
  }
}

void warn_of_different_data(const std::vector<Record>& records) {
  const auto reading_of = [](Job job) {
    std::erase_if(job, [](const auto& part) {
      const auto is_this = [&](const Option& option) { return part.first == "option " + option.name; };
      return part.first == "option --keep" || (part.first != "data" && std::ranges::none_of(data_options(), is_this));
    });
    return job;
  };
  const auto odd = std::ranges::find_if(records, [&](const Record& record) {
    return record.models != records[0].models && reading_of(record.job) != reading_of(records[0].job);
  });
  if (odd != records.end()) {
    warn(fmt::format("the fits of '{}' and '{}' differ in {}; the ranking is fair only if they scored the same cells",
                     fmt::join(records[0].models, "', '"), fmt::join(odd->models, "', '"),
                     differences(reading_of(records[0].job), reading_of(odd->job))));
  }
}

void warn_of_missing_shards(const std::vector<Record>& records) {
  for (const Record& record : records) {
    const long parts = std::ranges::count(records, record.job, &Record::job);
    if (!record.shard || parts >= record.shard->count) continue;
    return warn(fmt::format("these are only {} of a job's {} shards; 'hunch merge' names the missing", parts,
                            record.shard->count));
  }
}

}  // namespace

void check_records(std::span<const std::string> files, std::span<const Score> scores) {
  std::vector<Record> records;
  for (const std::string& file : files) {
    if (std::optional<Record> record = read_record(file)) records.push_back(std::move(*record));
  }
  refuse_different_responses(records, scores);
  warn_of_different_data(records);
  warn_of_missing_shards(records);
}

}  // namespace hunch::cli
