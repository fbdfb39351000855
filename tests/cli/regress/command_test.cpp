// `hunch regress`, as a user types it.
#include <fmt/format.h>

#include <algorithm>

#include "tests/cli/regress/noise.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/console.hpp"

namespace hunch::test {
namespace {

std::string npy_of(const Numbers& values, const std::string& shape) {
  const std::string header =
      fmt::format("{:117}\n", "{'descr': '<f8', 'fortran_order': False, 'shape': (" + shape + "), }");
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + header +
         std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
}

double log_bayes_factor(double n, double q, double r) {
  return ((n - q - 2) * std::log(1 + n) - (n - q - 1) * std::log(1 + n * (1 - r * r))) / 2;
}

struct SmallStudy : Console {
  SmallStudy() {
    write("m.hunch", R"(
      domain Size = {small: 1, middling: 2, large: 10}
      input x : real
      readout now = x
      readout before = prev(x)
      readout size = if x < 2 then Size.small else if x < 5 then Size.middling else Size.large
      readout inverse = 1 / (x - 9))");
    write("ann.csv",
          "x,bad,side,right,a,b\n1,0,l,0,2,1\n4,,r,1,3,0\n9,TRUE,l,0,99,5\n2,0,r,1,1,\n7,0,l,0,8,2\n3,0,r,1,5,7\n5,0,l,"
          "0,4,1\n");
  }

  const std::string call = "regress m.hunch --data ann.csv --exclude bad ";
};

TEST_CASE_METHOD(SmallStudy, "excluded rows teach the observer, and a missing readout drops its row for all") {
  const Printed result = table(call + "--signals a:b --readout now,before,size");
  CHECK(result.headers == Texts{"model", "readout", "subject", "signal", "n_rows", "log_bayes_factor", "slope"});
  CHECK(result.numbers("n_rows") == Numbers{5, 4, 5, 4, 5, 4});
  const Numbers a{3, 1, 8, 5, 4};
  const Numbers slopes = result.where("signal", "a").numbers("slope");
  CHECK_THAT(slopes[0], WithinAbs(correlation_of({4, 2, 7, 3, 5}, a), 1e-12));
  CHECK_THAT(slopes[1], WithinAbs(correlation_of({1, 9, 2, 7, 3}, a), 1e-12));
  CHECK_THAT(slopes[2], WithinAbs(correlation_of({2, 2, 10, 2, 10}, a), 1e-12));
  CHECK_THAT(result.numbers("log_bayes_factor")[0], WithinAbs(log_bayes_factor(5, 0, slopes[0]), 1e-12));
  CHECK(table(call + "--signals a --readout now").numbers("n_rows") == Numbers{6});
  CHECK_THAT(type(call + "--signals a --readout now").err, ContainsSubstring("regressed 6 of 7 rows; 1 excluded\n"));
  CHECK_THAT(type(call + "--signals a:b --readout now").err,
             ContainsSubstring("regressed up to 6 of 7 rows; 1 excluded; 1 missing signal value left out"));
}

TEST_CASE_METHOD(SmallStudy, "a covariate may be numbers or labels, and counts once") {
  const Numbers x{1, 4, 2, 7, 3, 5}, y{2, 3, 1, 8, 5, 4}, z{0, 1, 1, 0, 1, 0};
  const double xz = correlation_of(x, z), yz = correlation_of(y, z);
  const double r = (correlation_of(x, y) - xz * yz) / std::sqrt((1 - xz * xz) * (1 - yz * yz));
  const std::string covariates = GENERATE("right", "side", "side,right");
  const Outcome outcome = type(call + "--signals a --readout now --nuisance " + covariates);
  CHECK_THAT(Printed(outcome.out).numbers("log_bayes_factor").at(0), WithinAbs(log_bayes_factor(6, 1, r), 1e-12));
  CHECK((outcome.err.find("follows from the others") != std::string::npos) == (covariates == "side,right"));
}

TEST_CASE_METHOD(SmallStudy, "arrays give what columns give, and are recorded") {
  write("ann.npy", npy_of({2, 1, 3, 0, 99, 5, 1, NAN, 8, 2, 5, 7, 4, 1}, "7, 2"));
  output(call + "--signal-file ann.npy -o out.csv");
  CHECK(Printed(read("out.csv")).texts("log_bayes_factor") == table(call + "--signals a:b").texts("log_bayes_factor"));
  CHECK_THAT(read("out.csv.record.json"), ContainsSubstring("ann.npy"));
}

TEST_CASE_METHOD(SmallStudy, "regress refuses what it would have to guess at") {
  write("bob.npy", npy_of(Numbers(7), "7,"));
  write("turned/ann.npy", npy_of(Numbers(14), "2, 7"));
  write("flat/ann.npy", npy_of(Numbers(7), "7,"));
  const auto [status, options, message] = GENERATE(Catch::Generators::table<int, std::string, std::string>({
      {2, "--readout now", "either --signals"},
      {2, "--signals a:b --readout then", "no model has a readout 'then'"},
      {2, "--signals a:b --family f=m", "add --group"},
      {2, "--signals a:b --group --family f=now", "'m.before' is in no family"},
      {2, "--signals a:b --group --family null=m", "called 'null'"},
      {1, "--signals b:a", "write --signals a:b"},
      {1, "--signals a:c", "the last column of signals"},
      {1, "--signals side:a", "ann.csv:2"},
      {1, "--signals a --exclude x", "ann.csv:3: '4' in column 'x' is neither true nor false"},
      {1, "--signal-file bob.npy", "named after subject ann"},
      {1, "--signal-file turned/ann.npy", "the array is 2 x 7, but subject 'ann' has 7 rows"},
      {1, "--signal-file flat/ann.npy", "every signal is constant"},
      {1, "--signal-file flat/ann.npy turned/ann.npy", "both named after"},
  }));
  CHECK_THAT(refusal(status, call + options), ContainsSubstring(message));
}

TEST_CASE_METHOD(SmallStudy, "an infinite regressor is an error that names its row") {
  CHECK_THAT(refusal(1, "regress m.hunch --data ann.csv --signals a"),
             ContainsSubstring("ann.csv:4: readout 'inverse'"));
}

/// Bayesian surprise about transitions, at tau = 0.1, in channel 2 at times 4 to 6, with a correlation of about 0.4.
struct PlantedEeg : Console {
  static constexpr int subjects = 12, rows = 800, channels = 3, times = 10;

