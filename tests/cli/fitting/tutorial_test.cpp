#include <algorithm>
#include <fstream>

#include "tests/support/catch.hpp"
#include "tests/support/console.hpp"

namespace hunch::test {
namespace {

/// Saves each model of the page under the name in its first line, and types each command.
void follow_page(Console& console, const std::string& name) {
  std::ifstream page(HUNCH_SOURCE_DIR "/docs/" + name);
  std::string fence, block;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      if (fence == "```hunch") console.write(block.substr(2, block.find('\n') - 2), block);
      fence = line;
      block.clear();
    } else if (fence == "```sh") {
      REQUIRE(line.starts_with("hunch "));
      console.output(line.substr(line.find(' ') + 1));
    } else {
      block += line + '\n';
    }
  }
}

TEST_CASE("The tutorial's commands run, and show what it says they do") {
  Console console;
  follow_page(console, "tutorial.md");
  const Printed recovered =
      Printed(console.read("recovery.csv")).where("generated_by", "one_rate").where("model", "one_rate");
  CHECK(correlation_of(recovered.numbers("rate"), recovered.numbers("rate.true")) > 0.7);
  CHECK(Printed(console.read("ranking.csv")).where("model", "two_rates").numbers("pxp").at(0) > 0.95);
  const auto squared_error = [&](const char* file) {
    Numbers errors = Printed(console.read(file)).where("model", "two_rates").numbers("loss_rate");
    for (double& error : errors) error = std::pow(error - 0.15, 2);
    return mean_of(errors);
  };
  CHECK(squared_error("pooled.csv") < squared_error("fits.csv") / 2);
  CHECK(Printed(console.read("surprise.csv")).numbers("surprise").size() == 24 * 200);
  CHECK(console.has("surprise.csv.record.json"));
}

TEST_CASE("The worked study's commands run, and give the figures that it quotes") {
  Console console;
  std::filesystem::copy(HUNCH_SOURCE_DIR "/docs/study", console.path());
  follow_page(console, "study.md");
  const auto table = [&](const char* file) { return Printed(console.read(file)); };
  CHECK(table("power.csv").where("parameter", "rate.group").where("subjects", "40").numbers("power").at(0) >= 0.9);

  // Each is within its Monte Carlo error of the page's own table.
  const Printed posterior = table("posterior.csv").where("model", "sticky");
  int quoted = 0;
  for (const std::string& line : split_text(console.read(HUNCH_SOURCE_DIR "/docs/study.md"), '\n')) {
    const Texts cells = split_text(line, '|');
    if (!line.starts_with("| `") || cells.size() != 6) continue;
    const Printed row = posterior.where("parameter", split_text(cells[1], '`').at(1));
    CHECK_THAT(row.numbers("mean").at(0), WithinAbs(std::stod(cells[2]), 0.03));
    CHECK_THAT(row.numbers("q2.5").at(0), WithinAbs(std::stod(cells[3]), 0.07));
    CHECK_THAT(row.numbers("q97.5").at(0), WithinAbs(std::stod(cells[4]), 0.07));
    ++quoted;
  }
  CHECK(quoted == 4);
  CHECK(std::ranges::max(posterior.numbers("rhat")) <= 1.01);

  const Printed plain = table("ranking.csv").where("model", "plain");
  CHECK_THAT(plain.numbers("elpd_diff").at(0), WithinAbs(-232, 2));
  CHECK_THAT(plain.numbers("elpd_diff.se").at(0), WithinAbs(37, 1));
  const Printed checks = table("checks.csv").where("statistic", "lose_stay").where("group", "control");
  CHECK_THAT(checks.numbers("observed").at(0), WithinAbs(0.72, 0.005));
  CHECK_THAT(checks.where("model", "plain").numbers("q97.5").at(0), WithinAbs(0.59, 0.02));
  CHECK_THAT(checks.where("model", "sticky").numbers("q2.5").at(0), WithinAbs(0.68, 0.02));
  for (const char* const file :
       {"figures/sticky-by-group.svg", "figures/statistics.svg", "regressors/sub-s40_task-sticky_run-2_events.tsv"}) {
    CHECK(console.has(file));
  }
}

}  // namespace
}  // namespace hunch::test
