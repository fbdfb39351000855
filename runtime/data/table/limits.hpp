// The largest data that hunch reads. Past one of these, it refuses at once and names the limit.
#pragma once

#include <cstddef>

namespace hunch::data_limit {

inline constexpr std::size_t megabyte = 1'000'000;
inline constexpr std::size_t file_bytes = 4000 * megabyte;  ///< Cells are found by 32-bit offsets.
inline constexpr std::size_t line_bytes = 16 * megabyte;
inline constexpr std::size_t unpacked_bytes = 500 * megabyte;  ///< Of a workbook's part, and of repeated text.
inline constexpr std::size_t gzip_bytes = 100 * megabyte;      ///< Packed or not: little enough to refuse at once.
inline constexpr std::size_t columns = 100'000;
inline constexpr std::size_t sparse_cells = 100'000'000;  ///< Where empty cells take no room in the file.
inline constexpr std::size_t merged_cells = 5'000'000;
inline constexpr std::size_t signal_values = 1'000'000'000;  ///< In a .mat file, which may be compressed.
inline constexpr std::size_t nesting = 100;

}  // namespace hunch::data_limit
