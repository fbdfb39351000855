// What tells one job from another, and how a job is divided into shards.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>

#include "runtime/cli/command.hpp"
#include "runtime/data/dataset/dataset.hpp"
#include "runtime/data/output/record.hpp"

namespace hunch::cli {

/// Everything that the results depend on. Where the files lie, the threads and the shard are no part of it.
[[nodiscard]] Job describe_job(const Call& call, std::span<const Model> models, const Dataset* data,
                               std::span<const TextTable> other = {});
/// "the data and the option --seed", for the parts in which two jobs differ.
[[nodiscard]] std::string differences(const Job& first, const Job& second);

[[nodiscard]] Options shard_option();
/// Throws UsageError for a malformed --shard, and for one whose output could not be merged.
[[nodiscard]] std::optional<Shard> read_shard(const Call& call);
/// Which of `count` subjects, or other `things`, this call does, as [first, last). Says so on standard error, if it is
/// a shard.
[[nodiscard]] std::pair<long, long> shard_range(const Call& call, long count, const char* things = "subjects");
/// Leaves only this call's subjects.
[[nodiscard]] Dataset take_shard(const Call& call, Dataset data);

}  // namespace hunch::cli
