// Encodings, and the several ways in which one text can be typed.
#pragma once

#include <string>
#include <string_view>

namespace hunch {

void append_utf8(std::string& text, char32_t code);
/// Lone surrogates become U+FFFD.
[[nodiscard]] std::string from_utf16(std::u16string_view units);
[[nodiscard]] std::u16string to_utf16(std::string_view text);

/// Whether the bytes are UTF-16 or UTF-32, by their byte-order mark or their zeros.
[[nodiscard]] bool is_wide_text(std::string_view bytes);
/// Turns UTF-8, UTF-16 or UTF-32 into UTF-8 without a byte-order mark.
void decode_text(std::string& bytes);
/// Reads any byte that is not part of UTF-8 as Windows-1252. False if there was none.
bool mend_utf8(std::string& text);

/// Without outer spaces and invisible marks, with plain spaces and minus signs, and with accents joined to their
/// letters. Of valid UTF-8, it is never longer than `text`.
[[nodiscard]] std::string tidy_text(std::string_view text);
/// In lower case, for Latin, Greek and Cyrillic letters, and with full-width forms narrowed.
[[nodiscard]] std::string fold_case(std::string_view text);

/// Whether UTF-8 text is all ASCII and Latin letters, of which `tidy_text` changes only the outer spaces.
[[nodiscard]] bool has_only_plain_letters(std::string_view text);

}  // namespace hunch
