// `compare --fits`, with the checks that tables of fits cannot give and the records beside them do.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "runtime/cli/compare.hpp"
#include "runtime/cli/fitting.hpp"
#include "runtime/cli/job.hpp"
#include "runtime/cli/recorded.hpp"
#include "runtime/cli/reporting.hpp"
#include "runtime/data/output/record.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/model/error.hpp"
#include "runtime/report/pages/reports.hpp"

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

/// It moves the estimates away from the likelihood's maximum, and so the scores.
void warn_of_different_estimates(const std::vector<Record>& records) {
  const auto has_it = [](const Record& record) { return record.job.contains("option --jacobian"); };
  const auto with = std::ranges::find_if(records, has_it), without = std::ranges::find_if_not(records, has_it);
  if (with == records.end() || without == records.end()) return;
  warn(fmt::format(
      "the fits of '{}' were made with --jacobian, and those of '{}' without; for a fair ranking, fit them alike",
      fmt::join(with->models, "', '"), fmt::join(without->models, "', '")));
}

void warn_of_missing_shards(const std::vector<Record>& records) {
  for (const Record& record : records) {
    const long parts = std::ranges::count(records, record.job, &Record::job);
    if (!record.shard || parts >= record.shard->count) continue;
    return warn(fmt::format("these are only {} of a job's {} shards; 'hunch merge' names the missing", parts,
                            record.shard->count));
  }
}

void check_records(std::span<const std::string> files, std::span<const Score> scores) {
  std::vector<Record> records;
  for (const std::string& file : files) {
    if (std::optional<Record> record = read_record(file)) {
      records.push_back(std::move(*record));
    } else if (std::error_code unknown; std::filesystem::exists(file + ".record.json", unknown)) {
      warn(
          fmt::format("{0}.record.json cannot be read, so the checks that {0} scored the same columns of the same data "
                      "as the rest, and is whole, were skipped",
                      file));
    }
  }
  refuse_different_responses(records, scores);
  warn_of_different_data(records);
  warn_of_different_estimates(records);
  warn_of_missing_shards(records);
}

}  // namespace

int compare_saved(const Call& call, const CompareOptions& options) {
  if (!call.operands.empty()) throw UsageError("give either models and --data, or --fits, and not both");
  for (const Option& option : data_options() + fitting_options()) {
    if (call.has(option.name)) throw UsageError(option.name + " is for fitting, and --fits reads fits that are done");
  }
  const std::string path = read_output_path(call);
  const Reporter reporter(call);
  std::vector<TextTable> tables;
  std::vector<Score> scores;
  for (const std::string& file : call.texts("--fits")) {
    for (Score& score : read_scores(tables.emplace_back(read_table(file)), options.evidence, options.by)) {
      scores.push_back(std::move(score));
    }
  }
  Comparison comparison = compare_scores(scores, options);
  for (const std::string& file : call.texts("--fits")) {
    std::ranges::move(recorded_doubts(file), std::back_inserter(comparison.warnings));
  }
  check_records(call.texts("--fits"), scores);
  show_comparison(call, comparison, path);
  record_output(call, {}, nullptr, tables);
  if (reporter.wanted()) {
    report::Page page = reporter.page(std::span<const Model>(), nullptr);
    page.fact("Data",
              fmt::format("{} from {}", show_count(std::ssize(scores), "fit"), show_count(std::ssize(tables), "file")));
    report::report_comparison(page, comparison);
    reporter.write(page);
  }
  return 0;
}

}  // namespace hunch::cli
