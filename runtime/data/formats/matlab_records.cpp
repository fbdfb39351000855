// A MATLAB file with an element for each subject: data{s}.choice, data(s).choice or choice{s}.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "runtime/data/formats/matlab_columns.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/unicode.hpp"

namespace hunch {
namespace {

/// `wanted` has its case folded.
const MatlabColumn* column_called(std::span<const MatlabColumn> columns, const std::string& wanted) {
  const auto found = std::ranges::find_if(columns, [&](const MatlabColumn& column) {
    return fold_case(column.name) == wanted || fold_case(column.path) == wanted;
  });
  return found == columns.end() ? nullptr : &*found;
}

bool has_single_values(const MatlabColumn& column) {
  long balance = 0;
  for (std::size_t row = 0; row < column.rows && column.element; ++row) {
    const std::string text = column.text(row);
    if (!text.empty()) balance += text == array_text ? -1 : 1;
  }
  return balance >= 0;
}

struct Nesting {
  std::string column;  ///< Which has a value on each row, with its case folded.
  std::size_t records = 0;
};

/// Nothing if the first of the wanted columns that the file has is a plain vector.
std::optional<Nesting> find_nesting(std::span<const MatlabColumn> columns, const TableBuilder& builder) {
  for (const std::string& header : builder.options().per_row) {
    const std::string wanted = fold_case(tidy_text(header));
    for (const MatlabColumn& column : columns) {
      if (column.rows > 1 && column_called({&column, 1}, wanted) != nullptr && has_single_values(column)) return {};
    }
    for (const MatlabColumn& column : columns) {
      if (has_single_values(column)) continue;
      for (std::size_t row = 0; row < column.rows; ++row) {
        ColumnFinder inner(builder);
        inner.add(column.element(row), column.path, column.name);
        if (column_called(inner.columns, wanted) != nullptr) return Nesting{wanted, column.rows};
      }
    }
  }
  return std::nullopt;
}

/// The columns within one element of each array that has an element for each record.
std::vector<MatlabColumn> record_columns(std::span<const MatlabColumn> columns, std::size_t records, std::size_t index,
                                         const TableBuilder& builder) {
  ColumnFinder inner(builder);
  for (const MatlabColumn& column : columns) {
    if (column.rows != records) continue;
    if (column.element) {
      inner.add(column.element(index), column.path, column.name);
    } else if (records > 1) {
      inner.columns.push_back(
          {column.path, column.name, 1, [text = column.text(index)](std::size_t) { return std::string(text); }});
    }
  }
  inner.columns.insert(inner.columns.end(), inner.objects.begin(), inner.objects.end());
  return std::move(inner.columns);
}

struct MatlabRecord {
  std::size_t index, rows;
  std::vector<MatlabColumn> columns;
};

/// Sets the headers: names, or paths where names are shared. Gives each path's column.
std::map<std::string, std::size_t> take_record_headers(std::span<const MatlabRecord> records, bool name_records,
                                                       TableBuilder& builder) {
  std::map<std::string, std::size_t> places;
  std::map<std::string, int> uses{{std::string(record_header), name_records ? 1 : 0}};
  std::vector<const MatlabColumn*> firsts;
  for (const MatlabRecord& record : records) {
    for (const MatlabColumn& column : record.columns) {
      if (!places.emplace(column.path, firsts.size()).second) continue;
      firsts.push_back(&column);
      ++uses[column.name];
    }
  }
  std::vector<std::string> headers;
  headers.reserve(firsts.size() + 1);
  for (const MatlabColumn* column : firsts) headers.push_back(uses[column->name] > 1 ? column->path : column->name);
  if (name_records) headers.emplace_back(record_header);
  builder.set_headers(headers);
  return places;
}

void add_record_rows(const MatlabRecord& record, const std::map<std::string, std::size_t>& places, std::size_t& bytes,
                     TableBuilder& builder) {
  builder.check_sparse_size(builder.rows() + record.rows, places.size());
  std::vector<const MatlabColumn*> placed(places.size());
  for (const MatlabColumn& column : record.columns) {
    const std::size_t place = places.at(column.path);
    if (column.rows == record.rows || column.rows == 1) {
      placed[place] = &column;
    } else {
      builder.fault(place, fmt::format("in element {}, {} has {} values, where there are {} rows\n"
                                       "  hint: give it a value for each row, with NaN for a missing one",
                                       record.index + 1, show_cell(column.path), column.rows, record.rows));
    }
  }
  for (std::size_t row = 0; row < record.rows; ++row) {
    for (std::size_t place = 0; place < placed.size(); ++place) {
      const MatlabColumn* const column = placed[place];
      const std::string text = column == nullptr ? "" : column->text(column->rows == 1 ? 0 : row);
      builder.check_unpacked_size(bytes += text.size());
      add_matlab_cell(builder, place, text);
    }
    if (builder.headers().size() > places.size()) builder.add_cell(builder.record_name(record.index));
    builder.end_row();
  }
}

}  // namespace

bool read_matlab_records(std::span<const MatlabColumn> columns, TableBuilder& builder) {
  const std::string sheet = tidy_text(builder.options().sheet);
  std::vector<MatlabColumn> chosen;
  std::ranges::copy_if(columns, std::back_inserter(chosen),
                       [&](const MatlabColumn& column) { return column.is_in(sheet); });
  if (!chosen.empty()) columns = chosen;
  const std::optional<Nesting> nesting =
      builder.options().header.empty() ? find_nesting(columns, builder) : std::nullopt;
  if (!nesting) return false;

  std::vector<MatlabRecord> records;
  std::vector<std::string> left_out;
  for (std::size_t index = 0; index < nesting->records; ++index) {
    std::vector<MatlabColumn> own = record_columns(columns, nesting->records, index, builder);
    if (const MatlabColumn* const deciding = column_called(own, nesting->column)) {
      records.push_back({index, deciding->rows, std::move(own)});
    } else {
      left_out.push_back(std::to_string(index + 1));
    }
  }
  if (!left_out.empty()) {
    builder.note(fmt::format("these elements have no {}, and are left out: {}", show_cell(nesting->column),
                             show_list(left_out)));
  }
  // Elements with one value each are the trials themselves.
  const bool are_records =
      nesting->records > 1 && std::ranges::any_of(records, [](const MatlabRecord& record) { return record.rows > 1; });
  if (are_records) builder.mark_records();
  const std::map<std::string, std::size_t> places = take_record_headers(records, are_records, builder);
  std::size_t bytes = 0;
  for (const MatlabRecord& record : records) add_record_rows(record, places, bytes, builder);
  return true;
}

}  // namespace hunch
