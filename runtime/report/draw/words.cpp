#include "runtime/report/draw/words.hpp"

#include <fmt/format.h>

#include <cmath>

#include "runtime/data/table/unicode.hpp"

namespace hunch::report {
namespace {

bool continues_letter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

/// In ems, of the letter that starts with this byte.
double letter_width(char byte) {
  if (continues_letter(byte)) return 0;
  if (static_cast<unsigned char>(byte) >= 0x80) return static_cast<unsigned char>(byte) >= 0xE2 ? 1 : 0.8;
  if (std::string_view("iljtfr.,:;'|!()[] ").find(byte) != std::string_view::npos) return 0.34;
  if (std::string_view("mwMW@%").find(byte) != std::string_view::npos) return 0.9;
  return byte >= 'A' && byte <= 'Z' ? 0.72 : 0.58;
}

std::string with_minus_sign(std::string number) {
  if (!number.starts_with('-')) return number;
  const bool is_zero = number.find_first_not_of("-0.") == std::string::npos;
  return number.replace(0, 1, is_zero ? "" : "−");
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string valid(text), safe;
  mend_utf8(valid);
  for (const char* const barred : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (auto at = valid.find(barred); at != std::string::npos; at = valid.find(barred, at)) valid[at + 2] = '\xBD';
  }
  for (const char byte : valid) {
    switch (byte) {
      case '&': safe += "&amp;"; break;
      case '<': safe += "&lt;"; break;
      case '>': safe += "&gt;"; break;
      case '"': safe += "&quot;"; break;
      case '\n':
      case '\r':
      case '\t': safe += byte; break;
      default: safe += static_cast<unsigned char>(byte) < ' ' ? std::string_view("�") : std::string_view(&byte, 1);
    }
  }
  return safe;
}

double text_width(std::string_view text, double size) {
  double ems = 0;
  for (const char byte : text) ems += letter_width(byte);
  return ems * size;
}

std::string shortened(std::string_view text, double size, double room) {
  if (text_width(text, size) <= room) return std::string(text);
  const double half = (room / size - 1) / 2;
  std::size_t head = 0, tail = text.size();
  for (double used = 0; head < tail && (used += letter_width(text[head])) <= half;) ++head;
  for (double used = 0; tail > head && (used += letter_width(text[tail - 1])) <= half;) --tail;
  while (tail < text.size() && continues_letter(text[tail])) ++tail;
  return fmt::format("{}…{}", text.substr(0, head), text.substr(tail));
}

std::string rounded(double value, int digits) {
  if (!std::isfinite(value)) return with_decimals(value, 0);
  const double size = std::abs(value);
  if (size >= std::pow(10, digits) - 0.5 && size < 1e6) return with_decimals(value, 0);
  return with_minus_sign(fmt::format("{:.{}g}", value, digits));
}

std::string with_decimals(double value, int decimals) {
  if (std::isnan(value)) return "–";
  if (std::isinf(value)) return value > 0 ? "∞" : "−∞";
  return with_minus_sign(std::abs(value) < 1e12 ? fmt::format("{:.{}f}", value, decimals)
                                                : fmt::format("{:.3g}", value));
}

}  // namespace hunch::report
