// What the text of one cell means, and how messages show it.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace hunch {

/// The whole text as a number with a decimal point, whatever the locale. Infinity is a number; NaN is not.
[[nodiscard]] double cell_number_or_nan(std::string_view text);
[[nodiscard]] inline std::optional<double> cell_number(std::string_view text) {
  const double number = cell_number_or_nan(text);
  return std::isnan(number) ? std::nullopt : std::optional(number);
}
/// TRUE, yes, F and the like.
[[nodiscard]] std::optional<bool> cell_truth(std::string_view text);
/// Whether it is empty, NA, NaN or the like, or one of `further`.
[[nodiscard]] bool spells_missing(std::string_view text, std::span<const std::string> further = {});
/// None, null, "." and the like: missing where a number or a level is due, but fair names for a group.
[[nodiscard]] bool spells_nothing(std::string_view text);
/// The item of a list of one, as PsychoPy saves a click or a key: 0.668 of [0.668], and f of ['f'].
[[nodiscard]] std::optional<std::string_view> sole_item(std::string_view text);
/// Whether two cells say the same: 1 and 1.0, Left and left, TRUE and 1.
[[nodiscard]] bool same_value(std::string_view first, std::string_view second);
/// Equal for cells that say the same.
[[nodiscard]] std::string value_key(std::string_view text);

/// Only its ASCII letters, in lower case, so that "Trial Number" is "trial_number".
[[nodiscard]] std::string header_letters(std::string_view header);
/// Whether the first text comes first, if runs of digits count as numbers: run2 before run10.
[[nodiscard]] bool naturally_before(std::string_view first, std::string_view second);

/// Whether the line is a comment, or the fence around a table that was copied from a web page.
[[nodiscard]] bool is_comment_line(std::string_view line);

/// The only cell of the line with which Gorilla closes a file.
inline constexpr std::string_view end_of_file_mark = "END OF FILE";

/// Whether a spreadsheet would run the text as a formula, now or once its leading apostrophes were taken off.
[[nodiscard]] bool needs_formula_guard(std::string_view text);

/// The pieces between commas, without outer spaces.
[[nodiscard]] std::vector<std::string> split_commas(std::string_view list);

/// In quotes, cut short, and with control characters spelled out.
[[nodiscard]] std::string show_cell(std::string_view text);
/// "a, b, c and 7 more"
[[nodiscard]] std::string show_list(std::span<const std::string> items);
/// "1 row", "2 rows"
[[nodiscard]] std::string show_count(long count, std::string_view noun);

/// The columns that have each header, once its case is folded.
using HeaderIndex = std::unordered_map<std::string, std::vector<int>>;
/// The header that is `wanted` or else, ignoring case, the only one like it. Throws Error if several fit.
[[nodiscard]] std::optional<int> find_header(std::span<const std::string> headers, const HeaderIndex& index,
                                             std::string_view wanted, std::string_view file);
/// Throws the Error for a column that `file` lacks: it lists those found and the nearest, and ends in `mend`.
[[noreturn]] void refuse_absent_column(std::span<const std::string> headers, std::string_view wanted,
                                       std::string_view file, std::string_view mend);

}  // namespace hunch
