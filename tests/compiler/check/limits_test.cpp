// At each limit a model passes, and just past it the error names the limit.
#include <pthread.h>

#include <functional>

#include "tests/compiler/check/support.hpp"
#include "tests/support/program.hpp"

namespace hunch::test {
namespace {

/// With as much stack as `hunch` gives its compiler.
std::string errors_on_large_stack(std::string text) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{256} << 20U);
  const auto replace_by_errors = [](void* context) -> void* {
    auto& shared = *static_cast<std::string*>(context);
    shared = errors_in(shared);
    return nullptr;
  };
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, replace_by_errors, &text) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return text;
}

/// In the pattern, {0} counts from 1 and {1} from 0.
std::string repeated(const std::string& pattern, int times) {
  std::string text;
  for (int i = 1; i <= times; ++i) text += fmt::format(fmt::runtime(pattern), i, i - 1);
  return text;
}

void check_limit(int most, const std::string& name, const std::function<std::string(int)>& model) {
  INFO(name);
  CHECK(errors_on_large_stack(model(most)).substr(0, 500).empty());
  const std::string refusal = errors_on_large_stack(model(most + 1));
  CHECK_THAT(refusal, ContainsSubstring("error[limit]") && ContainsSubstring("limit of " + name));
}

}  // namespace

TEST_CASE("the limits on text") {
  check_limit(1 << 20, "1 MB", [](int n) { return std::string(n, '#'); });
  check_limit(200, "200 bytes", [](int n) { return "let " + std::string(n, 'a') + " = 1"; });
  check_limit(1000, "1000 models", [](int n) { return repeated("model m{0} {{}}\n", n); });
  for (const auto& pair : {std::pair("(", ")"), {"-", ""}, {"exp(", ")"}, {"1 ^ ", ""}, {"if true then 1 else ", ""}}) {
    check_limit(100, "100 levels",
                [&](int n) { return "let x = " + repeated(pair.first, n) + "1" + repeated(pair.second, n); });
  }
}

TEST_CASE("the limits on domains and cells") {
  check_limit(10000, "10,000", [](int n) { return fmt::format("domain D = 1..{}", n); });
  check_limit(10000, "10,000", [](int n) { return fmt::format("domain D = grid(0, 1, {})", n); });
  check_limit(100, "10,000", [](int n) { return fmt::format("domain D = 1..100 * 1..{}", n); });
  check_limit(100, "1,000,000", [](int n) { return repeated("domain D{0} = {0}0001..{0}9999\n", n); });
  check_limit(1024, "2^20",
              [](int n) { return fmt::format("state a : 1..1024 start uniform state b : 1..{} start uniform", n); });
  check_limit(4096, "2^24", [](int n) { return fmt::format("table t(1..4096) -> 1..{} = uniform", n); });
  check_limit(4096, "2^24", [](int n) {
    return fmt::format("param p = 0.5 state a : 1..{} start uniform step stay(prev(a), p)", n);
  });
  check_limit(4096, "2^24", [](int n) {
    return fmt::format("let f(a: real) = sum([a * b for b in 1..4096]) let x = sum([f(a) for a in 1..{}])", n);
  });
  check_limit(100, "100,000 columns", [](int n) { return fmt::format("input v : real[1..1000][1..{}]", n); });
  check_limit(10000, "10,000 rows", [](int n) { return fmt::format("let x = prev(time, {})", n); });
  check_limit(200, "200 states", [](int n) { return repeated("state s{0} : bool ~ uniform\n", n); });
  check_limit(1000, "1000 states, observations", [](int n) { return repeated("input x{0} : bool ~ uniform\n", n); });
}

TEST_CASE("the limits on chains and on written-out lets") {
  check_limit(2998, "3000 operations", [](int n) { return "let x = 1" + repeated(" + 1", n); });
  check_limit(2999, "3000 operations", [](int n) { return "let a0 = 1\n" + repeated("let a{0} = a{1}\n", n); });
  check_limit(1499, "3000 operations",
              [](int n) { return repeated("let a{1} = a{0}\n", n) + fmt::format("let a{} = 1", n); });
  check_limit(1499, "3000 operations",
              [](int n) { return "let a0 = time\n" + repeated("let a{0} = prev(a{1})\n", n); });
  check_limit(14, "100,000 operations", [](int n) {
    return "let f0(x: real) = x\n" + repeated("let f{0}(x: real) = f{1}(x) + f{1}(x)\n", n) +
           fmt::format("let y = f{}(time)", n);
  });
}

TEST_CASE("what is shared or retried takes no exponential time") {
  CHECK(errors_in("let a0 = 1\n" + repeated("let a{0} = a{1} * a{1}\n", 200) + "param p = a200").empty());
  const std::string retried = repeated("sum(uniform * ", 90) + "1" + repeated(" + v)", 90);
  CHECK(errors_on_large_stack("input v : real[bool] let x = " + retried).empty());
}

TEST_CASE("the limit on imports") {
  const Sandbox sandbox;
  for (int i = 0; i <= 100; ++i) sandbox.write(fmt::format("{}.hunch", i), fmt::format("import \"{}.hunch\"", i + 1));
  sandbox.write("101.hunch", "");
  CHECK(load_models(sandbox.path("1.hunch").string()).front().sources.size() == 101);
  CHECK_THROWS_WITH(load_models(sandbox.path("0.hunch").string()), ContainsSubstring("100 levels of imports"));
}

TEST_CASE("a flood of errors is cut short") {
  const std::string errors = errors_in(repeated("let a{0} = b{0}\n", 60));
  CHECK(pieces(errors, "error[").size() == 51);
  CHECK(errors.ends_with("stopped after 50 errors"));
}

}  // namespace hunch::test
