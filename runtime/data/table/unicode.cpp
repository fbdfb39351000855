#include "runtime/data/table/unicode.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace hunch {
namespace {

constexpr char32_t replacement = 0xFFFD;

/// A combining mark, the letters that take it, and what they become.
struct Accent {
  char32_t mark;
  std::u32string_view bare, joined;
};

constexpr std::array accents{
    Accent{0x0300, U"AEIOUaeiou", U"ÀÈÌÒÙàèìòù"},
    Accent{0x0301, U"ACEILNORSUYZaceilnorsuyzΑΕΗΙΟΥΩαεηιουω", U"ÁĆÉÍĹŃÓŔŚÚÝŹáćéíĺńóŕśúýźΆΈΉΊΌΎΏάέήίόύώ"},
    Accent{0x0302, U"ACEGHIJOSUWYaceghijosuwy", U"ÂĈÊĜĤÎĴÔŜÛŴŶâĉêĝĥîĵôŝûŵŷ"},
    Accent{0x0303, U"AINOUainou", U"ÃĨÑÕŨãĩñõũ"},
    Accent{0x0304, U"AEIOUaeiou", U"ĀĒĪŌŪāēīōū"},
    Accent{0x0306, U"AEGIOUaegiouИи", U"ĂĔĞĬŎŬăĕğĭŏŭЙй"},
    Accent{0x0307, U"CEGIZcegz", U"ĊĖĠİŻċėġż"},
    Accent{0x0308, U"AEIOUYaeiouyΙΥιυЕе", U"ÄËÏÖÜŸäëïöüÿΪΫϊϋЁё"},
    Accent{0x030A, U"AUau", U"ÅŮåů"},
    Accent{0x030B, U"OUou", U"ŐŰőű"},
    Accent{0x030C, U"CDELNRSTZcdelnrstz", U"ČĎĚĽŇŘŠŤŽčďěľňřšťž"},
    Accent{0x0327, U"CGKLNRSTcgklnrst", U"ÇĢĶĻŅŖŞŢçģķļņŗşţ"},
    Accent{0x0328, U"AEIUaeiu", U"ĄĘĮŲąęįų"},
    Accent{0x0326, U"STst", U"ȘȚșț"},
    Accent{0x3099, U"かきくけこさしすせそたちつてとはひふへほゝウカキクケコサシスセソタチツテトハヒフヘホワ",
           U"がぎぐげござじずぜぞだぢづでどばびぶべぼゞヴガギグゲゴザジズゼゾダヂヅデドバビブベボヷ"},
    Accent{0x309A, U"はひふへほハヒフヘホ", U"ぱぴぷぺぽパピプペポ"},
};

/// Bytes 0x80 to 0x9F of Windows-1252; the others are their own code points.
constexpr std::u32string_view windows_1252 = U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";

struct Decoded {
  char32_t code;
  std::size_t length;  ///< 1, with a code above 0x7F, for a byte that is not UTF-8.
};

Decoded decode_at(std::string_view text, std::size_t at) {
  const auto lead = static_cast<unsigned char>(text[at]);
  if (lead < 0x80) return {lead, 1};
  const Decoded stray{lead < 0xA0 ? windows_1252[lead - 0x80] : char32_t{lead}, 1};
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || at + length > text.size()) return stray;
  char32_t code = lead & (0x7F >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const auto next = static_cast<unsigned char>(text[at + i]);
    if ((next & 0xC0) != 0x80) return stray;
    code = code << 6 | (next & 0x3F);
  }
  const bool overlong = code < (length == 4 ? 0x10000U : length == 3 ? 0x800U : 0x80U);
  return overlong || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) ? stray : Decoded{code, length};
}

template <class Visit>
void for_each_code(std::string_view text, Visit visit) {
  for (std::size_t at = 0; at < text.size();) {
    const Decoded decoded = decode_at(text, at);
    visit(decoded.code);
    at += decoded.length;
  }
}

bool is_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    std::uint64_t word = 0x80;
    if (at + sizeof word <= text.size()) std::memcpy(&word, text.data() + at, sizeof word);
    if ((word & 0x8080808080808080) == 0) {
      at += sizeof word;
      continue;
    }
    const Decoded decoded = decode_at(text, at);
    if (decoded.length == 1 && decoded.code >= 0x80) return false;
    at += decoded.length;
  }
  return true;
}

struct WideForm {
  std::size_t unit = 1;
  bool big_endian = false;
};

WideForm wide_form(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return {4, false};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return {4, true};
  if (bytes.starts_with("\xFF\xFE")) return {2, false};
  if (bytes.starts_with("\xFE\xFF")) return {2, true};
  const std::size_t pairs = std::min<std::size_t>(bytes.size() / 2, 500);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < 2 * pairs; ++i) zeros[i % 2] += bytes[i] == 0 ? 1 : 0;
  if (std::max(zeros[0], zeros[1]) * 2 <= pairs || std::min(zeros[0], zeros[1]) * 20 > pairs) return {};
  return {2, zeros[0] > zeros[1]};
}

