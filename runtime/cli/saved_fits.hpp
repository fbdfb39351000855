// What tables of fits cannot show, and the records beside them do.
#pragma once

#include <span>
#include <string>

#include "runtime/analysis/compare/compare.hpp"

namespace hunch::cli {

/// Throws Error if the models scored different columns, and warns of different data and of missing shards.
void check_records(std::span<const std::string> files, std::span<const Score> scores);

}  // namespace hunch::cli
