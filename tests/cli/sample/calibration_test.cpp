// Simulation-based calibration (Talts, Betancourt, Simpson, Vehtari and Gelman 2018): where the truth is drawn from the
// priors, its rank among the posterior's draws is uniform. `test_sampling "[long]"` runs it at length.
#include <algorithm>
#include <array>

#include "tests/cli/sample/learners.hpp"

namespace hunch::test {
namespace {

struct Calibration {
  std::map<std::string, std::array<double, 5>> ranks;  ///< By fifths, for the group's rows and the first subject.
  std::array<double, 2> covered{}, intervals{};        ///< For the group, and for subjects.

  void add(const Learners& study) {
    const TextTable draws = study.table("draws.csv");
    for (const auto& [name, value] : study.truth) {
      const int column = draws.require(name);
      long below = 0;
      for (long row = 0; row < draws.rows(); ++row) below += draws.number(row, column) < value ? 1 : 0;
      const double share = (static_cast<double>(below) + 0.5) / static_cast<double>(draws.rows() + 1);
      const bool of_subject = name.ends_with(']');
      if (!of_subject || name.find("[s0") != std::string::npos) ++ranks[name][static_cast<int>(5 * share)];
      ++intervals[of_subject];
      covered[of_subject] += share > 0.025 && share < 0.975 ? 1 : 0;
    }
  }
};

Calibration calibrate(const Design& design, int studies) {
  std::vector<std::string> words{"--chains", "1", "--warmup", "150", "--draws", "199", "--save", "draws.csv"};
  if (design.effect) words.insert(words.end(), {"--effect", "group"});
  if (design.sessions > 1) words.insert(words.end(), {"--within", "session"});
  if (design.common_beta) words.insert(words.end(), {"--common", "beta"});
  words.insert(words.end(), {"--seed", ""});
  Learners study;
  Calibration found;
  for (int i = 0; i < studies; ++i) {
    study.simulate(design, 1000 + i);
    words.back() = std::to_string(i);
    (void)study.succeed(words);
    found.add(study);
  }
  double worst = 0;
  for (const auto& [name, counts] : found.ranks) {
    double chi_squared = 0;
    for (const double count : counts) chi_squared += std::pow(count - studies / 5.0, 2) / (studies / 5.0);
    INFO(name);
    CHECK(chi_squared < 20);  // p = 0.0005
    worst = std::max(worst, chi_squared);
  }
  fmt::print("{} studies, {} quantities: largest chi-squared(4) {:.1f}; coverage {:.3f} (group), {:.3f} (subjects)\n",
             studies, found.ranks.size(), worst, found.covered[0] / found.intervals[0],
             found.covered[1] / found.intervals[1]);
  return found;
}

constexpr std::array<Design, 3> designs{{{.effect = true}, {.sessions = 2}, {.common_beta = true}}};

TEST_CASE("ranks are uniform with an effect, with --within and with --common") {
  for (const Design& design : designs) {
    const Calibration found = calibrate(design, 30);
    CHECK(found.covered[1] / found.intervals[1] > 0.9);
  }
}

TEST_CASE("at 20 subjects by 40 trials, ranks are uniform and 95% intervals cover", "[.long]") {
  for (Design design : designs) {
    design.subjects = 20;
    design.rows = 40;
    const Calibration found = calibrate(design, 200);
    for (const int level : {0, 1}) CHECK_THAT(found.covered[level] / found.intervals[level], WithinAbs(0.95, 0.03));
  }
}

}  // namespace
}  // namespace hunch::test
