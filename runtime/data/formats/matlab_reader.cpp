// A MATLAB file as a table: its vectors, its structs' fields, or its struct array, with scalars repeated down the rows.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "runtime/data/formats/matio.hpp"
#include "runtime/data/formats/readers.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/limits.hpp"
#include "runtime/data/table/unicode.hpp"

namespace hunch {
namespace {

struct MatlabColumn {
  std::string path;  ///< "data.choice"
  std::string name;  ///< "choice"
  std::size_t rows = 0;
  std::function<std::string(std::size_t)> text;
};

/// One element of a cell or struct array. What is no single value gets a text that no input accepts.
std::string element_text(const matvar_t* element) {
  if (element == nullptr || matlab::element_count(*element) == 0) return "";
  if (element->class_type == MAT_C_CHAR && element->dims[0] == 1) return matlab::char_row(*element, 0);
  if (matlab::is_numeric(*element) && matlab::element_count(*element) == 1) return matlab::number_text(*element, 0);
  return "(array)";
}

class ColumnFinder {
 public:
  explicit ColumnFinder(const TableBuilder& builder) : builder_(builder) {}

  void add(matvar_t* variable, const std::string& path, const std::string& name, std::size_t depth) {
    const std::size_t count = variable == nullptr ? 0 : matlab::element_count(*variable);
    if (count == 0 || variable->rank != 2 || depth > data_limit::nesting) return unread.push_back(path);
    if (variable->class_type == MAT_C_STRUCT) return add_struct(variable, path, depth);
    if (variable->class_type == MAT_C_CHAR) {
      return add_column(
          {path, name, variable->dims[0], [=](std::size_t row) { return matlab::char_row(*variable, row); }});
    }
    const bool is_cell = variable->class_type == MAT_C_CELL && variable->data != nullptr;
    if (!is_cell && !matlab::is_numeric(*variable)) return unread.push_back(path);
    const std::size_t rows = variable->dims[0] == 1 ? count : variable->dims[0];
    if (count / rows > data_limit::columns) return unread.push_back(path);
    for (std::size_t column = 0; column < count / rows; ++column) {
      const std::string suffix = count == rows ? "" : fmt::format(".{}", column + 1);
      add_column({path + suffix, name + suffix, rows, [=](std::size_t row) {
                    const std::size_t index = column * rows + row;
                    return is_cell ? element_text(matlab::api().cell(variable, static_cast<int>(index)))
                                   : matlab::number_text(*variable, index);
                  }});
    }
  }

  std::vector<MatlabColumn> columns;
  std::vector<std::string> unread;

 private:
  void add_column(MatlabColumn column) {
    if (columns.size() == data_limit::columns) builder_.refuse_columns();
    columns.push_back(std::move(column));
  }

  void add_struct(matvar_t* variable, const std::string& path, std::size_t depth) {
    const matlab::Api& api = matlab::api();
    const std::size_t count = matlab::element_count(*variable);
    char* const* const names = api.field_names(variable);
    if (names == nullptr || variable->data == nullptr) return;
    for (std::size_t field = 0; field < api.field_count(variable); ++field) {
      const std::string name = tidy_text(names[field] != nullptr ? names[field] : "");
      if (count == 1) {
        add(api.field(variable, field, 0), path + "." + name, name, depth + 1);
      } else {
        add_column({path + "." + name, name, count,
                    [=](std::size_t row) { return element_text(matlab::api().field(variable, field, row)); }});
      }
    }
  }

