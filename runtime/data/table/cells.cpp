#include "runtime/data/table/cells.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"
#include "runtime/model/words.hpp"

namespace hunch {
namespace {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), text) != words.end();
}

bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }

/// A number, or a pair of levels such as -1.high, neither of which a spreadsheet can run.
bool is_harmless_signed(std::string_view text) {
  if (cell_number(text)) return true;
  if (text.size() < 2 || text[0] != '-' || !is_ascii_digit(text[1])) return false;
  for (std::size_t i = 2; i < text.size(); ++i) {
    const char c = text[i];
    const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
    if (!letter && !is_ascii_digit(c) && c != '.' && (c != '-' || text[i - 1] != '.')) return false;
  }
  return true;
}

/// Identifiers too long for a double are left as text.
std::optional<double> exact_value(std::string_view text) {
  constexpr double largest_exact = 9e15;
  if (const auto number = cell_number(text)) return std::abs(*number) < largest_exact ? number : std::nullopt;
  if (const auto truth = cell_truth(text)) return *truth ? 1 : 0;
  return std::nullopt;
}

std::string printable(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (shown.size() >= longest && (byte & 0xC0) != 0x80) return shown + "...";
    shown += byte < 0x20 || byte == 0x7F ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return shown;
}

const std::string* nearest_header(std::span<const std::string> headers, std::string_view wanted) {
  constexpr std::size_t compared = 64;
  const std::string goal = fold_case(wanted.substr(0, compared));
  const std::string* nearest = nullptr;
  std::size_t least = goal.size() / 2 + 1;
  for (const std::string& header : headers) {
    const std::string folded = fold_case(std::string_view{header}.substr(0, compared));
    std::size_t edits = edit_distance(goal, folded);
    if (goal.size() > 2 && folded.find(goal) != std::string::npos) edits = std::min(edits, goal.size() / 2);
    if (edits < least) {
      least = edits;
      nearest = &header;
    }
  }
  return nearest;
}

}  // namespace

double cell_number_or_nan(std::string_view text) {
  if (text.size() == 1 && is_ascii_digit(text[0])) return text[0] - '0';
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  double number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, fault] = fast_float::from_chars(text.data(), end, number);
  return fault == std::errc::invalid_argument || stop != end ? NAN : number;
}

std::optional<bool> cell_truth(std::string_view text) {
  if (text.size() > 5) return std::nullopt;
  const std::string word = fold_case(text);
  if (text == "T" || is_one_of(word, {"true", "yes"})) return true;
  if (text == "F" || is_one_of(word, {"false", "no"})) return false;
  return std::nullopt;
}

bool spells_missing(std::string_view text, std::span<const std::string> further) {
  if (text.empty()) return true;
  const char first = text[0];
  if ((first == 'N' || first == 'n' || first == '#' || first == '<') &&
      is_one_of(text, {"NA", "NaN", "nan", "NAN", "N/A", "n/a", "#N/A", "<NA>"})) {
    return true;
  }
  return std::any_of(further.begin(), further.end(), [&](const std::string& token) {
    const auto number = cell_number(token);
    return number ? number == cell_number(text) : text == token;
  });
}

bool spells_nothing(std::string_view text) {
  constexpr std::size_t longest = 9;
  if (text.size() > longest) return false;
  return is_one_of(text, {"None", ".", "[]", "--"}) ||
         is_one_of(fold_case(text), {"na", "nan", "-nan", "n/a", "null", "#null!", "undefined"});
}

std::optional<std::string_view> sole_item(std::string_view text) {
  if (text.size() < 3 || text.front() != '[' || text.back() != ']') return std::nullopt;
  text = text.substr(1, text.size() - 2);
  const bool quoted =
      text.size() > 1 && (text[0] == '\'' || text[0] == '"') && text.find(text[0], 1) == text.size() - 1;
  if (quoted) text = text.substr(1, text.size() - 2);
  return text.find_first_of(quoted ? "[" : "[,") == std::string_view::npos ? std::optional(text) : std::nullopt;
}

