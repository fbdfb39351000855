// One subject's rows as a compiled model reads them, with the memory behind them.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "runtime/kernel/interface.hpp"

namespace hunch {

/// Immutable. Copies are cheap and share their memory, so `series()` keeps its address while any copy lives.
class OwnedSeries {
 public:
  /// Numbers or indices of levels, NaN where missing; null if the data lacks the column.
  using Column = std::shared_ptr<const std::vector<double>>;

  /// A row's part in `separate by`.
  struct Strand {
    long sequence = 0;  ///< Equal for the rows of one sequence.
    unsigned char marks = 0;
  };

  /// `marks` are as they would be without `separate by`. With it, there is one of `strands` for each row.
  OwnedSeries(std::vector<Column> columns, std::vector<unsigned char> marks, std::vector<Strand> strands = {});

  [[nodiscard]] const kernel::Series& series() const;
  [[nodiscard]] long rows() const { return series().rows; }
  [[nodiscard]] const std::vector<Column>& columns() const;
  [[nodiscard]] const std::vector<unsigned char>& marks() const;

  [[nodiscard]] OwnedSeries with_columns(std::vector<Column> columns) const;
  /// Those rows alone, which are whole sequences.
  [[nodiscard]] OwnedSeries picking(std::span<const long> rows) const;
  /// The same rows, with mark::held_out where `held_out` is true.
  [[nodiscard]] OwnedSeries holding_out(const std::vector<bool>& held_out) const;
  /// The same marks, with the columns that `simulate` drew: the first cells of each line of `width`.
  [[nodiscard]] OwnedSeries with_lines(std::span<const double> lines, std::size_t width) const;

 private:
  struct Storage;
  std::shared_ptr<const Storage> storage_;
};

[[nodiscard]] OwnedSeries::Column make_column(std::vector<double> values);

}  // namespace hunch
