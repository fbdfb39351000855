// Where the table lies among a text file's lines or a sheet's rows, which may also hold titles and gaps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/data/table/table_builder.hpp"

namespace hunch {

/// Whether it is a number, with either decimal mark.
[[nodiscard]] bool looks_numeric(std::string text);

/// One of a file's first rows, with its cells tidied.
struct SampleRow {
  std::vector<std::string> cells;
  long line = 0;

  /// How many cells there are, up to the last that is not empty.
  [[nodiscard]] std::size_t extent() const;
  /// Whether it has words, as a header must.
  [[nodiscard]] bool has_words() const;
  [[nodiscard]] bool has_numbers() const;
};

/// How many rows are looked at to find the header.
inline constexpr std::size_t sample_rows = 200;

/// The row that names most columns, of those with `least` to `most` of them that come before the numbers begin.
[[nodiscard]] std::optional<std::size_t> find_header_row(std::span<const SampleRow> rows, std::size_t least,
                                                         std::size_t most);
/// Gives the builder that row as its headers, and notes the rows above it. Throws Error if it is no header.
void take_header_row(TableBuilder& builder, std::span<const SampleRow> rows, std::size_t header);
/// Whether a row repeats the names that --header gives.
[[nodiscard]] bool repeats_headers(const SampleRow& row, std::span<const std::string> headers);

/// A row of empty cells between others may be a gap, or a time step on which nothing was recorded.
class EmptyRows {
 public:
  explicit EmptyRows(TableBuilder& builder);

  /// `blank` is for a line with no cell at all.
  void pass(long line, long count = 1, bool blank = false);
  /// Call it before each row that is not empty.
  void settle() {
    if (count_ > 0) settle_pending();
  }

 private:
  enum class Meaning : std::uint8_t { gap, time_step, unclear };
  void settle_pending();

  TableBuilder& builder_;
  Meaning meaning_ = Meaning::unclear;
  long line_ = 0, count_ = 0;
  bool blank_ = false, noted_ = false;
};

}  // namespace hunch
