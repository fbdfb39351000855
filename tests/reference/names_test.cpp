// Any name in a model is safe in C++.
#include <fmt/format.h>

#include <cctype>
#include <set>
#include <sstream>
#include <string>

#include "compiler/emit/emit.hpp"
#include "compiler/emit/text.hpp"
#include "tests/reference/case.hpp"

namespace hunch::reference {
namespace {

bool is_in_word(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

/// The unqualified words in lower case that C++ code uses and does not declare. A declaration is told by its type.
std::set<std::string> borrowed_words(const std::string& source) {
  std::string code = "  ";
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line.starts_with('#') || line.starts_with("namespace") || line.starts_with("HUNCH")) continue;
    code += line.substr(0, line.find("//")) + " ";
  }
  const std::set<std::string> types{"Const", "Data", "Real", "Level", "DataLevel", "Flag",       "DataFlag",
                                    "int",   "bool", "void", "Sizes", "Footprint", "TableShape", "Estimate"};
  std::set<std::string> used, declared;
  std::string last;
  for (std::size_t at = 2, end = 2; at < code.size(); at = std::max(end, at + 1)) {
    for (end = at; is_in_word(code[end]);) ++end;
    if (end == at) continue;
    const std::string word = code.substr(at, end - at);
    const std::size_t before = code.find_last_not_of(' ', at - 1);
    const bool qualified =
        code.substr(at - 2, 2) == "[[" || code[at - 1] == '.' || code[at - 1] == ':' || code[end] == ':';
    const bool follows_type = before != std::string::npos && before + 1 < at &&
                              (code[before] == '>' || (is_in_word(code[before]) && types.contains(last)));
    if (!qualified && std::islower(word[0]) != 0) (follows_type ? declared : used).insert(word);
    last = word;
  }
  std::erase_if(used, [&](const std::string& word) { return declared.contains(word); });
  return used;
}

}  // namespace

TEST_CASE("no name of the modeller's can hide one that generated code borrows") {
  std::set<std::string> words;
  for (int seed = 0; seed < 5 * model_families; ++seed) {
    words.merge(borrowed_words(generate(checked(random_model(seed))).code));
  }
  CHECK(words.contains("mul_add"));
  for (const std::string& word : words) CHECK(emit::Names().fresh(word) != word);
}

TEST_CASE("keywords, macros and the generated code's own names work as names") {
  std::istringstream words(
      "int class template new this auto and_eq co_await NULL EOF errno linux unix assert INFINITY __LINE__ __cplusplus"
      " _Pragma HUNCH_ENTRY Real Setup Digest io digest tape running ahead block_rows fused sweeps waits wants row "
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
