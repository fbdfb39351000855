#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "runtime/analysis/recover/recovery.hpp"
#include "runtime/cli/commands.hpp"
#include "runtime/cli/job.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/cli/recover_studies.hpp"
#include "runtime/cli/reporting.hpp"
#include "runtime/cli/sample_output.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/data/output/writer.hpp"
#include "runtime/data/table/input_file.hpp"
#include "runtime/jobs/shards.hpp"
#include "runtime/model/error.hpp"

namespace hunch::cli {
namespace {

struct FoundPart {
  std::string path;
  Record record;
  Shard shard;
};

/// Adds to `problems` if the file is no sound shard.
std::optional<FoundPart> examine_part(const std::string& path, std::vector<std::string>& problems) {
  std::error_code unreadable;
  const auto record = read_record(path);
  if (!std::filesystem::is_regular_file(path, unreadable)) {
    problems.push_back(fmt::format("there is no file {}", path));
  } else if (!record) {
    problems.push_back(fmt::format("{0} lacks a sound record, {0}.record.json", path));
  } else if (!record->shard || !separator_of(path)) {
    problems.push_back(fmt::format("{} was not made with --shard", path));
  } else if (record->shard->hash != hash_of_file(path)) {
    problems.push_back(fmt::format("{} has changed since its record was written", path));
  } else {
    return FoundPart{path, *record, *record->shard};
  }
  return std::nullopt;
}

bool of_one_job(const FoundPart& first, const FoundPart& second) {
  return first.record.job == second.record.job && first.shard.count == second.shard.count &&
         separator_of(first.path) == separator_of(second.path);
}

std::string stranger_problem(const FoundPart& part, const FoundPart& usual) {
  std::string parts = differences(part.record.job, usual.record.job);
  if (parts.empty()) parts = part.shard.count == usual.shard.count ? "the format" : "the number of shards";
  return fmt::format("{} is from another job: it differs from {} in {}", part.path, usual.path, parts);
}

/// The paths of the job that `usual` belongs to, by shard.
std::vector<std::string> order_parts(const std::vector<FoundPart>& parts, const FoundPart& usual,
                                     std::vector<std::string>& problems) {
  std::vector<std::string> paths(usual.shard.count);
  for (const FoundPart& part : parts) {
    if (!of_one_job(part, usual)) {
      problems.push_back(stranger_problem(part, usual));
    } else if (std::string& path = paths[part.shard.index - 1]; path.empty()) {
      path = part.path;
    } else {
      problems.push_back(
          fmt::format("{} and {} are both shard {}/{}", path, part.path, part.shard.index, paths.size()));
    }
  }
  std::vector<std::string> missing;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (paths[i].empty()) missing.push_back(fmt::format("{}/{}", i + 1, paths.size()));
  }
  if (!missing.empty()) {
    problems.push_back(fmt::format("missing: shard {}; run the job again with --shard {}", fmt::join(missing, ", "),
                                   missing.size() == 1 ? missing.front() : "K/N for each"));
  }
  return paths;
}

struct WholeJob {
  std::vector<std::string> paths;
  Record record;
};

/// Reports every problem at once.
WholeJob gather_parts(const std::vector<std::string>& operands) {
  std::vector<std::string> problems;
  std::vector<FoundPart> parts;
  for (const std::string& path : operands) {
    // So that `parts/*` will do.
    if (path.ends_with(".record.json") || path.ends_with(".partial")) continue;
    if (auto part = examine_part(path, problems)) parts.push_back(std::move(*part));
  }
  WholeJob whole;
  if (!parts.empty()) {
    // The vote of Boyer and Moore: the job of most parts, if there is one, is what the others are judged by.
    const FoundPart* usual = nullptr;
    long lead = 0;
    for (const FoundPart& part : parts) {
      if (lead == 0) usual = &part;
      lead += of_one_job(part, *usual) ? 1 : -1;
    }
    whole = {order_parts(parts, *usual, problems), usual->record};
  }
  if (parts.empty() && problems.empty()) problems.emplace_back("no shard has finished");
  if (!problems.empty()) throw Error(fmt::format("cannot merge:\n  {}", fmt::join(problems, "\n  ")));
  return whole;
}

void write_converted(const TextTable& table, const std::string& path) {
  TableWriter writer(path, table.headers());
  RowBlock cells = writer.block();
  const int names = table.require("subject") + 1;
  for (long row = 0; row < table.rows(); ++row) {
    for (int column = 0; column < table.columns(); ++column) {
      const std::string_view text = table.text(row, column);
      if (column < names) {
        cells.text(text);
      } else if (text == "inf" || text == "-inf") {
        cells.number(table.number(row, column));
      } else {
        cells.cell(text == "NA" ? std::nullopt : std::optional(text));
      }
    }
    cells.end_row();
  }
  writer.append(cells);
  writer.finish();
}

Evidence evidence_in(const std::vector<std::string>& words) {
  const std::string option = "--evidence";
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == option && i + 1 < words.size()) return parse_evidence(words[i + 1]);
    if (words[i].starts_with(option + "=")) return parse_evidence(words[i].substr(option.size() + 1));
  }
  return Evidence::bic;
}

