// The call that made a saved file, as its record has it.
#pragma once

#include <optional>

#include "runtime/cli/command.hpp"
#include "runtime/data/output/record.hpp"

namespace hunch::cli {

/// With `now`'s way to load models. Nothing if this version cannot read the call.
[[nodiscard]] std::optional<Call> recorded_call(const Record& record, const Call& now);
/// Throws Error if the record says that the file's draws have a format that this version does not know.
void check_draws_format(const Record& record, const std::string& path);
/// What was amiss with the chains that a saved file came from.
[[nodiscard]] std::vector<std::string> recorded_doubts(const std::string& path);
/// Adds to the record of a file, if it has one.
void record_doubts(const std::string& path, std::span<const std::string> doubts);
/// Says so if a saved posterior is of another model than this, or of another version of it.
void check_sampled_model(const std::string& path, const ModelInfo& model);

}  // namespace hunch::cli
