// The tables of a data set in the Brain Imaging Data Structure.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/data/table/table.hpp"

namespace hunch {

/// The column that names subjects, in participants.tsv and in the tables of `read_bids_events`.
inline constexpr const char* bids_subject_header = "participant_id";

/// "sub-01", if the path is named as a file of events is.
[[nodiscard]] std::optional<std::string> bids_subject_of(const std::string& path);

/// The labels in its name that tell when it was recorded: "sub-01_ses-1_task-offers_run-2".
[[nodiscard]] std::string bids_run_of(const std::string& path);

/// Every sub-*/**/*_events.tsv, in natural order, with a column for the subject and for each other label in their
/// names, such as ses, task and run. Adds a note if some have no rows. Throws Error if there is none.
[[nodiscard]] std::vector<TextTable> read_bids_events(const std::string& folder, const ReadOptions& options,
                                                      std::vector<std::string>& notes);

}  // namespace hunch
