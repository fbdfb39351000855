// Any name in a model is safe in C++.
#include <fmt/format.h>

#include <cctype>
#include <set>
#include <sstream>
#include <string>

#include "compiler/emit/emit.hpp"
#include "compiler/emit/names.hpp"
#include "tests/reference/case.hpp"

namespace hunch::reference {
namespace {

bool is_in_word(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

/// The unqualified words that a model's C++ has, whatever the model calls its own things.
std::set<std::string> words_of(const std::string& source) {
  std::set<std::string> words;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#') || line.starts_with("HUNCH")) continue;
    const std::string code = " " + line.substr(0, line.find("//")) + " ";
    for (std::size_t at = 1, end = 1; at < code.size(); at = std::max(end, at + 1)) {
      for (end = at; is_in_word(code[end]);) ++end;
      const bool is_qualified = code[at - 1] == '.' || code[at - 1] == ':' || code[end] == ':';
      // What is declared is never called, but for an array that is indexed.
      if (end > at && !is_qualified && (code[end] == '<' || code[end] == '(')) words.insert(code.substr(at, end - at));
    }
  }
  return words;
}

/// Those that it calls and does not declare.
std::set<std::string> borrowed_words(const std::string& source) {
  std::set<std::string> words = words_of(source);
  std::erase_if(words, [&](const std::string& word) {
    const auto is_declared = [&](const char* after) { return source.find(" " + word + after) != std::string::npos; };
    return word.starts_with('_') || word.starts_with("HUNCH") || is_declared(" =") || is_declared(";") ||
           is_declared(",") || is_declared("{}");
  });
  return words;
}

}  // namespace

TEST_CASE("no name of the modeller's can hide one that generated code borrows") {
  std::set<std::string> words;
  for (int seed = 0; seed < 5 * model_families; ++seed) {
    const Generated generated = generate(checked(random_model(seed)));
    words.merge(borrowed_words(generated.code));
    words.merge(borrowed_words(generated.simulator));
  }
  CHECK(words.contains("where"));
  for (const std::string& word : words) CHECK(emit::Names().fresh(word, std::isupper(word[0]) != 0) != word);
}

TEST_CASE("keywords, macros and the generated code's own names work as names") {
  std::istringstream words(
      "int class template new this auto and_eq co_await NULL EOF errno linux unix assert INFINITY __LINE__ __cplusplus"
      " _Pragma HUNCH_ENTRY Real Setup RowData io data tape past site column block_rows sweeps episodes wants row sum "
      "where check "
      "prepare"
      " filter surprise dirichlet select value i j k _ __ a__b a_b A_B the_int int_2 τ tau é 名");
  std::string text = "input x : real\ninput y : 0..2\n", sum = "0";
  int count = 0;
  for (std::string word; words >> word; sum += " + " + word) {
    const std::array kinds{"param {0} in [0, 1] = 0.{1}\n", "memory {0} start 0.{1} step prev({0}) * x\n",
                           "readout {0} = sqrt(x + {1})\n"};
    text += fmt::format(fmt::runtime(kinds.at(count % kinds.size())), word, count + 1);
    ++count;
  }
  text += fmt::format(R"(
    domain goto = {{case, default, nullptr}}
    table static(void: goto) -> 0..2 ~ dirichlet(1)
    state switch : goto start uniform step stay(prev(switch), 0.8)
    observe y ~ static(switch)
    response y ~ softmax(forecast(y) * ({}) / 100)
    readout return = smoothed(switch)
    readout throw = bayesian_surprise(static) + bayesian_surprise(switch))",
                      sum);
  Case(text, {{0.3, 0.9, 0.5}, {0, 2, 2}}).check_against_reference();
}

}  // namespace hunch::reference
