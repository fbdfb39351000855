// The vectors within MATLAB variables, as columns that may yet differ in length.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "runtime/data/formats/matio.hpp"
#include "runtime/data/table/table_builder.hpp"

namespace hunch {

struct MatlabColumn {
  std::string path;  ///< "data.choice"
  std::string name;  ///< "choice"
  std::size_t rows = 0;
  std::function<std::string(std::size_t)> text;
  std::function<matvar_t*(std::size_t)> element;  ///< Only for a cell array, or a field of a struct array.

  /// Whether it is the variable that --sheet names, or lies within it.
  [[nodiscard]] bool is_in(const std::string& sheet) const { return path == sheet || path.starts_with(sheet + "."); }
};

/// The texts of elements that are no single value, which no input accepts.
inline constexpr std::string_view array_text = "(array)";
inline constexpr std::string_view object_text = "(object)";

class ColumnFinder {
 public:
  explicit ColumnFinder(const TableBuilder& builder) : builder_(builder) {}

  /// The variable must outlive the columns.
  void add(matvar_t* variable, const std::string& path, const std::string& name, std::size_t depth = 0);

  std::vector<MatlabColumn> columns;
  std::vector<std::string> unread;    ///< The paths of what gave no column.
  std::vector<MatlabColumn> objects;  ///< Those of them that are objects, each as one cell.

 private:
  void add_column(MatlabColumn column);
  void add_elements(const std::string& path, const std::string& name, std::size_t rows,
                    const std::function<matvar_t*(std::size_t)>& element);
  void add_struct(matvar_t* variable, const std::string& path, std::size_t depth);

  const TableBuilder& builder_;
};

/// Adds a cell to the row, in the column of that number. One that holds an object makes the column unusable.
void add_matlab_cell(TableBuilder& builder, std::size_t column, const std::string& text);

/// Fills the builder if the columns of ReadOptions::per_row lie within the elements of cell or struct arrays.
[[nodiscard]] bool read_matlab_records(std::span<const MatlabColumn> columns, TableBuilder& builder);

}  // namespace hunch
