// The same generated text, under other compilers and on other processors.
#include <sstream>

#include "runtime/model/cpu.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace hunch::test {
namespace {

using Words = std::vector<std::string>;

constexpr int parameters = 3;
const Words variants{"finite", "continuous", "refitted"};
constexpr const char* models = R"(
  input outcome : 0..1
  input choice : 0..1
  param a in [0, 1] = 0.5
  param b in [0, 1] = 0.5
  param c in [0, 1] = 0.5

  model finite {
    state rate : 1..9 start uniform step stay(prev(rate), a)
    observe outcome ~ bernoulli(rate / 10)
    table habit -> 0..1 ~ dirichlet(1) retain b
    observe choice ~ habit
    input rating : 0..1
    response rating ~ softmax(c * (bayesian_surprise(habit) + bayesian_surprise(rate)) * forecast(outcome))
  }
  model continuous {
    state volatility : real start normal(0, 1) step diffuse(a - 6)
    state tendency : real start normal(0, 1) step diffuse(volatility + b - 3)
    observe outcome ~ bernoulli(sigmoid(tendency))
    response choice ~ bernoulli(sigmoid(c * mean(belief(tendency))))
  }
  model refitted {
    table emit(bool) -> 0..1 = [[0.4, 0.6], [0.7, 0.3]]
    state regime : bool start uniform step stay(prev(regime), 0.9)
    observe outcome ~ emit(regime)
    estimate emit each row pseudocount 1
    response choice ~ bernoulli(sigmoid(a + b * belief(regime)[true] - c * predictive_surprise()))
  })";

std::string output_of(Sandbox& sandbox, const Words& words) {
  const Outcome outcome = sandbox.run(words);
  INFO(words.at(0) << (outcome.status == 127 ? " is not installed\n" : "\n") << outcome.err.substr(0, 4000));
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

/// The log likelihoods and gradients of every variant.
std::vector<double> results_with(const Words& compiler, Words runner = {}) {
  Sandbox sandbox;
  sandbox.write("all.hunch", models);
  output_of(sandbox, {HUNCH_PROGRAM, "compile", "all.hunch"});
  runner.insert(runner.end(), {"./driver", std::to_string(parameters)});
  std::vector<double> numbers;
  for (const std::string& variant : variants) {
    Words words = compiler;
    words.insert(words.end(),
                 {"-std=c++20", "-O2", "-ffp-contract=off", "-fno-math-errno", "-I", HUNCH_SOURCE_DIR,
                  "-DHUNCH_PURPOSE=gradient", variant == "refitted" ? "-DHUNCH_LANES=one" : "-DHUNCH_LANES=points",
                  variant + ".cpp", std::string(HUNCH_SOURCE_DIR) + "/tests/compiler/portability/driver/driver.cpp",
                  "-o", "driver"});
    output_of(sandbox, words);
    std::istringstream lines(output_of(sandbox, runner));
    for (double number = 0; lines >> number;) numbers.push_back(number);
  }
  REQUIRE(numbers.size() == variants.size() * 5 * (1 + parameters));
  return numbers;
}

void check_against_native(const std::vector<double>& numbers) {
  static const std::vector<double> native = results_with({"g++", "-march=native"});
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    INFO("number " << i);
    CHECK_THAT(numbers[i], WithinRel(native[i], 1e-11) || WithinAbs(native[i], 1e-11));
  }
}

TEST_CASE("clang++ gives the same results") { check_against_native(results_with({"clang++", "-march=native"})); }

#if defined(__x86_64__)
TEST_CASE("plain x86-64 gives the same results") { check_against_native(results_with({"g++", "-march=x86-64"})); }

TEST_CASE("AVX2 gives the same results") {
  const Words runner = has_cpu_features("avx2") ? Words{} : Words{"qemu-x86_64", "-cpu", "max"};
  check_against_native(results_with({"g++", "-march=x86-64-v3"}, runner));
}

TEST_CASE("aarch64 gives the same results") {
  check_against_native(results_with({"aarch64-linux-gnu-g++", "-static"}, {"qemu-aarch64"}));
}

TEST_CASE("an older processor is never served this one's build, nor runs code that it cannot") {
  Sandbox sandbox;
  sandbox.write("m.hunch", "input x : real\nreadout y = exp(x)\n");
  sandbox.write("x.csv", "x\n0\n");
  // The emulator starts the compiler on the real processor, so it has to be told what "native" is.
  sandbox.write("compiler", "#!/bin/sh\nexec g++ \"$@\" $TOLD\n");
  std::filesystem::permissions(sandbox.path("compiler"), std::filesystem::perms::owner_all);
  sandbox.environment = {{"HUNCH_CACHE", sandbox.path("cache")}, {"HUNCH_CXX", sandbox.path("compiler")}};
  const Words here{HUNCH_PROGRAM, "run", "m.hunch", "--data", "x.csv"};
  Words older{"qemu-x86_64", "-cpu", "Nehalem"};
  older.insert(older.end(), here.begin(), here.end());

  const std::string expected = output_of(sandbox, here);
  sandbox.environment["TOLD"] = "-march=nehalem";
  CHECK(output_of(sandbox, older) == expected);
  CHECK_THAT(run_hunch(sandbox, {"cache"}).out, ContainsSubstring("files   2\n"));

  sandbox.environment["TOLD"] = "";
  sandbox.environment["HUNCH_CPU"] = "x86-64-v3";
  const Outcome refused = sandbox.run(older);
  CHECK(refused.status == 1);
  CHECK_THAT(refused.err, ContainsSubstring("compiled for avx2, which this processor lacks"));
}
#endif

}  // namespace
}  // namespace hunch::test
