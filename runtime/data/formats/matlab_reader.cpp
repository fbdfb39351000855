// A MATLAB file as a table: its vectors, its structs' fields, or its struct array, with scalars repeated down the rows.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runtime/data/formats/matlab_columns.hpp"
#include "runtime/data/formats/readers.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/limits.hpp"
#include "runtime/data/table/unicode.hpp"

namespace hunch {
namespace {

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
  std::ranges::copy_if(columns, std::back_inserter(named),
                       [&](const MatlabColumn& column) { return column.is_in(wanted); });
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
  const matlab::Workspace workspace = matlab::read_workspace(bytes, builder.name(), data_limit::sparse_cells);
  ColumnFinder finder(builder);
  finder.unread = workspace.unread;
  for (const matlab::Variable& variable : workspace.variables) {
    // matio gives an object no name.
    const std::string name = tidy_text(variable->name != nullptr ? variable->name : "");
    if (!name.empty()) finder.add(variable.get(), name, name);
  }
  if (finder.columns.empty()) {
    builder.refuse(0,
                   "it holds no vectors that can be read, and no struct of them\n"
                   "  hint: for a table T, use writetable, or save table2struct(T, 'ToScalar', true)");
  }
  if (read_matlab_records(finder.columns, builder)) return;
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
    for (std::size_t i = 0; i < finder.columns.size(); ++i) add_matlab_cell(builder, i, finder.columns[i].text(row));
    builder.end_row();
  }
}

}  // namespace hunch
