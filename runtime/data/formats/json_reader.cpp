// JSON as a table: objects that are rows, or objects that hold rows, as a list of them or a list for each column.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "runtime/data/formats/json_tree.hpp"
#include "runtime/data/formats/readers.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/unicode.hpp"

namespace hunch {
namespace {

bool is_list_of_objects(const JsonNode& node) { return node.is_list_of(JsonNode::Kind::object); }

bool is_list_of_rows(const JsonNode& node) {
  return node.is_list_of(JsonNode::Kind::value) || is_list_of_objects(node);
}

/// What `path`, whose case is folded, names within an object.
const JsonNode* field_at(const JsonNode& object, std::string_view path) {
  for (const JsonNode& child : object.children) {
    const std::string key = fold_case(child.key);
    if (key == path) return &child;
    if (child.kind != JsonNode::Kind::object || !path.starts_with(key + ".")) continue;
    if (const JsonNode* const found = field_at(child, path.substr(key.size() + 1))) return found;
  }
  return nullptr;
}

/// How many values an object has for a column.
enum class Holding : std::uint8_t { none, one, rows };

Holding holding_of(const JsonNode& object, const std::string& column) {
  if (const JsonNode* const field = field_at(object, column)) {
    return field->is_list_of(JsonNode::Kind::value) && field->children.size() > 1 ? Holding::rows : Holding::one;
  }
  const auto has_column = [&](const JsonNode& row) { return field_at(row, column) != nullptr; };
  const auto lists_it = [&](const JsonNode& child) {
    return is_list_of_objects(child) && std::ranges::any_of(child.children, has_column);
  };
  return std::ranges::any_of(object.children, lists_it) ? Holding::rows : Holding::none;
}

/// Calls `visit` on each object of a list, or of lists within it.
template <class Visit>
void for_each_object(const JsonNode& node, long line, const TableBuilder& builder, const Visit& visit) {
  if (node.kind == JsonNode::Kind::value) {
    builder.refuse(line, "a row must be an object, such as {\"choice\": 1, \"reward\": 0}");
  }
  if (node.kind == JsonNode::Kind::object) return visit(node);
  for (const JsonNode& child : node.children) for_each_object(child, line, builder, visit);
}

/// An index that is more than a count of the rows may name the subjects.
void keep_telling_index(const JsonNode& index, JsonNode& rows, TableBuilder& builder) {
  std::unordered_set<std::string> seen;
  const auto counts = [&](const JsonNode& cell) { return cell_number(cell.text) && seen.insert(cell.text).second; };
  if (index.children.size() != rows.children.size() || std::ranges::all_of(index.children, counts) ||
      field_at(rows.children[0], "index") != nullptr)
    return;
  for (std::size_t row = 0; row < rows.children.size(); ++row) {
    JsonNode& cell = rows.children[row].children.emplace_back(index.children[row]);
    cell.key = "index";
    if (cell.kind == JsonNode::Kind::list) cell.kind = JsonNode::Kind::object;
    for (std::size_t level = 0; level < cell.children.size(); ++level)
      cell.children[level].key = std::to_string(level + 1);
  }
  const char* const name = index.children[0].children.empty() ? "index" : "index.1";
  builder.note(
      fmt::format("its index is read as the column '{0}'; if that names the subjects, say --subject {0}", name));
}

/// {"ann": {"choice": ...}, "bo": {"choice": ...}} is a list, whose keys become the column `index`.
bool turn_keyed_into_list(JsonNode& root, std::span<const std::string> columns) {
  const auto holds_one = [&](const JsonNode& object) {
    return object.kind == JsonNode::Kind::object && std::ranges::any_of(columns, [&](const std::string& column) {
             return holding_of(object, fold_case(tidy_text(column))) != Holding::none;
           });
  };
  if (root.kind != JsonNode::Kind::object || root.children.size() < 2 || holds_one(root) ||
      !std::ranges::all_of(root.children, holds_one))
    return false;
  root.kind = JsonNode::Kind::list;
  for (JsonNode& child : root.children) {
    if (field_at(child, "index") == nullptr) child.children.push_back({.key = "index", .text = child.key});
  }
  return true;
}

/// pandas writes each column as an object by the rows' index or, to "split", the names apart from the rows.
void turn_frame_into_rows(JsonNode& root, TableBuilder& builder) {
  if (root.children.empty()) return;
  const JsonNode* const names = field_at(root, "columns");
  const JsonNode* const rows = field_at(root, "data");
  if (names != nullptr && rows != nullptr && names->is_list_of(JsonNode::Kind::value) &&
      rows->is_list_of(JsonNode::Kind::list) && std::ranges::all_of(rows->children, [&](const JsonNode& row) {
        return row.children.size() == names->children.size();
      })) {
    JsonNode list = *rows;
    for (JsonNode& row : list.children) {
      row.kind = JsonNode::Kind::object;
      for (std::size_t i = 0; i < row.children.size(); ++i) row.children[i].key = names->children[i].text;
    }
    if (const JsonNode* const index = field_at(root, "index")) keep_telling_index(*index, list, builder);
    root.children = {std::move(list)};
    return;
  }
  const std::vector<JsonNode>& index = root.children[0].children;
  const auto is_indexed = [&](const JsonNode& column) {
    return column.kind == JsonNode::Kind::object &&
           std::ranges::equal(column.children, index, {}, &JsonNode::key, &JsonNode::key);
  };
  const auto is_numbered = [](const JsonNode& cell) { return cell_number(cell.key).has_value(); };
  if (index.empty() || !std::ranges::all_of(index, is_numbered) || !std::ranges::all_of(root.children, is_indexed))
    return;
  // A frame that was sorted keeps its old index, but so does one whose keys another program has sorted.
  if (!std::ranges::is_sorted(index, {}, [](const JsonNode& cell) { return cell_number_or_nan(cell.key); })) {
    builder.note(
        "its rows are read in the order of the file, which is not that of their index; if the index is right, save it "
        "after sort_index()");
  }
  JsonNode list{.kind = JsonNode::Kind::list};
  list.children.resize(index.size(), {.kind = JsonNode::Kind::object});
  for (JsonNode& column : root.children) {
    for (std::size_t row = 0; row < list.children.size(); ++row) {
      list.children[row].children.emplace_back(std::move(column.children[row])).key = column.key;
    }
  }
  root.children = {std::move(list)};
}

/// Collects rows whose keys may differ, since the columns are known only at the end.
class JsonRows {
 public:
  explicit JsonRows(TableBuilder& builder) : builder_(builder) {}