int do_merge(const Call& call) {
  if (call.operands.empty()) throw UsageError("name the files that the shards wrote");
  const std::string path = read_output_path(call);
  const std::string saved = call.text("--save").value_or("");
  if (call.has("--save") && (!is_ordinary_output(saved) || saved == path))
    throw UsageError("--save needs a file of its own");
  check_output_path(saved);
  for (const std::string& part : call.operands) {
    for (const auto& [option, output] : {std::pair("-o", path), std::pair("--save", saved)}) {
      std::error_code absent;
      if (!std::filesystem::equivalent(output, part, absent)) continue;
      throw UsageError(fmt::format("{} would replace {}, which is given as a part; choose another name", option, part));
    }
  }
  WholeJob whole = gather_parts(call.operands);
  const bool of_studies = whole.record.job.contains("studies format");
  if (!of_studies && (call.has("--report") || call.has("--figures"))) {
    throw UsageError("merge makes a report only of the shards of 'hunch recover --studies'");
  }
  if (whole.record.job["command"] == "sample") {
    merge_chains(call, whole.paths, std::move(whole.record));
    return 0;
  }
  if (call.has("--save")) throw UsageError("--save is for the shards of 'hunch sample', which hold draws");
  if (of_studies) {
    merge_studies(call, path, whole.paths, std::move(whole.record));
    return 0;
  }
  const bool recovers = whole.record.job["command"] == "recover";
  const char separator = separator_of(whole.paths.front()).value_or(',');
  const bool as_it_is = separator == (is_ordinary_output(path) ? separator_of(path) : ',');

  std::string joined;
  std::optional<OutputFile> file;
  if (as_it_is) file.emplace(path);
  join_parts(whole.paths, separator, recovers ? 2 : 1, [&](std::string_view bytes) {
    if (file) file->write(bytes);
    if (!file || recovers) joined += bytes;
  });
  const auto table = joined.empty() ? std::nullopt : std::optional(parse_table(std::move(joined), "the parts"));
  if (file) {
    file->commit();
  } else if (table) {
    write_converted(*table, path);
  }
  say(fmt::format("merged {} part(s)", whole.paths.size()));
  if (recovers && table) {
    const Evidence evidence = evidence_in(whole.record.command);
    say(format_recovery(summarise_recovery(read_refits(*table, evidence), evidence)));
  }
  whole.record.shard.reset();
  whole.record.merged = whole.paths;
  write_record(path, whole.record);
  return 0;
}

}  // namespace

Command merge_command() {
  return {.name = "merge",
          .summary = "Joins the outputs of a job's shards into the output of the whole job.",
          .operands = "PART...",
          .options =
              output_option() +
              Options{{"--save", Option::Takes::one, "FILE", "For the shards of 'sample': also writes every draw."}} +
              report_options(),
          .examples = {"parts/*.csv -o fits.csv"},
          .action = do_merge};
}

}  // namespace hunch::cli
