// Bytes to UTF-8 and back, through iconv.
#pragma once

#include <string>
#include <string_view>

namespace hunch {

/// Lone surrogates become U+FFFD.
[[nodiscard]] std::string from_utf16(std::u16string_view units);
[[nodiscard]] std::u16string to_utf16(std::string_view text);

/// Whether the bytes are UTF-16 or UTF-32, by their byte-order mark or their zeros.
[[nodiscard]] bool is_wide_text(std::string_view bytes);
/// Into UTF-8 without a byte-order mark, from the encoding of that mark or else `encoding`, if it is not empty.
/// Throws Error, which calls the file `name`, at bytes that are not of `encoding`, and UsageError if it is unknown.
void decode_text(std::string& bytes, const std::string& encoding, const std::string& name);
/// Reads any byte that is not part of UTF-8 as Windows-1252. False if there was none.
bool mend_utf8(std::string& text);

}  // namespace hunch
