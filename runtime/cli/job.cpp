#include "runtime/cli/job.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "runtime/cli/options.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/data/table/input_file.hpp"
#include "runtime/jobs/shards.hpp"
#include "runtime/model/error.hpp"
#include "runtime/model/words.hpp"

namespace hunch::cli {
namespace {

struct Digest {
  std::string hashes;

  void add(std::string_view text) { hashes += hash_of_bytes(text); }
  [[nodiscard]] std::string text() const { return hash_of_bytes(hashes); }
};

std::string digest_models(std::span<const Model> models) {
  Digest digest;
  for (const Model& model : models) {
    digest.add(model.info().name);
    for (const SourceInfo& source : model.info().sources) digest.add(source.text);
  }
  return digest.text();
}

std::string digest_data(const Dataset* data, std::span<const TextTable> other) {
  Digest digest;
  for (const TextTable& table : data != nullptr ? std::span(data->tables()) : std::span<const TextTable>()) {
    digest.add(table.hash());
    // A file's name may be its subject's.
    if (data->subject_columns().empty()) digest.add(std::filesystem::path(table.name()).stem().string());
  }
  for (const TextTable& table : other) digest.add(table.hash());
  return digest.text();
}

void add_options(Job& job, const Call& call) {
  const std::set<std::string> apart{"-o",     "--output",        "--report", "--figures", "--show",
                                    "--plot", "--threads",       "--resume", "--shard",   "--seed",
                                    "--data", "--subject-table", "--params", "--fits"};
  job["option --seed"] = std::to_string(read_seed(call));
  for (const auto& [option, values] : call.values) {
    if (apart.contains(option)) continue;
    Digest digest;
    for (const std::string& value : values) digest.add(value);
    job["option " + option] = digest.text();
  }
}

std::optional<long> whole_number(std::string_view text) {
  long number = 0;
  const auto [stop, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (problem != std::errc{} || stop != text.data() + text.size()) return std::nullopt;
  return number;
}

long slurm_array_number(const std::string& name) {
  const std::string variable = "SLURM_ARRAY_TASK_" + name;
  const char* const text = std::getenv(variable.c_str());
  if (const auto number = whole_number(text != nullptr ? text : ""); number && *number >= 0) return *number;
  if (name == "STEP") return 1;
  throw UsageError(fmt::format("--shard slurm needs {}, which a job array sets: sbatch --array=1-N", variable));
}

Shard shard_of_slurm() {
  const long task = slurm_array_number("ID");
  const long count = slurm_array_number("COUNT");
  const long first = slurm_array_number("MIN");
  const long last = slurm_array_number("MAX");
  const long step = std::max(1L, slurm_array_number("STEP"));
  if ((last - first) / step + 1 != count || (task - first) % step != 0) {
    throw UsageError(
        "--shard slurm needs a job array with no gaps, such as 1-20; to redo some of N parts, use --shard slurm/N");
  }
  return {(task - first) / step + 1, count};
}

Shard shard_of_text(const std::string& text) {
  const auto pieces = split_at(text, '/');
  if (pieces.size() != 2) return {0, 0};
  const long count = whole_number(pieces[1]).value_or(0);
  if (pieces[0] != "slurm") return {whole_number(pieces[0]).value_or(0), count};
  const long task = slurm_array_number("ID");
  if (count > 0 && (task < 1 || task > count)) {
    throw UsageError(fmt::format("--shard {} takes each task's number as its shard, from 1 to {}, but this is task {}",
                                 text, count, task));
  }
  return {task, count};
}

}  // namespace

Job describe_job(const Call& call, std::span<const Model> models, const Dataset* data,
                 std::span<const TextTable> other) {
  Job job{{"version", HUNCH_VERSION},
          {"command", call.words.at(1)},
          {"models", digest_models(models)},
          {"data", digest_data(data, other)}};
  add_options(job, call);
  return job;
}

std::string differences(const Job& first, const Job& second) {
  std::set<std::string> parts;
  for (const auto& [one, other] : {std::pair(&first, &second), std::pair(&second, &first)}) {
    for (const auto& [part, value] : *one) {
      if (!other->contains(part) || other->at(part) != value) parts.insert("the " + part);
    }
  }
  return spoken_list({parts.begin(), parts.end()});
}

Options shard_option() {
  return {
      {"--shard", Option::Takes::one, "K/N|slurm[/N]", "Does the Kth of N shares of the subjects, for 'hunch merge'."}};
}

std::optional<Shard> read_shard(const Call& call) {
  const auto text = call.text("--shard");
  if (!text) return std::nullopt;
  if (call.has("--pool")) throw UsageError("--pool cannot be sharded: each subject's fit depends on all the others");
  Shard shard = *text == "slurm" ? shard_of_slurm() : shard_of_text(*text);
  if (!shard.valid()) {
    throw UsageError(
        fmt::format("--shard takes slurm, slurm/N, or K/N with 1 <= K <= N <= {}, not '{}'", Shard::most, *text));
  }
  if (const auto path = call.text("--output"); path && *path != "-" && !separator_of(*path)) {
    throw UsageError("a shard is written as .csv or .tsv; 'hunch merge -o' can then write any format");
  }
  return shard;
}

std::pair<long, long> shard_range(const Call& call, long count, const char* things) {
  const auto shard = read_shard(call);
  if (!shard) return {0, count};
  if (shard->count > count) {
    throw UsageError(fmt::format("--shard: there are more shards ({}) than {} ({})", shard->count, things, count));
  }
  if (call.text("--shard") == "slurm" && slurm_array_number("MIN") > 1) {
    warn(fmt::format("this array is taken as a whole job of {} shard(s); if it redoes some of N, use --shard slurm/N",
                     shard->count));
  }
  const long first = std::int64_t{count} * (shard->index - 1) / shard->count;
  const long last = std::int64_t{count} * shard->index / shard->count;
  const bool mergeable = is_ordinary_output(call.text("--output").value_or(""));
  say(fmt::format("shard {}/{}: {} {} to {} of {}{}", shard->index, shard->count, things, first + 1, last, count,
                  mergeable ? "" : "; to merge it, write it with -o"));
  return {first, last};
}

Dataset take_shard(const Call& call, Dataset data) {
  const auto [first, last] = shard_range(call, data.subjects());
  data.keep_subjects(first, last);
  return data;
}

}  // namespace hunch::cli
