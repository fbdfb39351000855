// Errors at run time: each names its row and its cause, and none arises in a branch that is not taken.
#include <cmath>
#include <string>
#include <vector>

#include "tests/reference/case.hpp"

namespace hunch::reference {
namespace {

/// The model is given three inputs: `slip`, which says which mistake a row makes, `y`, which is 1, and the missing
/// `gap`.
void check_slips(const std::string& text, Purpose purpose, const std::vector<std::string>& causes) {
  const auto columns = [](double slip) {
    return Columns{{0, 0, slip, 0}, {1, 1, 1, 1}, std::vector<double>(4, NAN), {0, 1, 2, 0}};
  };
  Case trial("input slip : real\ninput y : 0..2\ninput gap : real\n" + text, columns(0));
  CHECK(trial.run(purpose).failure == "");  // NOLINT(readability-container-size-empty): so that it is shown.
  for (std::size_t i = 0; i < causes.size(); ++i) {
    trial.take(columns(static_cast<double>(i + 1)));
    const Outcome outcome = trial.run(purpose);
    CAPTURE(i + 1);
    CHECK_THAT(outcome.failure, ContainsSubstring(causes[i]));
    CHECK(outcome.failed_row == 2);
  }
}

}  // namespace

TEST_CASE("NaN is never a readout, a condition or a memory") {
  check_slips(R"(
    let zero = y - 1
    let nan = zero / zero
    let three : real[0..2] = [1, nan, 2]
    memory q start 0 step if slip == 8 then nan else prev(q)
    readout r = if slip == 1 then nan else if slip == 2 then (if nan > 0 then 1 else 0)
      else if slip == 3 then argmax(three) else if slip == 4 then max(three) else if slip == 5 then min(1, nan)
      else if slip == 6 then softmax(three)[0] else if slip == 7 then known(nan)
      else if slip == 9 then prev(sqrt(-y)) else if slip == 10 then prev(nan > 0)
      else if slip == 11 then inf * zero else if slip == 12 then (-y) ^ 0.5 else q)",
              Purpose::readouts,
              {"look at 'zero / zero'", "'nan' is not a number", "'three' is not a number", "not a number",
               "not a number", "softmax", "'nan' is not a number", "not a number", "not a number",
               "'nan > 0' could not be computed on an earlier row", "not a number", "not a number"});
}

TEST_CASE("a response's distribution must be one, and must not be missing") {
  check_slips(R"(
    input r : 0..2
    response r ~ if slip == 1 then [0.5, 0.6, y - 1] else if slip == 2 then [1.5, -0.5 * y, 0]
      else if slip == 3 then stay(0, 2 * y) else if slip == 4 then normalize([0, 0, y - 1])
      else if slip == 5 then normalize([2, -y, 1]) else if slip == 6 then gaussian(1, -y)
      else if slip == 7 then gaussian(gap, 1) else if slip == 8 then walk(prev(y, 3), 0.5)
      else if slip == 9 then softmax([-inf, log(y - 1), -inf]) else if slip == 10 then gaussian(inf * y, 1)
      else if slip == 11 then stay(0, clamp(0.5, y, 0)) else uniform)",
              Purpose::gradient,
              {"it sums to 1.1", "it has the entry -0.5", "is 2, which is not a probability", "sum to 0",
               "negative weight -1", "standard deviation '-y' is -1", "missing, because 'gap' is",
               "because 'prev(y, 3)' is", "softmax", "is inf", "clamp"});
}

TEST_CASE("the observer fails even if nothing reads it") {
  check_slips(R"(
    let x = if slip == 5 then -1 else 0.5
    table habit -> 0..2 ~ dirichlet(1) rate (if slip == 6 then gap else if slip == 7 then -9 else 1)
      retain (if slip == 8 then gap else 1)
    let again = y
    state s : 0..2 start point(0)
      step if slip == 1 then stay(prev(s), gap) else if slip == 2 and prev(s) == 2 then 2 * uniform else point(prev(s))
    observe y ~ if slip == 3 then point(s) else uniform
    observe x ~ gamma(2, if slip == 4 then s else 1)
    observe again ~ habit
    readout r = time)",
              Purpose::readouts,
              {"the state 's' is missing, because 'gap' is", "it sums to 2", "impossible", "is 0", "impossible",
               "`rate` of 'habit' is missing", "a count of 'habit' has become -6", "`retain` of 'habit' is missing"});
}

}  // namespace hunch::reference
