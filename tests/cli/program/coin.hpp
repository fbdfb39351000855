// The smallest study: a coin, three tosses and one readout.
#pragma once

#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace hunch::test {

struct CoinStudy : Sandbox {
  CoinStudy() {
    write("coin.hunch", model);
    write("tosses.csv", "subject,toss\nann,1\nann,0\nann,1\n");
  }

  Outcome hunch(const std::vector<std::string>& words) { return run_hunch(*this, words); }
  Outcome run_coin() { return hunch({"run", "coin.hunch", "--data", "tosses.csv"}); }

  void check_right(const Outcome& outcome) const {
    INFO(outcome.err);
    CHECK(outcome.status == 0);
    CHECK(outcome.out == readouts);
  }

  const std::string model =
      "input toss : 0..1\n"
      "param rate in [0, 1] = 0.5\n"
      "memory value start 0.5 step prev(value) + rate * (toss - prev(value))\n"
      "response toss ~ bernoulli(0.1 + 0.8 * prev(value))\n"
      "readout expected = value\n";
  const std::string readouts = "model,subject,row,expected\ncoin,ann,1,0.75\ncoin,ann,2,0.375\ncoin,ann,3,0.6875\n";
};

}  // namespace hunch::test
