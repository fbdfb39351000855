#include "runtime/data/formats/scanner.hpp"

#include <algorithm>

#include "runtime/data/table/limits.hpp"
#include "runtime/data/table/unicode.hpp"

namespace hunch {
namespace {

bool is_line_end(char c) { return c == '\n' || c == '\r'; }

}  // namespace

bool Field::is_empty() const {
  if (text.empty() || kind == Kind::plain) return text.empty();
  return (text[0] <= ' ' || text[0] > '~') && tidy_text(text).empty();
}

std::string Field::unescaped() const {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    plain += text[i];
    if (kind == Kind::escaped && text[i] == '"') ++i;
  }
  return plain;
}

Scanner::Scanner(std::string_view text, char separator, long line)
    : at_(text.data()), end_(text.data() + text.size()), separator_(separator), line_(line), row_line_(line) {
  for (std::size_t c = 0; c < classes_.size(); ++c) classes_[c] = c <= ' ' || c == '\'' || c > '~' ? unusual : ordinary;
  for (const char c : {'\n', '\r', separator, separator == ' ' ? '\t' : separator}) {
    classes_[static_cast<unsigned char>(c)] = stop;
  }
}

inline void Scanner::skip_padding() {
  while (*at_ == ' ' || (*at_ == '\t' && separator_ != '\t')) ++at_;
}

inline void Scanner::bare_field(Field& field) {
  const char* const start = at_;
  const char* at = start;
  const auto class_at = [&] { return classes_[static_cast<unsigned char>(*at)]; };
  while (class_at() == ordinary) ++at;
  field.kind = class_at() == stop ? Field::Kind::plain : Field::Kind::untidy;
  while (class_at() != stop) ++at;
  at_ = at;
  field.text = {start, at};
}

/// Windows makes CR CR LF of a CR LF that is written as text.
inline void Scanner::end_line() {
  if (at_[0] == '\r' && at_[1] == '\r' && at_[2] == '\n') ++at_;
  if (at_[0] == '\r' && at_[1] == '\n') ++at_;
  ++at_;
  ++line_;
}

bool Scanner::quoted_field(Field& field) {
  const char* const start = at_;
  const char* const limit = start + std::min<std::size_t>(end_ - start, data_limit::line_bytes);
  const long first_line = line_;
  field.kind = Field::Kind::quoted;
  for (++at_; at_ < limit && (*at_ != '"' || at_[1] == '"');) {
    if (is_line_end(*at_)) {
      end_line();
      continue;
    }
    if (*at_ == '"') field.kind = Field::Kind::escaped;
    at_ += *at_ == '"' ? 2 : 1;
  }
  if (at_ >= limit) return false;
  field.text = {start + 1, at_++};
  if (separator_ != ' ') skip_padding();
  if (classes_[static_cast<unsigned char>(*at_)] == stop) return true;
  // Text after the closing quote: within a line the quotes were just text, and across lines one of them is a stray.
  if (line_ != first_line) return false;
  bare_field(field);
  field = {{start, at_}, Field::Kind::untidy};
  return true;
}

Scanner::Outcome Scanner::give_up(const char* start, Outcome outcome) {
  at_ = std::find_if(start, end_, is_line_end);
  line_ = row_line_;
  end_line();
  return outcome;
}

Scanner::Outcome Scanner::next(std::vector<Field>& fields) {
  fields.clear();
  if (at_ == end_) return Outcome::end;
  const char* const start = at_;
  row_line_ = line_;
  for (;; ++at_) {
    skip_padding();
    if (separator_ == ' ' && !fields.empty() && is_line_end(*at_)) break;
    if (fields.size() > data_limit::columns) return give_up(start, Outcome::too_wide);
    Field& field = fields.emplace_back();
    if (*at_ != '"') {
      bare_field(field);
    } else if (!quoted_field(field)) {
      return give_up(start, Outcome::open_quote);
    }
    if (is_line_end(*at_)) break;
  }
  if (static_cast<std::size_t>(at_ - start) > data_limit::line_bytes) return give_up(start, Outcome::too_long);
  end_line();
  return Outcome::row;
}

}  // namespace hunch
