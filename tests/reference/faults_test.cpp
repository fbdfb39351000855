// Errors at run time: each names its row and its cause, and none arises in a branch that is not taken.
#include <cmath>
#include <string>
#include <vector>

#include "compiler/emit/emit.hpp"
#include "tests/reference/case.hpp"

namespace hunch::reference {
namespace {

/// The model is given three inputs: `slip`, which says which mistake a row makes, `y`, which is 1, and the missing
/// `gap`. It may declare two more: a level, and a time that slips 1 and 2 make missing and long.
void check_slips(const std::string& text, Purpose purpose, const std::vector<std::string>& causes) {
  const auto columns = [](double slip) {
    return Columns{{0, 0, slip, 0},
                   {1, 1, 1, 1},
                   std::vector<double>(4, NAN),
                   {0, 1, 2, 0},
                   {1, 1,
                    slip == 1   ? NAN
                    : slip == 2 ? 9
                                : 1,
                    1}};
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

TEST_CASE("densities, pairs, computed levels and requirements fail where they are used") {
  check_slips(R"(
    input r : 0..2
    input t : real
    let v : real[0..2] = [1, 2, 3]
    let f(n: 0..2, k: 0..2) : real = if n == 0 and slip != 3 then v[k] else f(n - 1, k + (slip == 4))
    let w = if slip == 5 then -0.5 else 0.5
    require slip != 6
    response r, t ~ w * race([wald(1, if slip == 7 then 0 else 1) for k in 0..2], if slip == 8 then inf else 0)
      + (if slip == 9 then 0.6 else 1 - w) * (uniform, clamp(normal(f(2, y), 1), if slip == 10 then 5 else 0, 5))
      when slip != 11 or v[y / 2] > 0)",
              Purpose::gradient,
              {"when known(t) and known(r)", "the cell 9 is beyond", "'n - 1' is -1", "is 3, which is not the number",
               "the weight -0.5", "'require slip != 6' does not hold", "a bound must be positive", "is inf",
               "sum to 1.1", "5, is not below", "'y / 2' is 0.5"});
}

TEST_CASE("real states fail on bad evidence") {
  check_slips(R"(
    update unbounded
    state top : real start normal(0, 1)
    state x : real[0..2] start normal(0, 1) step diffuse(top - 3, if slip == 1 then gap else [if slip == 2 then inf else 0, 0, 0])
    let marks : real[0..2] = [0, 1, if slip == 3 then 0.5 else 1]
    observe marks ~ bernoulli(sigmoid(x)) when slip == 3 or slip == 4
    observe y ~ softmax([x[1], 0, if slip == 5 then x[1] else 0]) weight if slip == 6 then -1 else 1
    readout r = mean(belief(top)))",
              Purpose::readouts,
              {"the step of the state 'x' is missing", "the mean of the state 'x' is", "an entry of 'marks' is 0.5",
               "two children of the volatility parent 'top'", "'x' is in more than one level", "is -1"});
}

TEST_CASE("entries of real states that no row could update are refused") {
  const auto refuses = [](const std::string& text, const std::string& cause) {
    CHECK_THROWS_WITH(generate(checked("input y : bool\nstate x : real[bool] start normal(0, 1)" + text)),
                      ContainsSubstring(cause));
  };
  refuses(" step diffuse(-3, sum(prev(x)))", "mentions another of its entries");
  refuses("\nobserve y ~ softmax([x[true], -x[true]])", "more than one level");
  refuses("\nstate z : real start normal(0, 1) step diffuse(sum(x))", "several entries of 'x'");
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