std::string header_letters(std::string_view header) {
  std::string letters = fold_case(header);
  std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
  return letters;
}

bool naturally_before(std::string_view first, std::string_view second) {
  const auto padded = [](std::string_view text) {
    constexpr std::size_t width = 30;
    std::string key;
    while (!text.empty()) {
      const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
      if (digits > 0 && digits < width) key.append(width - digits, '0');
      key += text.substr(0, digits + 1);
      text.remove_prefix(std::min(digits + 1, text.size()));
    }
    return key;
  };
  return padded(first) < padded(second);
}

std::string value_key(std::string_view text) {
  if (const auto value = exact_value(text)) return fmt::format("{}", *value + 0.0);
  return fold_case(text);
}

bool same_value(std::string_view first, std::string_view second) {
  if (first == second) return true;
  const auto a = exact_value(first);
  const auto b = exact_value(second);
  // F is a truth value and f is not, but they are one key.
  return a && b ? a == b : fold_case(first) == fold_case(second);
}

bool is_comment_line(std::string_view line) {
  return (line.starts_with('#') && !line.starts_with("#N/A")) || line.starts_with('%') || line.starts_with("//") ||
         line.starts_with("```");
}

bool needs_formula_guard(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("' \t\r\n"), text.size()));
  if (text.empty()) return false;
  return text[0] == '=' || text[0] == '@' || ((text[0] == '+' || text[0] == '-') && !is_harmless_signed(text));
}

std::vector<std::string> split_commas(std::string_view list) {
  std::vector<std::string> pieces;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    pieces.push_back(tidy_text(list.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

std::string show_cell(std::string_view text) { return "'" + printable(text) + "'"; }

std::string show_list(std::span<const std::string> items) {
  constexpr std::size_t most = 30;
  std::string shown;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i) shown += (i > 0 ? ", " : "") + printable(items[i]);
  return items.size() > most ? fmt::format("{} and {} more", shown, items.size() - most) : shown;
}

std::string show_count(long count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<int> find_header(std::span<const std::string> headers, const HeaderIndex& index, std::string_view wanted,
                               std::string_view file) {
  const std::string exact = tidy_text(wanted);
  const auto alike = index.find(fold_case(exact));
  if (alike == index.end()) return std::nullopt;
  for (const bool ignore_case : {false, true}) {
    std::optional<int> found;
    for (const int i : alike->second) {
      if (!ignore_case && headers[i] != exact) continue;
      if (found) {
        throw Error(
            fmt::format("{}: both {} (column {}) and {} (column {}) could be the column {}\n"
                        "  hint: rename one of them",
                        file, show_cell(headers[*found]), *found + 1, show_cell(headers[i]), i + 1, show_cell(wanted)));
      }
      found = i;
    }
    if (found) return found;
  }
  return std::nullopt;
}

void refuse_absent_column(std::span<const std::string> headers, std::string_view wanted, std::string_view file,
                          std::string_view mend) {
  std::string message = fmt::format("{}: there is no column {}", file, show_cell(wanted));
  if (!headers.empty()) message += "\n  found: " + show_list(headers);
  const std::string folded = fold_case(std::string(wanted));
  const auto is_part = [&](const std::string& header) {
    return fold_case(header).starts_with(folded + ".") || fold_case(header).ends_with("." + folded);
  };
  if (const long parts = std::ranges::count_if(headers, is_part); parts > 2) {
    message += fmt::format(
        "\n  hint: {} columns are named like {}; if each is a subject's or a trial's, save them one below "
        "the other, with a row for each trial and a column for the subject",
        parts, show_cell(*std::ranges::find_if(headers, is_part)));
  } else if (const std::string* nearest = nearest_header(headers, wanted)) {
    message += fmt::format("\n  hint: did you mean {}?", show_cell(*nearest));
  }
  if (!mend.empty()) message += fmt::format("\n  hint: {}", mend);
  throw Error(message);
}

}  // namespace hunch
