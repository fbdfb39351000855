#include "compiler/syntax/text.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

namespace hunch::syntax {

Character first_character(std::string_view text) {
  if (text.empty()) return {};
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes == 0) return {lead, 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return {};
  char32_t code = lead & (0x7FU >> bytes);
  for (std::size_t i = 1; i < bytes; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if ((next & 0xC0U) != 0x80U) return {};
    code = (code << 6U) | (next & 0x3FU);
  }
  constexpr std::array<char32_t, 3> least = {0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (code < least.at(bytes - 2) || code > 0x10FFFF || surrogate) return {};
  return {code, bytes};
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
