// The tables that `sample` writes, and `merge` for its shards.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/sample/posterior_summary.hpp"
#include "runtime/cli/command.hpp"
#include "runtime/data/output/record.hpp"

namespace hunch::cli {

/// One model's rows of the table.
struct PosteriorRows {
  std::string model;
  std::span<const std::string> names;
  std::span<const sample::Summary> summaries;
};

/// To -o, or to standard output: aligned and rounded if that is a terminal.
void write_posterior_table(const Call& call, std::span<const PosteriorRows> all);

/// Its notes and warnings, on standard error, each after the model's name if it is `among_others`.
void tell_of_posterior(const GroupPosterior& posterior, bool among_others);

/// The headers of --each. `study` is that of any of the models.
[[nodiscard]] std::vector<std::string> each_headers(std::span<const Model> models, const Study& study,
                                                    const Dataset& data);
/// Throws Error if a column of --keep is not constant within each subject.
void check_kept(const Dataset& data);
void write_each(const std::string& path, std::span<const Model> models, std::span<const GroupPosterior> all,
                const Dataset& data);

/// What the shards of a file merge into.
enum class MergesInto : std::uint8_t { table, draws };

/// For the record of a file of draws: with what it takes to read and merge it.
[[nodiscard]] Job job_of_draws(Job job, std::size_t table_rows, MergesInto result);
/// Joins the chains of a job's shards, which are in order, and writes -o and --save.
void merge_chains(const Call& call, std::span<const std::string> parts, Record record);

}  // namespace hunch::cli