  void add_row(const JsonNode& object, long line) {
    begin_row(line, 0);
    add_fields(object, "");
  }

  /// An object that holds a list of rows, or a list for each column. Its other values repeat.
  void add_table(const JsonNode& root, long line) {
    std::size_t rows = 0;
    for (const JsonNode& child : root.children)
      rows = std::max(rows, is_list_of_rows(child) ? child.children.size() : 0);
    if (rows == 0) return add_row(root, line);
    if (std::ranges::count_if(root.children, is_list_of_objects) > 1) {
      builder_.refuse(line, "it holds several lists of rows; save the one that is the data by itself");
    }
    builder_.check_sparse_size(rows, root.children.size());
    std::vector<const JsonNode*> varying;
    repeated_.emplace_back();
    begin_row(line, repeated_.size() - 1);
    std::vector<Cell>& first = rows_.back().cells;
    for (const JsonNode& child : root.children) {
      const bool varies = is_list_of_rows(child) && child.children.size() == rows;
      const std::size_t known = first.size();
      add_field(varies ? child.children[0] : child, varies && is_list_of_objects(child) ? "" : child.key);
      if (varies) varying.push_back(&child);
      for (; !varies && first.size() > known; first.pop_back()) repeat(first.back(), rows);
    }
    for (std::size_t row = 1; row < rows; ++row) {
      begin_row(line, repeated_.size() - 1);
      for (const JsonNode* child : varying) {
        const JsonNode& element = child->children[row];
        add_field(element, element.kind == JsonNode::Kind::object ? "" : child->key);
      }
    }
  }

  /// The same for one of several, such as a subject's.
  void add_record(const JsonNode& object, long line) {
    const std::size_t first = rows_.size();
    add_table(object, line);
    for (std::size_t row = first; row < rows_.size(); ++row) rows_[row].record = records_;
    ++records_;
  }

  void finish() {
    const bool names_records = records_ > 1 && !columns_.contains(std::string(record_header));
    std::vector<std::string> headers = headers_;
    if (names_records) headers.emplace_back(record_header);
    if (names_records) builder_.mark_records();
    builder_.set_headers(headers);
    caution_case_twins();
    for (const Row& row : rows_) {
      std::vector<std::string_view> cells(headers_.size());
      for (const auto& [column, text] : repeated_[row.repeated]) cells[column] = text;
      for (const auto& [column, text] : row.cells) cells[column] = text;
      for (const std::string_view text : cells) builder_.add_cell(text);
      if (names_records) builder_.add_cell(builder_.record_name(row.record));
      builder_.end_row(row.line);
    }
  }

 private:
  using Cell = std::pair<std::size_t, std::string>;
  struct Row {
    long line;
    std::size_t repeated;  ///< Into `repeated_`.
    std::size_t record;
    std::vector<Cell> cells;
  };

  void repeat(const Cell& cell, std::size_t rows) {
    builder_.check_unpacked_size(repeated_bytes_ += rows * cell.second.size());
    repeated_.back().push_back(cell);
    last_rows_[cell.first] = rows_.size() + rows - 1;
  }