  PlantedEeg() {
    Noise noise;
    std::string data = "subject,stimulus\n";
    for (int s = 0; s < subjects; ++s) {
      for (int row = 0, stimulus = 0; row < rows; ++row) {
        if (noise.uniform() < (row / 50 % 2 == 0 ? 0.25 : 0.7)) stimulus = 1 - stimulus;
        data += fmt::format("s{},{}\n", s, stimulus);
      }
    }
    write("trials.csv", data);
    const Numbers surprise =
        table("run models/dirichlet.hunch:dc_tp1 --data trials.csv" + grid).where("tau", "0.1").numbers("bs");
    Numbers known;
    std::ranges::copy_if(surprise, std::back_inserter(known), [](double value) { return !std::isnan(value); });
    const double weight = 0.44 / std::sqrt(covariance_of(known, known));
    for (int s = 0; s < subjects; ++s) {
      Numbers eeg;
      for (int cell = 0; cell < rows * channels * times; ++cell) {
        const double planted = surprise[s * rows + cell / (channels * times)];
        eeg.push_back(noise.normal() -
                      (is_planted(cell % (channels * times)) && !std::isnan(planted) ? weight * planted : 0));
      }
      write(fmt::format("s{}.npy", s), npy_of(eeg, fmt::format("{}, {}, {}", rows, channels, times)));
      call += fmt::format(" s{}.npy", s);
    }
  }

  static bool is_planted(int signal) { return signal / times == 1 && signal % times >= 3 && signal % times <= 5; }

  const std::string grid = " --grid tau=0,0.03,0.1,0.3,1";
  std::string call =
      "regress models/dirichlet.hunch:dc_sp,dc_ap,dc_tp1 --data trials.csv --group" + grid + " --signal-file";
};

TEST_CASE_METHOD(PlantedEeg, "the group finds the planted learner, readout and tau, and the null elsewhere") {
  const std::string printed = output(call + " --threads 1");
  CHECK(output(call + " --threads 3") == printed);
  const Printed all(printed);
  const Printed learners = table(call + " --family items=dc_sp --family pairs=dc_ap,dc_tp1");
  const Printed readouts = table(call + " --family p=ps --family b=bs --family c=dc_sp.cs,dc_ap.cs,dc_tp1.cs");
  for (int signal = 0; signal < channels * times; ++signal) {
    const auto at = [&](const Printed& result, const std::string& planted) {
      return result.where("signal", std::to_string(signal + 1)).where("model", is_planted(signal) ? planted : "null");
    };
    INFO("signal " << signal + 1);
    const Printed winner = at(all, "dc_tp1").where("readout", is_planted(signal) ? "bs" : "NA");
    CHECK(winner.numbers("pxp").at(0) > 0.95);
    CHECK(at(learners, "pairs").numbers("pxp").at(0) > 0.95);
    CHECK(at(readouts, "b").numbers("pxp").at(0) > 0.95);
    CHECK(winner.texts("channel") == Texts{std::to_string(signal / times + 1)});
    CHECK(winner.texts("time") == Texts{std::to_string(signal % times + 1)});
    if (!is_planted(signal)) continue;
    CHECK(winner.texts("tau") == Texts{"0.1"});
    CHECK_THAT(winner.numbers("slope").at(0), WithinAbs(-0.4, 0.05));
  }
}

}  // namespace
}  // namespace hunch::test
