// A table as a MATLAB file: a vector of doubles, or a cell array of text, for each column.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/data/output/output_file.hpp"

namespace hunch {

/// The format stores column after column, so the whole table is held until `write`.
class MatlabWriter {
 public:
  /// Throws Error if two headers would get one name. MATLAB loads no variable of 2^31 bytes from this format.
  explicit MatlabWriter(std::vector<std::string> headers, std::size_t most_bytes = std::size_t{1} << 31);

  /// Throws Error if matio is not installed.
  static void check_library();
  /// Cells as `append` takes them.
  [[nodiscard]] static std::string number_cell(double value);
  [[nodiscard]] static std::string text_cell(std::string_view text);

  /// Throws Error as soon as a column is too large.
  void append(std::string_view rows);
  void write(OutputFile& output) const;

 private:
  struct Column {
    std::string name;
    std::vector<double> numbers;     ///< Until the first text.
    std::vector<std::string> texts;  ///< From then on, all rows.
    std::size_t text_bytes = 0;      ///< What `texts` take in the file, unpacked.

    void add_text(std::string_view text);
  };

  std::vector<Column> columns_;
  std::size_t most_bytes_;
};

}  // namespace hunch