std::string from_wide(std::string_view bytes, WideForm form) {
  std::string text;
  std::u16string units;
  for (std::size_t at = 0; at + form.unit <= bytes.size(); at += form.unit) {
    char32_t code = 0;
    for (std::size_t i = 0; i < form.unit; ++i) {
      code = code << 8 | static_cast<unsigned char>(bytes[at + (form.big_endian ? i : form.unit - 1 - i)]);
    }
    if (form.unit == 2) units += static_cast<char16_t>(code);
    if (form.unit == 4) append_utf8(text, code);
  }
  return form.unit == 2 ? from_utf16(units) : text;
}

/// The one character for a letter and the mark after it, or 0. Hangul syllables join by rule.
char32_t join_marks(char32_t letter, char32_t mark) {
  if (letter >= 0x1100 && letter <= 0x1112 && mark >= 0x1161 && mark <= 0x1175) {
    return 0xAC00 + ((letter - 0x1100) * 21 + (mark - 0x1161)) * 28;
  }
  if (letter >= 0xAC00 && letter <= 0xD7A3 && (letter - 0xAC00) % 28 == 0 && mark >= 0x11A8 && mark <= 0x11C2) {
    return letter + (mark - 0x11A7);
  }
  for (const Accent& accent : accents) {
    const std::size_t at = accent.mark == mark ? accent.bare.find(letter) : std::string::npos;
    if (at != std::string::npos) return accent.joined[at];
  }
  return 0;
}

char32_t lower_code(char32_t code) {
  if (code > 0xFF00 && code < 0xFF5F) code -= 0xFF00 - 0x20;
  const auto within = [code](char32_t first, char32_t last) { return code >= first && code <= last; };
  if (within('A', 'Z') || (within(0xC0, 0xDE) && code != 0xD7) || within(0x391, 0x3AB) || within(0x410, 0x42F)) {
    return code + 0x20;
  }
  if (within(0x400, 0x40F)) return code + 0x50;
  if (within(0x100, 0x12F) || within(0x132, 0x137) || within(0x14A, 0x177)) return code | 1;
  if (within(0x139, 0x148) || within(0x179, 0x17E)) return code + code % 2;
  return code == U'ς' ? U'σ' : code;
}

}  // namespace

void append_utf8(std::string& text, char32_t code) {
  if (code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) code = replacement;
  const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(more == 0 ? code : (0xFF80U >> more) | code >> (6 * more));
  for (int i = more - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

std::string from_utf16(std::u16string_view units) {
  std::string text;
  for (std::size_t i = 0; i < units.size(); ++i) {
    char32_t code = units[i];
    if ((code & 0xFC00) == 0xD800 && i + 1 < units.size() && (units[i + 1] & 0xFC00) == 0xDC00) {
      code = 0x10000 + ((code & 0x3FF) << 10 | (units[++i] & 0x3FF));
    }
    append_utf8(text, code);
  }
  return text;
}

std::u16string to_utf16(std::string_view text) {
  std::u16string units;
  for_each_code(text, [&](char32_t code) {
    if (code >= 0x10000) units += static_cast<char16_t>(0xD800 + ((code - 0x10000) >> 10));
    units += static_cast<char16_t>(code >= 0x10000 ? 0xDC00 + (code & 0x3FF) : code);
  });
  return units;
}

bool is_wide_text(std::string_view bytes) { return wide_form(bytes).unit > 1; }

void decode_text(std::string& bytes) {
  if (const WideForm form = wide_form(bytes); form.unit > 1) bytes = from_wide(bytes, form);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
}

bool mend_utf8(std::string& text) {
  if (is_utf8(text)) return false;
  std::string mended;
  for_each_code(text, [&](char32_t code) { append_utf8(mended, code); });
  text = std::move(mended);
  return true;
}

bool has_only_plain_letters(std::string_view text) {
  // In UTF-8, these bytes lead the characters from U+00C0 to U+02FF, or follow a lead.
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0xC0 || (byte >= 0xC3 && byte <= 0xCB); });
}

std::string tidy_text(std::string_view text) {
  std::u32string codes;
  for_each_code(text, [&](char32_t code) {
    if (code == 0xFEFF || code == 0x200B || code == 0x200E || code == 0x200F) return;
    if (code == 0xA0 || code == 0x202F || code == 0x3000 || (code >= 0x2000 && code <= 0x200A)) code = ' ';
    if (code == 0x2212) code = '-';
    const char32_t joined = code >= 0x300 && !codes.empty() ? join_marks(codes.back(), code) : 0;
    if (joined != 0) codes.pop_back();
    if (!codes.empty() || code > ' ') codes += joined != 0 ? joined : code;
  });
  while (!codes.empty() && codes.back() <= ' ') codes.pop_back();
  std::string tidy;
  for (const char32_t code : codes) append_utf8(tidy, code);
  return tidy;
}

std::string fold_case(std::string_view text) {
  std::string folded;
  for_each_code(text, [&](char32_t code) { append_utf8(folded, lower_code(code)); });
  return folded;
}

}  // namespace hunch
