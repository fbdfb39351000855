#include "compiler/syntax/text.hpp"

#include <fast_float/fast_float.h>
#include <utf8proc.h>

#include <algorithm>
#include <limits>

namespace hunch::syntax {

Character first_character(std::string_view text) {
  utf8proc_int32_t code = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  return bytes > 0 ? Character{static_cast<char32_t>(code), static_cast<std::size_t>(bytes)} : Character{};
}

bool is_letter(char32_t code) {
  if (code >= 0xC0) return code < 0x2000 || code > 0x2BFF;
  return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z') || code == '_';
}

std::string_view first_word(std::string_view text) {
  std::size_t length = 0;
  for (;;) {
    const Character next = first_character(text.substr(length));
    if (!is_letter(next.code) && !is_digit(next.code)) return text.substr(0, length);
    length += next.bytes;
  }
}

std::size_t skip_blanks(std::string_view text, std::size_t at) {
  for (;;) {
    at = std::min(text.find_first_not_of(" \t\r\n\f\v", at), text.size());
    if (at == text.size() || text[at] != '#') return at;
    at = text.find_first_of("\r\n", at);
  }
}

double to_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = std::numeric_limits<double>::infinity();
  fast_float::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace hunch::syntax
