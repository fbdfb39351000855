// The forms in which options may be written, and what --threads limits.
#include <sched.h>

#include "tests/cli/program/coin.hpp"
#include "tests/support/console.hpp"

namespace hunch::test {
namespace {

TEST_CASE_METHOD(CoinStudy, "options and models come in any order, and values in any form") {
  write("first.csv", "subject,toss\nann,1\n");
  write("[a,b]", "subject,toss\nann,0\nann,1\n");
  write("-odd.hunch", model + "model coin {}\n");
  for (const char* const line : {
           "run --data first.csv [a,b] coin.hunch",
           "run --data=first.csv coin.hunch [a,b]",
           "run --data first.csv --seed 2 coin.hunch --data=[a,b]",
           "run --data tosses.csv -- -odd.hunch",
           "run coin.hunch --data tosses.csv --missing -999 --missing -x --missing=--seed -o-",
           "run coin.hunch --data tosses.csv -o - --set=rate=0.5",
       }) {
    CAPTURE(line);
    check_right(hunch(split_text(line, ' ')));
  }
}

TEST_CASE_METHOD(CoinStudy, "a slip in the options is named") {
  for (const auto& [line, message] : std::map<std::string, std::string>{
           {"run --dat a --seed", "run has no option --dat; did you mean --data?"},
           {"run --data a -5 --summary=1", "run has no option -5"},
           {"run ---data", "run has no option ---data"},
           {"run --seed", "--seed needs a value: --seed N"},
           {"run --seed= 1", "--seed needs a value: --seed N"},
           {"run --seed -o a.csv", "--seed needs a value: --seed N"},
           {"run --seed -- 1", "--seed needs a value: --seed N"},
           {"run -o", "-o needs a value: -o FILE"},
           {"run --summary=true", "--summary takes no value"},
           {"run --summary=", "--summary takes no value"},
           {"run -o a.csv --output b.csv", "--output is given twice"},
           {"doctor now", "'now' belongs to no option"},
       }) {
    CAPTURE(line);
    const Outcome outcome = hunch(split_text(line, ' '));
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, ContainsSubstring("error: " + message));
  }
}

TEST_CASE_METHOD(CoinStudy, "on one thread or one core, one compiler runs at a time") {
  write("two.hunch", model + "model first {}\nmodel second { readout other = 1 - value }\n");
  write("compiler", "#!/bin/sh\nmkdir busy || touch crowded\ng++ \"$@\" -O0\nstatus=$?\nrmdir busy\nexit $status\n");
  std::filesystem::permissions(path("compiler"), std::filesystem::perms::owner_all);
  environment = {{"HUNCH_CACHE", path("cache")}, {"HUNCH_CXX", path("compiler")}};
  Texts words{HUNCH_PROGRAM, "run", "two.hunch", "--data", "tosses.csv"};
  SECTION("--threads") { words.emplace_back("--threads=1"); }
  SECTION("affinity") { words.insert(words.begin(), {"taskset", "-c", std::to_string(sched_getcpu())}); }
  CHECK(run(words).status == 0);
  CHECK_FALSE(std::filesystem::exists(path("crowded")));
}

}  // namespace
}  // namespace hunch::test
