// A file's bytes, and what kind of file they are.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include "runtime/platform/hash.hpp"

namespace hunch {

enum class FileKind : std::uint8_t { text, json, zip, gzip, matlab, numpy, other };

/// By content, of which the first kilobyte is enough. JSON is known only in UTF-8.
[[nodiscard]] FileKind kind_of_file(std::string_view bytes);
/// Whether it is of a known format that hunch does not read.
[[nodiscard]] bool is_foreign_file(std::string_view bytes);
/// For FileKind::other: what it seems to be, and how to save it in place of that.
[[nodiscard]] std::string describe_foreign_file(std::string_view bytes);

/// "-" is standard input. Throws Error if it cannot be read, or as soon as it passes a limit.
[[nodiscard]] std::string read_file_bytes(const std::string& path);
/// "s01" of "raw/s01.csv" and of "s01.csv.gz".
[[nodiscard]] std::string file_stem(const std::string& path);
/// As `hash_of_bytes`, for a file of any size. Throws Error if it cannot be read.
[[nodiscard]] std::string hash_of_file(const std::string& path);

}  // namespace hunch
