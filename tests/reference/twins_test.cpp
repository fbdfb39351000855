// A let that calls itself means what writing it out would mean.
#include <fmt/format.h>

#include <cmath>
#include <string>

#include "tests/reference/case.hpp"

namespace hunch::reference {
namespace {

/// A let for each n from 1 to 4, in whose body {next} is the let for n + 1.
std::string unrolled(std::string_view name, std::string_view rest, std::string_view body, std::string_view last) {
  std::string text = fmt::format("let {}4{} = {}\n", name, rest, last);
  for (int n = 1; n < 4; ++n) {
    text += fmt::format("let {}{}{} = {}\n", name, n, rest,
                        fmt::format(fmt::runtime(body), fmt::arg("next", fmt::format("{}{}", name, n + 1))));
  }
  return text;
}

}  // namespace

TEST_CASE("a recursive model equals its unrolled twin, in value and in gradient") {
  // Cells of `plan` that no row uses leave the domain, are missing, or have infinite derivatives.
  const std::string recursive = R"(
    domain Act = {draw, stop}
    input twin : bool
    input full_n : 1..4
    input full_d : -1..1
    input gap : real
    input full_x : real
    input act : Act
    param cost in [0, 1] = 0.3
    param beta in [0, 5] = 1.7
    let value(q: real[Act]) = sum(softmax(beta * q) * q)
    let stake(d: real) = if d == 5 then gap else sqrt(beta * (d + 5)) * sigmoid(d * full_x)
    let plan(n: 1..4, d: -5..5) : real[Act] = if n == 4 then [-1, stake(d)]
      else [0.7 * value(plan(n + 1, d + 1)) + 0.3 * value(plan(n + 1, d - 1)) - cost, stake(d)]
    let settle(n: 1..4, y: real) : real = if n == 4 then y
      else settle(n + 1, y * cost) * sigmoid(settle(n + 1, y * cost)) - settle(n + 1, y + beta)
    let recursed = plan(full_n, 1 * full_d) + [0, settle(full_n, full_x)]
    let by_hand = [plan1(full_d) + [0, settle1(full_x)], plan2(full_d) + [0, settle2(full_x)],
                   plan3(full_d) + [0, settle3(full_x)], plan4(full_d) + [0, settle4(full_x)]][full_n]
    response act ~ softmax(if twin then by_hand else recursed)
  )";
  Case trial(
      recursive +
          unrolled("plan", "(d: real) : real[Act]",
                   "[0.7 * value({next}(d + 1)) + 0.3 * value({next}(d - 1)) - cost, stake(d)]", "[-1, stake(d)]") +
          unrolled("settle", "(y: real)", "{next}(y * cost) * sigmoid({next}(y * cost)) - {next}(y + beta)", "y"),
      {{0}});
  trial.rows = random_rows(trial.model, random_marks(trial.model, 40, 0), 1);
  trial.rows.columns[3].assign(40, NAN);
  const auto gradient = [&](double twin) {
    trial.rows.columns[0].assign(40, twin);
    const Outcome outcome = trial.run(Purpose::gradient);
    REQUIRE(outcome.failure == "");  // NOLINT(readability-container-size-empty): so that it is shown.
    return outcome.numbers;
  };
  const std::vector<double> recursed = gradient(0), by_hand = gradient(1);
  for (std::size_t i = 0; i < 3; ++i) {
    CHECK(std::abs(by_hand.at(i)) > 0.1);
    CHECK_THAT(recursed.at(i), WithinRel(by_hand[i], 1e-12));
  }
}

}  // namespace hunch::reference
