// What the builder says about text that the grammar does not allow, and where it goes on from.
#include <algorithm>
#include <map>

#include "compiler/syntax/builder.hpp"
#include "compiler/syntax/text.hpp"

namespace hunch::syntax {
namespace {

bool is_item_word(std::string_view word) {
  return word == "model" || word == "import" || std::ranges::count(declaration_words, word) > 0;
}

bool is_first_on_line(std::string_view text, std::size_t at) {
  const std::size_t before = text.substr(0, at).find_last_not_of(" \t");
  return before == std::string_view::npos || text[before] == '\n' || text[before] == '\r';
}

/// For what other languages, and word processors, write differently.
std::string_view hint_for_token(std::string_view token) {
  static const std::map<std::string_view, std::string_view> hints = {
      {"&", "write `and`"},
      {"|", "write `or`, or `given` in a forecast"},
      {"!", "write `not`"},
      {"?", "write `if c then a else b`"},
      {";", "a declaration needs nothing at its end"},
      {"%", "a comment starts with `#`"},
      {"'", "a string stands in double quotes"},
      {"\"", "a string ends with a double quote on the same line"},
      {"“", "write a straight double quote"},
      {"”", "write a straight double quote"},
      {"−", "write a plain `-`"},
      {"–", "write a plain `-`"},
      {"\x1B", "this starts a terminal's colour code; copy the model from its file, and not from the screen"},
      {"\xC2\xA0", "this is a no-break space; write a plain one"},
  };
  const auto found = hints.find(token);
  return found != hints.end() ? found->second : "";
}

std::string describe_token(const Span& token) {
  if (token.begin == token.end) return "the end of the file";
  const char32_t code = first_character(token.text()).code;
  const bool visible = (code > ' ' && code < 0x7F) || is_letter(code);
  return visible ? quote(token) : fmt::format("the character U+{:04X}", static_cast<unsigned>(code));
}

}  // namespace

Span Builder::token_at(std::size_t at) const {
  const std::string_view rest = text().substr(at);
  for (const std::string_view pair : {"==", "!=", "<=", ">=", "->", ".."}) {
    if (rest.starts_with(pair)) return span(at, at + 2);
  }
  return span(at, at + std::max(first_word(rest).size(), first_character(rest).bytes));
}

bool Builder::starts_declaration(std::size_t at) const {
  const std::string_view word = first_word(text().substr(at));
  if (!is_item_word(word) || !is_first_on_line(text(), at)) return false;
  const std::string_view rest = text().substr(skip_blanks(text(), at + word.size()));
  const std::string_view next = first_word(rest);
  if (next.empty()) return rest.starts_with('"');
  return next != "then" && next != "else" && next != "and" && next != "or" && next != "for";
}

std::string Builder::syntax_hint(std::string_view what, const Span& found) const {
  const std::string_view token = found.text();
  const std::string_view last = token_.text();
  if (const std::string_view hint = hint_for_token(token); !hint.empty()) return std::string(hint);
  if (what == "a name" && !first_word(token).empty() && !is_digit(first_character(token).code)) {
    return fmt::format("`{}` is reserved", token);
  }
  if (last == "response" && token == "(") return "a pair has no brackets: `response choice, rt ~ ...`";
  if (last == "simplex" && token == "[") return "write `param p : real[1..3] in simplex = uniform`";
  if (what == "an expression") {
    if (token == "if" || token == "not")
      return fmt::format("put brackets around an `{}` that follows an operator", token);
    if (token == "*" && last == "*") return "write a power with `^`";
    if (token == "/" && last == "/") return "a comment starts with `#`";
    return "";
  }
  if (token == "," && what == "'~'") return "only a `response` takes a pair; observe each name by itself";
  if (exprs_.empty() && what != "a declaration") return "";
  if (token == "==" || token == "!=" || token.starts_with('<') || token.starts_with('>')) {
    return "comparisons do not chain; join them with `and`";
  }
  if (token == "=" && what == "')'") return "compare with `==`; arguments go by position, and have no names";
  if (token == "=" && what != "a declaration") return "compare with `==`";
  if (token == "," && what == "']'")
    return "index one domain at a time, `v[a][b]`, or a product by a pair, `v[(a, b)]`";
  if (what != "a declaration" || first_word(token).empty()) return "";
  if (token == "weight") return "only an `observe` has a `weight`";
  if (token == "leaks") return "`leaks` stands last in a `response`";
  std::vector<std::string> words(declaration_words.begin(), declaration_words.end());
  words.insert(words.end(), {"model", "import"});
  const std::string nearest = did_you_mean(token, words);
  return nearest.empty() ? "a declaration starts with a word such as `input`, `param`, `let` or `readout`" : nearest;
}

void Builder::expected(std::string_view what, std::size_t at) {
  // Keywords are not reserved, so an unfinished line takes the first word of the next for a name.
  const bool swallowed = token_.source && !is_first_on_line(text(), at) && starts_declaration(token_.begin) &&
                         (what == "a declaration" || !exprs_.empty());
  if (swallowed) {
    diagnostics_.error(Code::syntax, token_, "the declaration before this {} is not finished", quote(token_));
    throw Unparsable(token_.begin);
  }
  const Span found = token_at(at);
  // What is lacking at the end of a line is shown there, and not at the next declaration.
  const bool cut_short = token_.source && (at == text().size() || starts_declaration(at));
  diagnostics_
      .error(Code::syntax, cut_short ? span(token_.end, token_.end) : found, "expected {}, but found {}", what,
             describe_token(found))
      .hint("{}", cut_short ? "" : syntax_hint(what, found));
  throw Unparsable(at);
}

std::size_t Builder::recover(std::size_t at) {
  declaration_ = {};
  exprs_.clear();
  names_.clear();
  domains_.clear();
  levels_.clear();
  token_ = {};
  nesting_ = 0;
  recovered_ = true;
  while (at < text().size() && !starts_declaration(at)) at = skip_blanks(text(), text().find_first_of("\r\n", at));
  return at;
}

}  // namespace hunch::syntax
