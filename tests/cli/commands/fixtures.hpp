// The few models that the tests of the commands share, since each takes a second or two to compile.
#pragma once

#include <string>

#include "tests/support/catch.hpp"
#include "tests/support/console.hpp"

namespace hunch::test {

inline auto says(const std::string& text) { return ContainsSubstring(text); }

/// With `bandit.hunch`, and `design.csv`: subjects ann, bob and cy, of 120 rows each.
struct Bandit : Console {
  Bandit() {
    write("bandit.hunch", R"(
      domain Arm = {left: 1, right: 2}
      input better : Arm
      input choice : Arm
      input reward : 0..1 ~ bernoulli(if choice == better then 0.85 else 0.15)

      model learner {
        param alpha in [0.05, 0.8] = 0.5
        param beta in [3, 10] = 4
        memory value : real[Arm] start 0 step prev(value) + alpha * point(choice) * (reward - prev(value))
        response choice ~ softmax(beta * prev(value))
        readout q = value
        summary earned = total(reward)
      }

      model biased {
        param bias in [0.1, 0.9] = 0.25
        response choice ~ bernoulli(bias)
        readout favourite = argmax([if a == right then bias else 1 - bias for a in Arm])
      })");
    std::string design = "subject,group,better\n";
    for (const char* const subject : {"ann,a,", "bob,b,", "cy,a,"}) {
      for (int row = 0; row < 120; ++row) design += subject + std::string(row / 20 % 2 == 0 ? "left\n" : "right\n");
    }
    write("design.csv", design);
  }
};

}  // namespace hunch::test
