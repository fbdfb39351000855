// As much of iconv as hunch uses, over Windows's code pages: from any encoding, to UTF-8 or UTF-16LE.
#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <map>

#include "runtime/platform/windows/win32.hpp"

namespace hunch {
namespace {

enum Wide : UINT { utf16_little = 1200, utf16_big = 1201, utf32_little = 12000, utf32_big = 12001 };

struct Conversion {
  UINT from, to;
};

/// 0 if there is none of that name.
UINT code_page_called(std::string name) {
  std::erase_if(name, [](char letter) { return letter == '-' || letter == '_'; });
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  static const std::map<std::string, UINT> named{
      {"utf8", CP_UTF8},      {"utf16", utf16_little},   {"utf16le", utf16_little},
      {"utf16be", utf16_big}, {"utf32le", utf32_little}, {"utf32be", utf32_big},
      {"latin1", 28591},      {"latin2", 28592},         {"latin9", 28605},
      {"macintosh", 10000},   {"koi8r", 20866},          {"shiftjis", 932},
      {"sjis", 932},          {"eucjp", 20932},          {"gbk", 936},
      {"gb2312", 936},        {"gb18030", 54936},        {"euckr", 949},
      {"big5", 950}};
  if (const auto found = named.find(name); found != named.end()) return found->second;
  for (const auto& [start, offset] : {std::pair{"windows", 0U}, {"cp", 0}, {"iso8859", 28590}}) {
    if (!name.starts_with(start)) continue;
    UINT number = 0;
    const char* const end = name.data() + name.size();
    if (std::from_chars(name.data() + std::strlen(start), end, number).ptr != end || number == 0) continue;
    if (IsValidCodePage(offset + number) != 0) return offset + number;
  }
  return 0;
}

/// The one character that the bytes spell; empty if they spell none.
std::wstring character_of(std::string_view bytes, UINT page) {
  std::wstring units;
  if (page == utf16_little || page == utf16_big) {
    for (std::size_t i = 0; bytes.size() % 2 == 0 && i < bytes.size(); i += 2) {
      const std::size_t low = page == utf16_little ? 0 : 1;
      units += static_cast<wchar_t>(static_cast<BYTE>(bytes[i + low]) | static_cast<BYTE>(bytes[i + 1 - low]) << 8U);
    }
  } else if (page == utf32_little || page == utf32_big) {
    if (bytes.size() != 4) return {};
    std::uint32_t code = 0;
    for (std::size_t i = 0; i < 4; ++i) code = code << 8U | static_cast<BYTE>(bytes[page == utf32_big ? i : 3 - i]);
    if (code < 0x10000) units = {static_cast<wchar_t>(code)};
    if (code >= 0x10000 && code <= 0x10FFFF) {
      units = {static_cast<wchar_t>(0xD7C0 + (code >> 10U)), static_cast<wchar_t>(0xDC00 + (code & 0x3FFU))};
    }
  } else {
    units.resize(2);
    units.resize(MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes.data(), bytes.size(), units.data(), 2));
  }
  const bool is_whole = units.size() == 2 ? IS_SURROGATE_PAIR(units[0], units[1]) : (units[0] & 0xF800U) != 0xD800;
  return is_whole ? units : L"";
}

}  // namespace

extern "C" void* iconv_open(const char* to, const char* from) {
  const Conversion conversion{code_page_called(from), code_page_called(to)};
  const bool known = conversion.from != 0 && (conversion.to == CP_UTF8 || conversion.to == utf16_little);
  return known ? new Conversion(conversion) : INVALID_HANDLE_VALUE;
}

extern "C" std::size_t iconv(void* converter, char** in, std::size_t* in_left, char** out, std::size_t* out_left) {
  const auto [from, to] = *static_cast<const Conversion*>(converter);
  while (in != nullptr && *in_left > 0) {
    std::wstring units;
    std::size_t taken = 0;
    while (units.empty() && taken < std::min<std::size_t>(*in_left, 4)) units = character_of({*in, ++taken}, from);
    const std::string bytes =
        to == CP_UTF8 ? narrowed(units) : std::string(reinterpret_cast<const char*>(units.data()), 2 * units.size());
    if (bytes.empty() || bytes.size() > *out_left) {
      errno = bytes.empty() ? EILSEQ : E2BIG;
      return SIZE_MAX;
    }
    *out = std::ranges::copy(bytes, *out).out;
    *out_left -= bytes.size();
    *in += taken;
    *in_left -= taken;
  }
  return 0;
}

extern "C" int iconv_close(void* converter) {
  delete static_cast<Conversion*>(converter);
  return 0;
}

}  // namespace hunch