  const TableBuilder& builder_;
};

/// The length, above one, that most variables have; of equals, the longest. A matrix counts once.
std::size_t table_length(const std::vector<MatlabColumn>& columns) {
  std::map<std::size_t, std::size_t> counts;
  for (const MatlabColumn& column : columns) {
    const bool later_in_matrix = column.name.find('.') != std::string::npos && !column.name.ends_with(".1");
    if (column.rows > 1 && !later_in_matrix) ++counts[column.rows];
  }
  std::size_t length = 1;
  std::size_t most = 0;
  for (const auto& [rows, count] : counts) {
    if (count >= most) length = rows;
    most = std::max(most, count);
  }
  return length;
}

/// The length of the vector, or of the struct's vectors, that --sheet names.
std::size_t chosen_length(const std::vector<MatlabColumn>& columns, TableBuilder& builder) {
  const std::string wanted = tidy_text(builder.options().sheet);
  if (wanted.empty()) return table_length(columns);
  std::vector<MatlabColumn> named;
  std::ranges::copy_if(columns, std::back_inserter(named), [&](const MatlabColumn& column) {
    return column.path == wanted || column.path.starts_with(wanted + ".");
  });
  if (named.empty()) builder.note(fmt::format("it has no variable {}, so --sheet is not used", show_cell(wanted)));
  return table_length(named.empty() ? columns : named);
}

bool is_all(const MatlabColumn& vector, const std::string& text) {
  for (std::size_t row = 0; row < vector.rows; ++row) {
    if (vector.text(row) != text) return false;
  }
  return true;
}

/// A saved workspace holds a loop's last `choice` beside data.choice, and practice.choice beside main.choice.
void flag_namesakes(const std::vector<MatlabColumn>& kept, const std::vector<MatlabColumn>& left_out,
                    TableBuilder& builder) {
  std::map<std::string, const MatlabColumn*> vectors;
  for (const auto* const columns : {&kept, &left_out}) {
    for (const MatlabColumn& column : *columns) {
      if (column.rows > 1) vectors.emplace(fold_case(column.name), &column);
    }
  }
  std::map<std::string, const MatlabColumn*> passed_over;
  for (const MatlabColumn& column : left_out) passed_over.emplace(column.name, &column);
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const MatlabColumn& column = kept[i];
    const std::string& header = builder.headers()[i];
    if (header != column.name) continue;
    if (const auto other = passed_over.find(header); other != passed_over.end() && builder.options().sheet.empty()) {
      builder.caution(i, fmt::format("{} is read, and not {}, which has {}; --sheet {} picks that one", column.path,
                                     other->second->path, show_count(static_cast<long>(other->second->rows), "row"),
                                     other->second->path));
      continue;
    }
    const auto found = vectors.find(fold_case(header));
    if (column.rows > 1 || found == vectors.end() || is_all(*found->second, column.text(0))) continue;
    const MatlabColumn& vector = *found->second;
    const std::string text = fmt::format(
        "{} is a single value, which would repeat on every row, and {} is a vector\n"
        "  hint: to read the vector, say --column {}={}; or save without the other",
        show_cell(header), show_cell(vector.path), header, vector.path);
    vector.name == header ? builder.doubt(i, text) : builder.caution(i, text);
  }
}

std::vector<std::string> matlab_headers(const std::vector<MatlabColumn>& columns, std::size_t rows,
                                        const TableBuilder& builder) {
  std::map<std::string, int> uses;
  for (const MatlabColumn& column : columns) ++uses[column.name];
  const std::vector<std::string>& named = builder.options().header;
  const auto full = static_cast<std::size_t>(std::ranges::count(columns, rows, &MatlabColumn::rows));
  if (!named.empty() && named.size() != full) {
    builder.refuse(0, fmt::format("--header names {} columns, but the file has {}", named.size(), full));
  }
  std::vector<std::string> headers;
  auto next = named.begin();
  for (const MatlabColumn& column : columns) {
    const bool renamed = !named.empty() && column.rows == rows;
    headers.push_back(renamed ? *next++ : uses[column.name] > 1 ? column.path : column.name);
  }
  return headers;
}

}  // namespace

void read_matlab(std::string_view bytes, TableBuilder& builder) {
  const std::vector<matlab::Variable> variables =
      matlab::read_variables(bytes, builder.name(), data_limit::sparse_cells);
  ColumnFinder finder(builder);
  for (const matlab::Variable& variable : variables) {
    // The nameless one holds the insides of objects.
    const std::string name = tidy_text(variable->name != nullptr ? variable->name : "");
    if (!name.empty()) finder.add(variable.get(), name, name, 0);
  }
  if (finder.columns.empty()) {
    builder.refuse(0,
                   "it holds no vectors, and no struct of them\n"
                   "  hint: for a table T, use writetable, or save table2struct(T, 'ToScalar', true)");
  }
  const std::size_t rows = chosen_length(finder.columns, builder);
  std::vector<MatlabColumn> left_out;
  std::erase_if(finder.columns, [&](const MatlabColumn& column) {
    if (column.rows == rows || column.rows == 1) return false;
    finder.unread.push_back(fmt::format("{} ({} rows)", column.path, column.rows));
    left_out.push_back(column);
    return true;
  });
  if (!finder.unread.empty()) {
    builder.note(fmt::format("these are not vectors of {} values, and are left out: {}{}", rows,
                             show_list(finder.unread),
                             left_out.empty() ? "" : "; --sheet NAME reads those as long as NAME"));
  }
  builder.check_sparse_size(rows, finder.columns.size());
  builder.set_headers(matlab_headers(finder.columns, rows, builder));
  flag_namesakes(finder.columns, left_out, builder);
  std::size_t repeated = 0;
  for (MatlabColumn& column : finder.columns) {
    if (column.rows == rows) continue;
    const std::string text = column.text(0);
    builder.check_unpacked_size(repeated += rows * text.size());
    column.text = [text](std::size_t) { return std::string(text); };
  }
  for (std::size_t row = 0; row < rows; ++row) {
    for (const MatlabColumn& column : finder.columns) builder.add_cell(column.text(row));
    builder.end_row();
  }
}

}  // namespace hunch
