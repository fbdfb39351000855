#include "runtime/data/formats/json_tree.hpp"

#include <fmt/format.h>

#include <charconv>
#include <istream>
#include <nlohmann/json.hpp>
#include <utility>

#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/limits.hpp"

namespace hunch {
namespace {

/// Builds a tree that keeps numbers as they were written, keys in order and repeated keys.
class JsonTree final : public nlohmann::json_sax<nlohmann::json> {
 public:
  bool null() override { return add_value(""); }
  bool boolean(bool value) override { return add_value(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add_value(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add_value(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override {
    std::string written = text;
    std::ranges::replace(written, ',', '.');  // The parser puts in the locale's decimal mark.
    return add_value(std::move(written));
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
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view what = error.what();
    const std::size_t dash = what.find(" - ");
    const std::string_view cause = what.substr(dash == std::string_view::npos ? what.find(']') + 2 : dash + 3);
    problem = fmt::format("this is not valid JSON: {}", cause.substr(0, cause.find("; last read")).substr(0, 200));
    return false;
  }

  [[nodiscard]] JsonNode& root() { return open_[0].children[0]; }

  std::string problem;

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

/// JavaScript writes half of a surrogate pair where it cuts a text short, and the parser would refuse the file.
void replace_lone_surrogates(std::string& text) {
  const auto half_at = [&](std::size_t at) {
    unsigned code = 0;
    if (at + 6 <= text.size() && text.compare(at, 2, "\\u") == 0)
      std::from_chars(&text[at + 2], &text[at + 6], code, 16);
    return code & 0xFC00;
  };
  for (std::size_t at = 0; (at = text.find('\\', at)) != std::string::npos; at += 2) {
    const unsigned half = half_at(at);
    if (half == 0xD800 && half_at(at + 6) == 0xDC00) {
      at += 6;
    } else if (half == 0xD800 || half == 0xDC00) {
      text.replace(at + 2, 4, "fffd");
    }
  }
}

/// Text for the parser, which tells how far it has been read.
class JsonSource : public std::streambuf {
 public:
  explicit JsonSource(std::string& text) : counted_(text.data()) {
    setg(text.data(), text.data(), text.data() + text.size());
  }

  /// False at the end.
  bool skip_blanks() {
    while (gptr() < egptr() && static_cast<unsigned char>(*gptr()) <= ' ') gbump(1);
    return gptr() < egptr();
  }

  /// That of the character `back` before the next one. It only moves on.
  long line(long back = 0) {
    for (; counted_ < gptr() - back; ++counted_)
      line_ += *counted_ == '\n' || (*counted_ == '\r' && counted_[1] != '\n') ? 1 : 0;
    return line_;
  }

 private:
  const char* counted_;
  long line_ = 1;
};

}  // namespace

void parse_json_values(std::string& text, const TableBuilder& builder,
                       const std::function<void(JsonNode&, long)>& take) {
  blank_comment_lines(text);
  replace_lone_surrogates(text);
  text = quote_bare_words(std::move(text));
  JsonSource source(text);
  std::istream stream(&source);
  for (bool first = true; source.skip_blanks(); first = false) {
    const long line = source.line();
    JsonTree tree;
    if (!nlohmann::json::sax_parse(stream, &tree, nlohmann::json::input_format_t::json, false)) {
      const long fault = source.line(1);
      builder.refuse(fault,
                     tree.problem + (first || fault == line ? "" : fmt::format(", in what starts on line {}", line)));
    }
    take(tree.root(), first && !source.skip_blanks() ? 0 : line);
  }
}

}  // namespace hunch
