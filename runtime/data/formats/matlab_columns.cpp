#include "runtime/data/formats/matlab_columns.hpp"

#include <fmt/format.h>

#include <utility>

#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/limits.hpp"
#include "runtime/data/table/unicode.hpp"

namespace hunch {
namespace {

std::string element_text(const matvar_t* element) {
  if (element != nullptr && matlab::is_object(*element)) return std::string(object_text);
  if (element == nullptr || matlab::element_count(*element) == 0) return "";
  if (element->class_type == MAT_C_CHAR && element->dims[0] == 1) {
    const std::vector<std::string> rows = matlab::char_rows(*element);
    return rows.empty() ? "" : rows[0];
  }
  if (matlab::is_numeric(*element) && matlab::element_count(*element) == 1) return matlab::number_text(*element, 0);
  return std::string(array_text);
}

}  // namespace

void ColumnFinder::add(matvar_t* variable, const std::string& path, const std::string& name, std::size_t depth) {
  if (variable != nullptr && matlab::is_object(*variable)) {
    objects.push_back({path, name, 1, [](std::size_t) { return std::string(object_text); }});
  }
  const std::size_t count = variable == nullptr ? 0 : matlab::element_count(*variable);
  if (count == 0 || variable->rank != 2 || depth > data_limit::nesting) return unread.push_back(path);
  if (variable->class_type == MAT_C_STRUCT) return add_struct(variable, path, depth);
  if (variable->class_type == MAT_C_CHAR) {
    const auto texts = std::make_shared<const std::vector<std::string>>(matlab::char_rows(*variable));
    if (texts->empty()) return unread.push_back(path);
    return add_column({path, name, texts->size(), [texts](std::size_t row) { return (*texts)[row]; }});
  }
  const bool is_cell = variable->class_type == MAT_C_CELL && variable->data != nullptr;
  if (!is_cell && !matlab::is_numeric(*variable)) return unread.push_back(path);
  const std::size_t rows = variable->dims[0] == 1 ? count : variable->dims[0];
  if (count / rows > data_limit::columns) return unread.push_back(path);
  for (std::size_t first = 0; first < count; first += rows) {
    const std::string suffix = count == rows ? "" : fmt::format(".{}", first / rows + 1);
    if (is_cell) {
      add_elements(path + suffix, name + suffix, rows,
                   [=](std::size_t row) { return matlab::api().cell(variable, static_cast<int>(first + row)); });
    } else {
      add_column({path + suffix, name + suffix, rows,
                  [=](std::size_t row) { return matlab::number_text(*variable, first + row); }});
    }
  }
}

void ColumnFinder::add_column(MatlabColumn column) {
  if (columns.size() == data_limit::columns) builder_.refuse_columns();
  columns.push_back(std::move(column));
}

void ColumnFinder::add_elements(const std::string& path, const std::string& name, std::size_t rows,
                                const std::function<matvar_t*(std::size_t)>& element) {
  add_column({path, name, rows, [element](std::size_t row) { return element_text(element(row)); }, element});
}

void ColumnFinder::add_struct(matvar_t* variable, const std::string& path, std::size_t depth) {
  const matlab::Api& api = matlab::api();
  const std::size_t count = matlab::element_count(*variable);
  char* const* const names = api.field_names(variable);
  if (names == nullptr || variable->data == nullptr) return;
  for (std::size_t field = 0; field < api.field_count(variable); ++field) {
    const std::string name = tidy_text(names[field] != nullptr ? names[field] : "");
    if (count == 1) {
      add(api.field(variable, field, 0), path + "." + name, name, depth + 1);
    } else {
      add_elements(path + "." + name, name, count,
                   [=](std::size_t row) { return matlab::api().field(variable, field, row); });
    }
  }
}

void add_matlab_cell(TableBuilder& builder, std::size_t column, const std::string& text) {
  builder.add_cell(text);
  if (text != object_text) return;
  builder.fault(column,
                fmt::format("column {} holds a string or another object, which only MATLAB can read, on row {}\n"
                            "  hint: convert it with char or double before saving, or use writetable",
                            show_cell(builder.headers()[column]), builder.rows() + 1));
}

}  // namespace hunch
