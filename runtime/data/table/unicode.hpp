// The several ways in which one text can be typed.
#pragma once

#include <string>
#include <string_view>

#include "runtime/data/table/encoding.hpp"

namespace hunch {

/// Without outer spaces and invisible marks, with plain spaces and minus signs, and composed (Unicode's NFC).
[[nodiscard]] std::string tidy_text(std::string_view text);
/// With its case folded letter for letter, so that Maße is not Masse, and with full-width forms narrowed.
[[nodiscard]] std::string fold_case(std::string_view text);

/// Whether UTF-8 text is all ASCII and Latin letters, of which `tidy_text` changes only the outer spaces.
[[nodiscard]] bool has_only_plain_letters(std::string_view text);

}  // namespace hunch
