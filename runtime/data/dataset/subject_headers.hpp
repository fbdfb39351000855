// What the columns that name subjects are called, and how the names themselves go astray.
#pragma once

#include <array>
#include <string>

namespace hunch {

/// In the order in which they are looked for.
inline constexpr std::array subject_headers{"subject", "subj", "subjid", "subject_id", "participant", "participant_id"};
/// These may or may not name subjects.
inline constexpr std::array doubtful_headers{"id", "pid", "sid", "sub", "ppt"};
/// HDDM's and Gorilla's, as `header_letters` gives them.
inline constexpr std::array program_subject_headers{"subjidx", "participantprivateid", "participantpublicid"};

/// Equal for names that differ only as a slip would make them: in case, or as 7, 007 and 7.0.
[[nodiscard]] std::string loose_name(const std::string& name);

}  // namespace hunch
