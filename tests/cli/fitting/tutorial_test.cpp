#include <algorithm>
#include <fstream>

#include "tests/support/catch.hpp"
#include "tests/support/console.hpp"

namespace hunch::test {
namespace {

/// Saves each model of the page under the name in its first line, and types each command.
void follow_tutorial(Console& console) {
  std::ifstream page(HUNCH_SOURCE_DIR "/docs/tutorial.md");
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
  follow_tutorial(console);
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

}  // namespace
}  // namespace hunch::test
