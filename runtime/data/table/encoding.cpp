#include "runtime/data/table/encoding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>

#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/utf8proc.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/per_thread.hpp"

// The C library's own, or runtime/platform's on Windows. In a conda environment <iconv.h> may be GNU libiconv's, which
// renames them and must be linked.
extern "C" {
void* iconv_open(const char* to, const char* from);
std::size_t iconv(void* converter, char** in, std::size_t* in_left, char** out, std::size_t* out_left);
int iconv_close(void* converter);
}

namespace hunch {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
constexpr const char* native_utf16 = std::endian::native == std::endian::little ? "UTF-16LE" : "UTF-16BE";

class Converter {
 public:
  Converter(const std::string& from, const std::string& to) {
    void* const handle = iconv_open(to.c_str(), from.c_str());
    // After a slash come iconv's own options, one of which drops what it cannot read.
    if (reinterpret_cast<std::intptr_t>(handle) != -1) handle_.reset(handle);
    if (handle_ && from.find('/') == std::string::npos) return;
    throw UsageError(
        fmt::format("the encoding {} is not known here; write it as latin1, windows-1250, utf-8 or shift_jis are, or "
                    "see 'iconv --list'",
                    show_cell(from == "UTF-8" ? to : from)));
  }

  /// Appends to `text` up to the first fault, and gives the bytes from there on.
  std::string_view append(std::string_view bytes, std::string& text) {
    char* in = const_cast<char*>(bytes.data());
    std::size_t left = bytes.size();
    std::array<char, 1024> piece{};
    // The last call gives a letter that was held back in case an accent followed.
    for (char** const source : {&in, static_cast<char**>(nullptr)}) {
      for (bool more = true; more;) {
        char* out = piece.data();
        std::size_t room = piece.size();
        more = iconv(handle_.get(), source, &left, &out, &room) == SIZE_MAX && errno == E2BIG;
        text.append(piece.data(), out);
      }
    }
    return bytes.substr(bytes.size() - left);
  }

  /// Each `unit` bytes that are no character become U+FFFD.
  std::string mended(std::string_view bytes, std::size_t unit) {
    std::string text;
    while ((bytes = append(bytes, text)).size() >= unit) {
      text += "\uFFFD";
      bytes.remove_prefix(unit);
    }
    return text;
  }

 private:
  std::unique_ptr<void, int (*)(void*)> handle_{nullptr, iconv_close};
};

/// How many of the first bytes are UTF-8.
std::size_t utf8_length(std::string_view text) {
  std::size_t at = 0;
  while (at < text.size()) {
    std::uint64_t word = 0x80;
    if (at + sizeof word <= text.size()) std::memcpy(&word, text.data() + at, sizeof word);
    if (static_cast<unsigned char>(text[at]) < 0x80) {
      at += (word & 0x8080808080808080) == 0 ? sizeof word : 1;
      continue;
    }
    utf8proc_int32_t code = 0;
    const auto length = utf8proc().iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + at),
                                           static_cast<utf8proc_ssize_t>(text.size() - at), &code);
    if (length <= 0) break;
    at += static_cast<std::size_t>(length);
  }
  return at;
}

struct WideForm {
  const char* encoding = nullptr;
  std::size_t unit = 1;
};

WideForm marked_form(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return {"UTF-32LE", 4};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return {"UTF-32BE", 4};
  if (bytes.starts_with("\xFF\xFE")) return {"UTF-16LE", 2};
  if (bytes.starts_with("\xFE\xFF")) return {"UTF-16BE", 2};
  return {};
}

/// Unmarked UTF-16, here, and Windows-1252, in `mend_utf8`, are the only guesses: files that 0.1.0 read rely on them.
WideForm wide_form(std::string_view bytes) {
  if (const WideForm marked = marked_form(bytes); marked.unit > 1) return marked;
  const std::size_t pairs = std::min<std::size_t>(bytes.size() / 2, 500);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < 2 * pairs; ++i) zeros[i % 2] += bytes[i] == 0 ? 1 : 0;
  if (std::max(zeros[0], zeros[1]) * 2 <= pairs || std::min(zeros[0], zeros[1]) * 20 > pairs) return {};
  return {zeros[0] > zeros[1] ? "UTF-16BE" : "UTF-16LE", 2};
}

}  // namespace

std::string from_utf16(std::u16string_view units) {
  Converter& converter = per_thread([] { return Converter(native_utf16, "UTF-8"); });
  return converter.mended({reinterpret_cast<const char*>(units.data()), 2 * units.size()}, 2);
}

std::u16string to_utf16(std::string_view text) {
  Converter& converter = per_thread([] { return Converter("UTF-8", native_utf16); });
  std::string valid(text);
  mend_utf8(valid);
  std::string bytes;
  converter.append(valid, bytes);
  std::u16string units(bytes.size() / 2, u'\0');
  std::memcpy(units.data(), bytes.data(), bytes.size());
  return units;
}

bool is_wide_text(std::string_view bytes) { return wide_form(bytes).unit > 1; }

void decode_text(std::string& bytes, const std::string& encoding, const std::string& name) {
  if (!encoding.empty() && marked_form(bytes).unit == 1 && !bytes.starts_with(utf8_mark)) {
    std::string text;
    if (!Converter(encoding, "UTF-8").append(bytes, text).empty()) {
      throw Error(fmt::format("{}:{}: this line is not in the encoding {}\n  hint: check --encoding", name,
                              1 + std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r')),
                              show_cell(encoding)));
    }
    bytes = std::move(text);
  } else if (const WideForm form = wide_form(bytes); form.unit > 1) {
    bytes = Converter(form.encoding, "UTF-8").mended(bytes, form.unit);
  }
  if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());
}

bool mend_utf8(std::string& text) {
  if (utf8_length(text) == text.size()) return false;
  Converter western("WINDOWS-1252", "UTF-8");
  std::string mended;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t valid = utf8_length(rest);
    mended.append(rest.substr(0, valid)).append(western.mended(rest.substr(valid, 1), 1));
    rest.remove_prefix(std::min(valid + 1, rest.size()));
  }
  text = std::move(mended);
  return true;
}

}  // namespace hunch
