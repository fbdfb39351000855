// `recover --studies`, and `merge` for its shards.
#pragma once

#include <span>
#include <string>

#include "runtime/cli/command.hpp"
#include "runtime/data/output/record.hpp"

namespace hunch::cli {

/// --studies, and the options that only go with it.
[[nodiscard]] Options study_options();
/// Returns the exit status.
[[nodiscard]] int recover_studies(const Call& call);
/// Joins the studies of a job's shards, which are in order, and writes the table to `path`.
void merge_studies(const Call& call, const std::string& path, std::span<const std::string> parts, Record record);

}  // namespace hunch::cli
