#include "compiler/emit/text.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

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

bool is_reserved(const std::string& name) {
  constexpr std::string_view reserved =
      // C++, and its macros in lower case.
      " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
      " compl concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype"
      " default delete do double dynamic_cast else enum explicit export extern false float for friend goto if import"
      " inline int long module mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected"
      " public register reinterpret_cast requires return short signed sizeof static static_assert static_cast struct"
      " switch template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual"
      " void volatile wchar_t while xor xor_eq assert errno i386 linux unix stdin stdout stderr"
      // What generated code calls, and its own names.
      " abs above add_product all any as_level below binary_exponent binary_scale cap digamma digit exp floor "
      "gamma_terms"
      " infinity is_finite is_nan lgamma lgamma_divergence log log1p log_sigmoid logit max min mul_add not_a_number"
      " number pair pick pow probability round select sigmoid sqrt square value variable wants xlogy"
      " for_loglik for_gradient for_summaries for_readouts for_predictions for_simulate for_scores for_responses"
      " io digest tape running set_constants prepare digest_row begin_episode row backward late summarise"
      " sweeps waits ahead block_rows shared in_registers fused exp_in_place log_in_place sigmoid_in_place ";
  return reserved.find(" " + name + " ") != std::string_view::npos;
}

/// In lower case, so that it is never a type or one of the usual macros.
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

}  // namespace

void Text::line(std::string_view code) {
  for (std::size_t indent = indent_; !code.empty(); indent = indent_ + 4) {
    const std::size_t room = std::max(line_width - std::min(indent, line_width), line_width / 3);
    std::size_t end = code.size();
    if (end > room) {
      const std::size_t comma = code.rfind(", ", room - 1);
      end = comma != std::string_view::npos && comma > room / 2 ? comma + 1 : code.rfind(' ', room);
      if (end == std::string_view::npos) end = std::min(code.find(' '), code.size());
    }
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

void Text::otherwise() {
  indent_ -= 2;
  open("} else");
}

std::string Names::fresh(std::string_view wanted) {
  std::string base = identifier_like(wanted);
  if (is_reserved(base)) base = "the_" + base;
  std::string name = base;
  int& repeats = repeats_[base];
  while (!taken_.insert(name).second) name = fmt::format("{}_{}", base, ++repeats + 1);
  return name;
}

std::string spell_number(double number) {
  if (std::isnan(number)) return "not_a_number";
  if (std::isinf(number)) return number > 0 ? "infinity" : "-infinity";
  const std::string digits = fmt::format("{}", number);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

}  // namespace hunch::emit
