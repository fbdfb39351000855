#include "compiler/emit/text.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>

namespace hunch::emit {
namespace {

constexpr std::size_t line_width = 120;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

/// Takes one character off UTF-8 text.
char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  char32_t character = lead < 0x80U ? lead : lead < 0xE0U ? lead & 0x1FU : lead < 0xF0U ? lead & 0x0FU : lead & 0x07U;
  for (; !text.empty() && continues_character(text.front()); text.remove_prefix(1)) {
    character = character << 6U | (static_cast<unsigned char>(text.front()) & 0x3FU);
  }
  return character;
}

/// The space at which to break a line: in its second half, the one inside the fewest brackets.
std::size_t break_within(std::string_view code, std::size_t room) {
  std::size_t best = std::string_view::npos;
  int depth = 0;
  int least = 0;
  for (std::size_t at = 0; at <= room; ++at) {
    // An angle bracket, unlike a comparison, follows no space.
    const bool is_attached = at > 0 && code[at - 1] != ' ' && code[at - 1] != '-';
    depth += code[at] == '(' ? 2 : code[at] == ')' ? -2 : 0;
    depth += !is_attached ? 0 : code[at] == '<' ? 20 : code[at] == '>' ? -20 : 0;
    if (code[at] != ' ' || at == 0) continue;
    const int cost = depth + (code[at - 1] == ',' || code[at - 1] == '=' ? 0 : 1);
    if (best == std::string_view::npos || best < room / 2 || cost <= least) {
      best = at;
      least = cost;
    }
  }
  return best != std::string_view::npos ? best : std::min(code.find(' '), code.size());
}

}  // namespace

void Text::line(std::string_view code) {
  for (std::size_t indent = indent_; !code.empty(); indent = indent_ + 4) {
    const std::size_t room = std::max(line_width - std::min(indent, line_width), line_width / 3);
    std::size_t end = code.size();
    if (end > room) end = break_within(code, room);
    text_.append(indent, ' ').append(code.substr(0, end)) += '\n';
    code.remove_prefix(std::min(end + 1, code.size()));
  }
}

void Text::comment(std::string_view text) {
  std::string safe = std::string(indent_, ' ') + "// ";
  while (!text.empty() && safe.size() < line_width - 3) {
    const std::string_view rest = text;
    const char32_t character = take_character(text);
    const bool turns_text =
        (character >= 0x2028 && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
    // A backslash, or the trigraph for one, would carry the comment onto the next line.
    if (character == U'\\' || (character == U'?' && safe.back() == '?')) {
      safe += '.';
    } else if (character < U' ' || (character >= 0x7F && character < 0xA0) || turns_text) {
      safe += ' ';
    } else {
      safe += rest.substr(0, rest.size() - text.size());
    }
  }
  safe.erase(safe.find_last_not_of(' ') + 1);
  text_ += safe + (text.empty() ? "\n" : "...\n");
}

void Text::blank() {
  if (!text_.ends_with("\n\n") && (indent_ == 0 || !text_.ends_with("{\n"))) text_ += '\n';
}

void Text::open(const std::string& head) {
  line(head.empty() ? "{" : head + " {");
  indent_ += 2;
}

void Text::close(std::string_view tail) {
  indent_ -= 2;
  line(tail);
}

void Text::lines(const std::vector<std::string>& statements) {
  std::string joined;
  for (const std::string& statement : statements) {
    if (!joined.empty() && indent_ + joined.size() + statement.size() >= line_width) line(std::exchange(joined, ""));
    joined += (joined.empty() ? "" : " ") + statement;
  }
  line(joined);
}

std::string identifier_like(std::string_view name) {
  constexpr std::array greek{"alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",    "eta",  "theta", "iota",
                             "kappa", "lambda", "mu",      "nu",    "xi",      "omicron", "pi",   "rho",   "sigma",
                             "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",     "omega"};
  constexpr std::size_t longest = 60;
  std::string plain;
  while (!name.empty() && plain.size() < longest) {
    const char32_t character = take_character(name);
    if (character >= U'A' && character <= U'Z') {
      plain += static_cast<char>(character - U'A' + U'a');
    } else if ((character >= U'a' && character <= U'z') || (character >= U'0' && character <= U'9')) {
      plain += static_cast<char>(character);
    } else if (character >= U'α' && character <= U'ω') {
      plain += greek.at(character - U'α');
    } else if (character >= 0x80U) {
      plain += fmt::format("u{:04x}", static_cast<unsigned>(character));
    } else if (!plain.empty() && plain.back() != '_') {
      plain += '_';
    }
  }
  if (plain.ends_with('_')) plain.pop_back();
  return plain.empty() || plain.front() <= '9' ? "x" + plain : plain;
}

std::string spell_number(double number) {
  if (std::isnan(number)) return "not_a_number";
  if (std::isinf(number)) return number > 0 ? "infinity" : "-infinity";
  const std::string digits = fmt::format("{}", number);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

}  // namespace hunch::emit
