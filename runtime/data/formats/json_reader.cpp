// JSON as a table: an object on each line, a list of objects, or an object of equally long lists.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <utility>

#include "runtime/data/formats/readers.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/limits.hpp"
#include "runtime/data/table/unicode.hpp"

namespace hunch {
namespace {

struct JsonNode {
  enum class Kind : std::uint8_t { value, list, object };
  Kind kind = Kind::value;
  std::string key, text;
  std::vector<JsonNode> children;

  [[nodiscard]] bool is_list_of(Kind wanted) const {
    return kind == Kind::list && !children.empty() &&
           std::ranges::all_of(children, [wanted](const JsonNode& child) { return child.kind == wanted; });
  }
};

/// Builds a tree that keeps numbers as they were written, keys in order and repeated keys.
class JsonTree final : public nlohmann::json_sax<nlohmann::json> {
 public:
  bool null() override { return add_value(""); }
  bool boolean(bool value) override { return add_value(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add_value(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add_value(std::to_string(value)); }
  bool number_float(number_float_t value, const string_t& /*text*/) override {
    return add_value(fmt::format("{}", value));
  }
  bool string(string_t& value) override { return add_value(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(JsonNode::Kind::object); }
  bool start_array(std::size_t /*size*/) override { return open(JsonNode::Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(string_t& value) override {
    key_ = value;
    return true;
  }
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view what = error.what();
    const std::size_t dash = what.find(" - ");
    const std::string_view cause = what.substr(dash == std::string_view::npos ? what.find(']') + 2 : dash + 3);
    problem = fmt::format("this is not valid JSON: {}", cause.substr(0, cause.find("; last read")).substr(0, 200));
    if (cause.find("expected end of input") != std::string_view::npos)
      problem += "\n  hint: if several lists or objects follow one another, put each on a line of its own";
    fault_at = position;
    return false;
  }

  [[nodiscard]] const JsonNode& root() const { return open_[0].children[0]; }

  std::string problem;
  std::size_t fault_at = 0;

 private:
  bool add_value(std::string text) {
    open_.back().children.push_back({.key = std::exchange(key_, {}), .text = std::move(text)});
    return true;
  }
  bool open(JsonNode::Kind kind) {
    open_.push_back({.kind = kind, .key = std::exchange(key_, {})});
    if (open_.size() <= data_limit::nesting + 1) return true;
    problem = fmt::format("the JSON is nested deeper than the limit of {} levels", data_limit::nesting);
    return false;
  }
  bool close() {
    JsonNode done = std::move(open_.back());
    open_.pop_back();
    open_.back().children.push_back(std::move(done));
    return true;
  }

  std::vector<JsonNode> open_{1};
  std::string key_;
};

/// Python writes NaN and Infinity, which JSON lacks, bare. This puts them in quotes.
std::string quote_bare_words(std::string text) {
  if (text.find("NaN") == std::string::npos && text.find("Infinity") == std::string::npos) return text;
  std::string quoted;
  bool in_string = false;
  for (std::string_view rest = text; !rest.empty();) {
    std::size_t length = in_string && rest[0] == '\\' ? 2 : 1;
    bool bare = false;
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (in_string || !rest.starts_with(word)) continue;
      length = word.size();
      bare = true;
    }
    if (rest[0] == '"') in_string = !in_string;
    quoted.append(bare ? "\"" : "").append(rest.substr(0, length)).append(bare ? "\"" : "");
    rest.remove_prefix(std::min(length, rest.size()));
  }
  return quoted;
}

/// No line of JSON can start as a comment does, since its strings hold no line ends.
void blank_comment_lines(std::string& text) {
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    if (is_comment_line(std::string_view{text}.substr(start))) std::fill(&text[start], &text[end], ' ');
  }
}

/// Collects rows whose keys may differ, since the columns are known only at the end.
class JsonRows {
 public:
  explicit JsonRows(TableBuilder& builder) : builder_(builder) {}

  void add_rows(const JsonNode& node, long line) {
    if (node.kind == JsonNode::Kind::value) {
      builder_.refuse(line, "a row must be an object, such as {\"choice\": 1, \"reward\": 0}");
    }
    if (node.kind == JsonNode::Kind::object) {
      begin_row(line);
      add_fields(node, "");
      return;
    }
    for (const JsonNode& child : node.children) add_rows(child, line);
  }

  /// A file's only object may hold the table: a list of rows, or a list for each column. Its other values repeat.
  void add_document(const JsonNode& root) {
    if (root.kind != JsonNode::Kind::object) return add_rows(root, 0);
    std::size_t rows = 0;
    for (const JsonNode& child : root.children) rows = std::max(rows, is_rows(child) ? child.children.size() : 0);
    if (rows == 0 && !root.children.empty() && std::ranges::all_of(root.children, is_indexed_column))
      builder_.note("it is read as one row; if pandas saved it, use to_json(orient='records')");
    if (rows == 0) return add_rows(root, 0);
    const auto holds_rows = [](const JsonNode& child) { return child.is_list_of(JsonNode::Kind::object); };
    if (std::ranges::count_if(root.children, holds_rows) > 1) {
      builder_.refuse(0, "it holds several lists of rows; save the one that is the data by itself");
    }
    builder_.check_sparse_size(rows, root.children.size());
    std::vector<const JsonNode*> varying;
    begin_row(0);
    for (const JsonNode& child : root.children) {
      const bool varies = is_rows(child) && child.children.size() == rows;
      const std::size_t known = rows_[0].cells.size();
      add_field(varies ? child.children[0] : child, varies && holds_rows(child) ? "" : child.key);
      if (varies) varying.push_back(&child);
      for (std::size_t i = known; !varies && i < rows_[0].cells.size(); ++i) repeat(rows_[0].cells[i], rows);
    }
    for (std::size_t row = 1; row < rows; ++row) {
      begin_row(0);
      for (const JsonNode* child : varying) {
        const JsonNode& element = child->children[row];
        add_field(element, element.kind == JsonNode::Kind::object ? "" : child->key);
      }
    }
  }

  void finish() {
    builder_.set_headers(headers_);
    caution_case_twins();
    for (const Row& row : rows_) {
      std::vector<std::string_view> cells(headers_.size());
      for (const auto& [column, text] : repeated_) cells[column] = text;
      for (const auto& [column, text] : row.cells) cells[column] = text;
      for (const std::string_view text : cells) builder_.add_cell(text);
      builder_.end_row(row.line);
    }
  }

 private:
  using Cell = std::pair<std::size_t, std::string>;
  struct Row {
    long line;
    std::vector<Cell> cells;
  };

  void repeat(const Cell& cell, std::size_t rows) {
    builder_.check_unpacked_size(repeated_bytes_ += rows * cell.second.size());
    repeated_.push_back(cell);
    last_rows_[cell.first] = rows;
  }

  static bool is_rows(const JsonNode& node) {
    return node.is_list_of(JsonNode::Kind::value) || node.is_list_of(JsonNode::Kind::object);
  }

  static bool is_indexed_column(const JsonNode& node) {
    return node.kind == JsonNode::Kind::object && !node.children.empty() && cell_number(node.children[0].key);
  }

  /// Some rows may spell a key in another case, and would then seem to lack it.
  void caution_case_twins() {
    std::vector<std::size_t> filled(headers_.size());
    for (const Cell& cell : repeated_) filled[cell.first] = rows_.size();
    for (const Row& row : rows_) {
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

  void begin_row(long line) {
    rows_.push_back({line, {}});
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
  std::vector<Cell> repeated_;  ///< On every row.
  std::size_t repeated_bytes_ = 0;
};

JsonTree parse_json(std::string_view text, long line, const TableBuilder& builder) {
  JsonTree tree;
  if (nlohmann::json::sax_parse(text.begin(), text.end(), &tree)) return tree;
  const std::string_view before = text.substr(0, std::max<std::size_t>(tree.fault_at, 1) - 1);
  builder.refuse(line + std::ranges::count(before, '\n'), tree.problem);
}

bool is_json_lines(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  const std::size_t end = text.find_first_of("\r\n", start);
  if (end == std::string_view::npos || text.find_first_not_of(" \t\r\n", end) == std::string_view::npos) return false;
  JsonTree tree;
  return nlohmann::json::sax_parse(text.begin() + start, text.begin() + end, &tree);
}

}  // namespace

void read_json(std::string text, TableBuilder& builder) {
  blank_comment_lines(text);
  text = quote_bare_words(std::move(text));
  JsonRows rows(builder);
  if (is_json_lines(text)) {
    std::string_view rest = text;
    for (long line = 1; !rest.empty(); ++line) {
      const std::string_view own = rest.substr(0, rest.find_first_of("\r\n"));
      rest.remove_prefix(own.size());
      rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest.size()));
      if (own.find_first_not_of(" \t") == std::string_view::npos) continue;
      rows.add_rows(parse_json(own, line, builder).root(), line);
    }
  } else {
    rows.add_document(parse_json(text, 1, builder).root());
  }
  rows.finish();
}

}  // namespace hunch