  /// Some rows may spell a key in another case, and would then seem to lack it.
  void caution_case_twins() {
    std::vector<std::size_t> filled(headers_.size());
    for (const Row& row : rows_) {
      for (const Cell& cell : repeated_[row.repeated]) ++filled[cell.first];
      for (const Cell& cell : row.cells) ++filled[cell.first];
    }
    std::unordered_map<std::string, std::size_t> by_folded;
    for (std::size_t column = 0; column < headers_.size(); ++column) {
      const std::size_t twin = by_folded.emplace(fold_case(headers_[column]), column).first->second;
      if (twin == column || filled[twin] + filled[column] > rows_.size()) continue;
      const std::string text = fmt::format(
          "some rows have the key {} and others {}, which are read as two columns; "
          "if they are one, spell them alike",
          show_cell(headers_[twin]), show_cell(headers_[column]));
      for (const std::size_t each : {twin, column}) builder_.caution(each, text);
    }
  }

  void begin_row(long line, std::size_t repeated) {
    rows_.push_back({line, repeated, 0, {}});
    builder_.check_sparse_size(rows_.size(), headers_.size());
  }

  void add_fields(const JsonNode& object, const std::string& prefix) {
    for (const JsonNode& child : object.children) add_field(child, prefix + child.key);
  }

  void add_field(const JsonNode& node, const std::string& name) {
    if (node.kind == JsonNode::Kind::object) return add_fields(node, name.empty() ? "" : name + ".");
    const auto [entry, fresh] = columns_.emplace(name, headers_.size());
    if (fresh) {
      headers_.push_back(name);
      last_rows_.push_back(0);
      builder_.check_sparse_size(rows_.size(), headers_.size());
    }
    if (std::exchange(last_rows_[entry->second], rows_.size()) >= rows_.size()) {
      builder_.refuse(rows_.back().line, fmt::format("row {} has the key {} twice", rows_.size(), show_cell(name)));
    }
    const bool single = node.children.size() == 1 && node.children[0].kind == JsonNode::Kind::value;
    rows_.back().cells.emplace_back(entry->second, node.children.empty() ? node.text
                                                   : single              ? node.children[0].text
                                                                         : "(list)");
  }

  TableBuilder& builder_;
  std::vector<std::string> headers_;
  std::unordered_map<std::string, std::size_t> columns_;
  std::vector<std::size_t> last_rows_;  ///< By column: the last row, from 1, that has it.
  std::vector<Row> rows_;
  std::vector<std::vector<Cell>> repeated_{1};  ///< For no table, and then for each: what is on all of its rows.
  std::size_t repeated_bytes_ = 0, records_ = 0;
};

/// Objects are rows, unless most hold many values of the first column of ReadOptions::per_row that any has.
class NestingVote {
 public:
  explicit NestingVote(const std::vector<std::string>& columns) : votes_(columns.size()) {
    for (const std::string& column : columns) columns_.push_back(fold_case(tidy_text(column)));
  }

  void count(const JsonNode& object) {
    constexpr long enough = 1000;
    for (std::size_t i = 0; i < columns_.size() && i <= deciding_ && counted_ < enough; ++i) {
      const Holding holding = holding_of(object, columns_[i]);
      if (holding == Holding::none) continue;
      deciding_ = i;
      counted_ += i == 0 ? 1 : 0;
      votes_[i] += holding == Holding::rows ? 1 : -1;
    }
  }

  [[nodiscard]] bool is_nested() const { return deciding_ < votes_.size() && votes_[deciding_] > 0; }
  [[nodiscard]] const std::string& column() const { return columns_[deciding_]; }

 private:
  std::vector<std::string> columns_;
  std::vector<long> votes_;
  std::size_t deciding_ = SIZE_MAX;
  long counted_ = 0;  ///< Objects that have the first column.
};

void read_json_records(std::string& text, const std::string& column, TableBuilder& builder) {
  JsonRows rows(builder);
  long left_out = 0;
  parse_json_values(text, builder, [&](JsonNode& value, long line) {
    if (line == 0) turn_keyed_into_list(value, builder.options().per_row);
    for_each_object(value, line, builder, [&](const JsonNode& object) {
      if (holding_of(object, column) == Holding::none) {
        ++left_out;
      } else {
        rows.add_record(object, line);
      }
    });
  });
  if (left_out > 0)
    builder.note(fmt::format("{} with no {} left out", show_count(left_out, "record"), show_cell(column)));
  rows.finish();
}

}  // namespace

void read_json(std::string text, TableBuilder& builder) {
  JsonRows rows(builder);
  NestingVote vote(builder.options().per_row);
  long lists = 0;
  parse_json_values(text, builder, [&](JsonNode& value, long line) {
    lists += value.kind == JsonNode::Kind::list && value.children.size() > 1 ? 1 : 0;
    if (line == 0 && value.kind == JsonNode::Kind::object && !turn_keyed_into_list(value, builder.options().per_row)) {
      turn_frame_into_rows(value, builder);
      return rows.add_table(value, 0);
    }
    for_each_object(value, line, builder, [&](const JsonNode& object) {
      vote.count(object);
      rows.add_row(object, line);
    });
  });
  if (vote.is_nested()) return read_json_records(text, vote.column(), builder);
  std::string().swap(text);
  if (lists > 1)
    builder.note(fmt::format(
        "its {} lists of rows are joined; if they are several subjects', a column has to name them", lists));
  rows.finish();
}

}  // namespace hunch
