// The characters of a model file.
#pragma once

#include <cstddef>
#include <string_view>

namespace hunch::syntax {

struct Character {
  char32_t code = 0;
  std::size_t bytes = 0;  ///< Zero at the end of the text, and where it is not UTF-8.
};

Character first_character(std::string_view text);

bool is_letter(char32_t code);
constexpr bool is_digit(char32_t code) { return code >= '0' && code <= '9'; }

/// The run of letters and digits with which the text starts.
std::string_view first_word(std::string_view text);

/// The first place from `at` that is neither blank nor in a comment.
std::size_t skip_blanks(std::string_view text, std::size_t at);

/// The double nearest to a decimal number, whatever the locale. The number may have a sign.
double to_number(std::string_view text);

}  // namespace hunch::syntax
