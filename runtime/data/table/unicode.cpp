#include "runtime/data/table/unicode.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "runtime/data/table/utf8proc.hpp"

namespace hunch {
namespace {

using CodePoints = std::vector<utf8proc_int32_t>;

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

/// Passes each character through `change`, and then applies utf8proc's `options`.
std::string map_text(std::string_view text, int options, utf8proc_custom_func change) {
  std::string valid(text);
  mend_utf8(valid);
  const auto flags = static_cast<utf8proc_option_t>(options);
  CodePoints codes(valid.size() + 1);
  const auto decompose = [&] {
    return utf8proc().decompose_custom(reinterpret_cast<const utf8proc_uint8_t*>(valid.data()), std::ssize(valid),
                                       codes.data(), std::ssize(codes) - 1, flags, change, nullptr);
  };
  const utf8proc_ssize_t count = decompose();
  if (count >= std::ssize(codes)) {
    codes.resize(count + 1);
    decompose();
  }
  const utf8proc_ssize_t bytes = utf8proc().reencode(codes.data(), count, flags);
  return {reinterpret_cast<const char*>(codes.data()), static_cast<std::size_t>(bytes)};
}

utf8proc_int32_t plain_form(utf8proc_int32_t code, void* /*context*/) {
  if (code == 0xA0 || code == 0x202F || code == 0x3000 || (code >= 0x2000 && code <= 0x200A)) return ' ';
  return code == 0x2212 ? '-' : code;
}

utf8proc_int32_t folded_form(utf8proc_int32_t code, void* /*context*/) {
  if (code > 0xFF00 && code < 0xFF5F) code -= 0xFF00 - 0x20;
  std::array<utf8proc_int32_t, 4> folded{};
  const auto count = utf8proc().decompose_char(code, folded.data(), folded.size(), UTF8PROC_CASEFOLD, nullptr);
  return count == 1 ? folded[0] : utf8proc().tolower(code);
}

void remove_all(std::string& text, std::string_view piece) {
  std::string kept;
  std::size_t start = 0;
  for (std::size_t at = 0; (at = text.find(piece, start)) != std::string::npos; start = at + piece.size()) {
    kept.append(text, start, at - start);
  }
  if (start > 0) text = kept.append(text, start);
}

}  // namespace

bool has_only_plain_letters(std::string_view text) {
  // In UTF-8, these bytes lead the characters from U+00C0 to U+02FF, or follow a lead.
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0xC0 || (byte >= 0xC3 && byte <= 0xCB); });
}

std::string tidy_text(std::string_view text) {
  std::string tidy(text);
  if (!is_ascii(tidy)) {
    for (const std::string_view mark : {"\uFEFF", "\u200B", "\u200E", "\u200F"}) remove_all(tidy, mark);
    // utf8proc sorts a run of accents in quadratic time, and a text this long is no name or label.
    constexpr std::size_t longest_composed = 4096;
    tidy = map_text(tidy, tidy.size() > longest_composed ? 0 : UTF8PROC_STABLE | UTF8PROC_COMPOSE, plain_form);
  }
  const auto is_seen = [](unsigned char byte) { return byte > ' '; };
  tidy.erase(std::find_if(tidy.rbegin(), tidy.rend(), is_seen).base(), tidy.end());
  tidy.erase(tidy.begin(), std::ranges::find_if(tidy, is_seen));
  return tidy;
}

std::string fold_case(std::string_view text) {
  if (!is_ascii(text)) return map_text(text, 0, folded_form);
  std::string folded(text);
  for (char& c : folded) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return folded;
}

}  // namespace hunch
