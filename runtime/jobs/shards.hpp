// Joins the tables that the shards of a job wrote, byte for byte and in bounded memory.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace hunch {

/// Of a .csv or .tsv file, by its name.
[[nodiscard]] std::optional<char> separator_of(const std::string& path);

/// The parts, in order, each have the same run of groups: rows whose first `key_cells` cells are the same. Gives
/// `write` the header and then each group of every part. Throws Error if the parts do not fit together.
void join_parts(std::span<const std::string> paths, char separator, int key_cells,
                const std::function<void(std::string_view)>& write);

}  // namespace hunch
