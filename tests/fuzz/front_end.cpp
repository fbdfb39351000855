// Model files: any text is refused with a message, or else becomes C++.
#include <pthread.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <random>

#include "compiler/check/load.hpp"
#include "compiler/check/resolve/difference.hpp"
#include "compiler/check/typing/checker.hpp"
#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/emit/emit.hpp"
#include "compiler/syntax/text.hpp"

namespace {

void* compile_text(void* text) {
  try {
    for (const hunch::typed::Model& model : hunch::load_models_from_text({"fuzz", *static_cast<std::string*>(text)})) {
      if (!hunch::difference(model, model).ends_with("They declare the same.\n")) std::abort();
      if (hunch::generate(model).code.empty()) std::abort();
    }
  } catch (const hunch::ModelError& error) {
    if (error.diagnostics->empty()) std::abort();
  }
  return nullptr;
}

/// In these, $ is any name that the text declares, and @ any built-in function.
constexpr std::array operands{"$",
                              "$",
                              "@($)",
                              "@($, $)",
                              "prev($)",
                              "$($)",
                              "$[$]",
                              "($ * $)",
                              "($ - $)",
                              "($ == $)",
                              "($, $)",
                              "[$, $]",
                              "0",
                              "1",
                              "inf",
                              "missing",
                              "uniform",
                              "time",
                              "forecast($ given $)",
                              "$($ - 1, $)",
                              "($ * @($, $) + $ * @($, $))",
                              "shifted(@($, $), $)",
                              "sum([k * $ for k in 0..2])",
                              "(if known($) then $ else $)",
                              "(if time > 1 then prev($) else $)"};
constexpr std::array declarations{"readout z = $",
                                  "readout z1 = @($)",
                                  "readout z2 = prev(@($), 2)",
                                  "summary z3 = total(@($))",
                                  "let z4 = $ == $",
                                  "memory z5 start $ step $",
                                  "state z6 : bool ~ bernoulli($)",
                                  "input z7 : bool ~ bernoulli($)",
                                  "state z8 : bool start uniform step stay(prev(z8), $)",
                                  "table z9(bool) -> bool ~ dirichlet(1) rate $",
                                  "param z10 = 0.5",
                                  "observe $ ~ $($)",
                                  "observe $ ~ stay($, 0.8) when known($)",
                                  "observe $ ~ normal($, 1)",
                                  "response $ ~ forecast($)",
                                  "response $ ~ stay($, 0.8)",
                                  "observe $ ~ bernoulli(sigmoid($)) weight $",
                                  "response $, $ ~ wiener($, $, 0.5, $)",
                                  "response $ ~ normal($, 1) leaks",
                                  "state z11 : real[bool] start normal(0, 1) step diffuse($, $)",
                                  "let z12(n: 0..2, x: real) : real = if n == 0 then $ else z12(n - 1, $)",
                                  "input z13 : real = $",
                                  "require $ > 0",
                                  "update enhanced",
                                  "episodes of 2",
                                  "estimate $ each row",
                                  "estimate $ each subject"};

/// Replaces an operand or adds a declaration. Changes of bytes alone seldom get past the checker.
void mutate_words(std::string& text, std::minstd_rand& random) {
  const auto any_of = [&](const auto& items) { return *std::next(items.begin(), random() % items.size()); };
  std::vector<std::string> names = {"time"};
  std::vector<std::string_view> words = {"time"};
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view word = hunch::syntax::first_word(rest);
    rest.remove_prefix(std::max<std::size_t>(word.size(), 1));
    if (word.empty()) continue;
    if (std::ranges::count(hunch::syntax::declaration_words, words.back()) > 0) names.emplace_back(word);
    words.push_back(word);
  }
  const bool adds = words.size() == 1 || random() % 3 == 0;
  std::string filled;
  for (const char sign : std::string_view(adds ? any_of(declarations) : any_of(operands))) {
    filled += sign == '$'   ? any_of(names)
              : sign == '@' ? std::string(any_of(hunch::check::builtins()).first)
                            : std::string(1, sign);
  }
  if (adds) {
    text += "\n" + filled;
  } else {
    const std::string_view word = words[1 + random() % (words.size() - 1)];
    text.replace(word.data() - text.data(), word.size(), filled);
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 3 == 0) return LLVMFuzzerMutate(data, size, most);
  std::string text(data, data + size);
  mutate_words(text, random);
  text.resize(std::min(text.size(), most));
  std::ranges::copy(text, data);
  return text.size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string text(data, data + size);
  // An import may name no file outside the working folder.
  if (text.find("import") != std::string::npos && text.find('/') != std::string::npos) return 0;
  // The compiler needs the large stack that `hunch` gives it.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{256} << 20U);
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, compile_text, &text) != 0) std::abort();
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return 0;
}
// NOLINTEND(readability-identifier-naming)
