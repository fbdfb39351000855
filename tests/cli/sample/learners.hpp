// A learner, and studies of it that are simulated apart from hunch.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runtime/data/table/table.hpp"
#include "runtime/kernel/random.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace hunch::test {

struct Design {
  int subjects = 8, rows = 30, sessions = 1;
  bool effect = false, common_beta = false;
};

struct Learners : Sandbox {
  /// By the name of a column of the draws.
  std::map<std::string, double> truth;

  Learners() {
    write("learner.hunch", R"(
      input choice : 0..1
      input reward : 0..1
      param alpha in [0, 1] = 0.3
      param beta in [0, 10] = 3
      memory value : real[0..1] start 0.5 step prev(value) + alpha * point(choice) * (reward - prev(value))
      response choice ~ softmax(beta * prev(value)))");
  }

  /// Draws the group from the priors that the manual states, and writes `trials.csv`.
  void simulate(const Design& design, std::uint64_t seed) {
    kernel::Stream random(seed, 0, 0);
    truth.clear();
    const auto drawn = [&](const std::string& row, double sd, bool positive = false) {
      const double value = sd * random.normal();
      return truth.try_emplace(row, positive ? std::abs(value) : value).first->second;
    };
    std::string text = "subject,group,age,session,choice,reward\n";
    for (int s = 0; s < design.subjects; ++s) {
      const std::map<std::string, double> own{{"alpha", random.normal()}, {"beta", random.normal()}};
      for (int session = 0; session < design.sessions; ++session) {
        const auto value_of = [&](const std::string& name, double upper) {
          double z = drawn(name + ".mean", 1.5);
          if (name == "beta" && design.common_beta) return upper / (1 + std::exp(-z));
          z += drawn(name + ".sd", 1, true) * own.at(name);
          if (design.effect) z += drawn(name + ".group", 1) * (s % 2 - 0.5);
          if (design.sessions > 1) {
            z += drawn(name + ".session", 1) * (session - 0.5);
            const double sd = drawn(name + ".sd_within", 1, true);
            z += sd * random.normal();
          }
          const std::string where = design.sessions > 1 ? fmt::format("s{},{}", s, session) : fmt::format("s{}", s);
          return truth[fmt::format("{}[{}]", name, where)] = upper / (1 + std::exp(-z));
        };
        const double alpha = value_of("alpha", 1), beta = value_of("beta", 10);
        std::vector values{0.5, 0.5};
        for (int row = 0; row < design.rows; ++row) {
          const int choice = random.uniform() < 1 / (1 + std::exp(beta * (values[0] - values[1]))) ? 1 : 0;
          const int reward = random.uniform() < (choice == row / 10 % 2 ? 0.8 : 0.2) ? 1 : 0;
          values[choice] += alpha * (reward - values[choice]);
          text += fmt::format("s{},{},{},{},{},{}\n", s, "ab"[s % 2], 20 + s * s, session, choice, reward);
        }
      }
    }
    write("trials.csv", text);
  }

  Outcome sample(std::vector<std::string> words) {
    words.insert(words.begin(), {"sample", "learner.hunch", "--data", "trials.csv"});
    return run_hunch(*this, words);
  }

  /// Gives standard output.
  std::string succeed(const std::vector<std::string>& words) {
    const Outcome outcome = sample(words);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
  }

  [[nodiscard]] TextTable table(const std::string& name) const { return parse_table(read(name), name); }
};

}  // namespace hunch::test
